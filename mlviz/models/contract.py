"""What every model is, and what fitting one gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Stop

Finding = Literal[
    "no-optimum",  # separable classes and no penalty: θ grows without end. `stop` is "max-steps"
    "overshoot",  # the steps are too long, and the cost grows or keeps jumping
    "unfinished",  # it stopped well short of what more steps would reach
    "singular",  # many θ fit equally well
    "rounding",  # rounding shows in the answer
    "not-separable",  # no line gets every row right
    "dead-units",
    "twin-units",
    "vanishing-gradient",
    "too-small",  # the model cannot take the data's shape
    "too-much-penalty",
]


class Model(Protocol):
    """A frozen dataclass of hyperparameters, named as the pages' settings are.

    It makes its own terms and does its own scaling, from the training rows alone. It reports to
    `progress.tick`. Pages fit it through `training.fit` or `training.over`, which bound its work.
    A model that can share work between fits also has
    `path(setting, values, train) -> list[Fit] | None`, with None for a setting where it cannot.
    """

    def work(self, m: int, n: int, k: int) -> float:
        """The most operations, of about a nanosecond, on m rows, n features and k classes."""

    def fit(self, train: Dataset) -> Fit[Any]: ...


class Learned(Protocol):
    """A model's parameters at each recorded step."""

    def scores(self, X: Array, records: Array) -> Array:
        """For rows in the data's own units: (records, rows), or (records, rows, K) for K outputs.

        A score is the prediction itself for regression, and θᵀx or its like for classes.
        """

    def working(self, x: Array) -> Sequence[str]:
        """How the last parameters predict one row, as a few lines that are true as printed."""


L = TypeVar("L", bound=Learned, covariant=True)


def highest(scores: Array) -> Array:
    """One score a row is class 1 from 0 up. Of several, the highest wins."""
    return (scores >= 0).astype(int) if scores.ndim == 1 else np.asarray(scores.argmax(axis=1))


@dataclass(frozen=True)
class Fit(Generic[L]):
    """Record r is the state after `steps[r]` steps. An exact solve has one record."""

    model: Model
    train: Dataset
    learned: L
    steps: Array
    costs: Array  # the objective at each record, penalty included
    stop: Stop
    _: KW_ONLY
    findings: frozenset[Finding] = frozenset()
    classify: Callable[[Array], Array] = highest  # one record's scores -> indices of classes
    probability: Callable[[Array], Array] | None = None  # one record's scores -> (rows, classes)

    def scores(self, X: Array, record: int = -1) -> Array:
        return np.asarray(self.learned.scores(X, np.array([record % len(self.steps)]))[0])

    def predict(self, X: Array, record: int = -1) -> Array:
        """Numbers, or indices into `train.classes`."""
        scores = self.scores(X, record)
        return self.classify(scores) if self.train.classes else scores

    def error(self, rows: Dataset, record: int = -1) -> float:
        """The share wrong, or the mean squared error, with no ½ and no penalty."""
        said = self.predict(rows.X, record)
        return float(np.mean(said != rows.y if rows.classes else (said - rows.y) ** 2))
