"""A fit to features made from the data, as a fit to the data itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, Learned


@dataclass(frozen=True)
class OnFeatures:
    learned: Learned
    phi: Callable[[Array], Array]

    def scores(self, X: Array, records: Array) -> Array:
        return self.learned.scores(self.phi(X), records)

    def working(self, x: Array) -> Sequence[str]:
        return self.learned.working(self.phi(x[None])[0])


def through(phi: Callable[[Array], Array], fit: Fit[Any], train: Dataset) -> Fit[Any]:
    """`fit` was trained on phi(train.X)."""
    return replace(fit, train=train, learned=OnFeatures(fit.learned, phi))
