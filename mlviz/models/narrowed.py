"""A fit to the first few features of a table, which takes whole rows and ignores the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, Learned


@dataclass(frozen=True)
class Narrowed:
    learned: Learned
    n: int

    def scores(self, X: Array, records: Array) -> Array:
        return self.learned.scores(X[:, : self.n], records)

    def working(self, x: Array) -> Sequence[str]:
        return self.learned.working(x[: self.n])


def first_features(data: Dataset, n: int) -> Dataset:
    kept = [*range(min(n, data.n)), -1]
    return replace(data, X=data.X[:, :n], features=data.features[:n], extent=data.extent[kept])


def on_whole_rows(fit: Fit[Any], train: Dataset) -> Fit[Any]:
    return replace(fit, train=train, learned=Narrowed(fit.learned, fit.train.n))
