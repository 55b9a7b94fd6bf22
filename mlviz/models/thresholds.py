"""A two-class model that predicts the positive class from a chosen probability up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.learn.metrics import log_odds
from mlviz.models.contract import Fit, Model


@dataclass(frozen=True)
class AtThreshold:
    model: Model
    threshold: float

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of the model inside."""
        return self.model.work(m, n, k)

    def fit(self, train: Dataset) -> Fit[Any]:
        """Fit the model inside, and give it the threshold."""
        return _at(self.model.fit(train), self.threshold)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Fit once, and give that fit each threshold in turn."""
        if setting != "threshold":
            return None
        fit = self.model.fit(train)
        return [_at(fit, threshold) for threshold in values]


def _at(fit: Fit[Any], threshold: float) -> Fit[Any]:
    return replace(fit, threshold=float(log_odds(threshold)))
