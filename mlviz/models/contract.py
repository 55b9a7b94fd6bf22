"""What every model is, and what fitting one gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Stop

Finding = Literal[
    "overshoot",  # the steps are too long, and the cost grows or keeps jumping
    "no-optimum",  # separable classes and no penalty: θ grows without end. `stop` is "max-steps"
    "not-separable",  # no line classifies every example correctly
    "no-boundary",  # the best weights are all 0, so every example gets the same class
    "singular",  # many θ fit equally well
    "rounding",  # rounding shows in the answer
    "dead-units",
    "twin-units",
    "vanishing-gradient",
    "too-small",  # the model cannot take the data's shape
    "too-much-penalty",
    "all-vote",  # k is at least the number of examples
    "unequal-units",  # one feature spreads far more widely than another
    "own-neighbour",  # k is 1
    "conflicting-labels",  # equal examples are in different classes
    "lone-leaves",  # leaves hold a single example
    "perfect-stump",
    "no-useful-stump",
    "empty-cluster",
    "local-minimum",  # another start ends on a clearly lower cost
    "one-feature-dominates",  # by its units, it has nearly all the variance
    "singular-covariance",
    "density-out-of-range",  # too small or too large for a floating-point number
    "unfinished",  # it stopped well short of what more steps would reach
]

Changes = Mapping[str, Any]
"""New values for some of a model's hyperparameters."""


class Model(Protocol):
    """A frozen dataclass of hyperparameters, named as the pages' settings are.

    It makes its own terms and does its own scaling, from the training set alone. It reports to
    `progress.tick`. Pages fit it through `frames` or `training`, which bound its work.

    A model may also have these methods:

    - `path(setting, values, train) -> list[Fit] | None` shares work between the fits at several
      values of a setting. It returns None for a setting where it cannot.
    - `remedies(fit, finding) -> Iterator[Changes]` suggests changes that may cure a finding, the
      best first. `trials.working_remedies` tries them.
    """

    def work(self, m: int, n: int, k: int) -> float:
        """Bound the operations, of about a nanosecond, on m examples, n features and k classes."""

    def fit(self, train: Dataset) -> Fit[Any]:
        """Learn from the training set."""


class Learned(Protocol):
    """A model's parameters at each recorded step.

    It may also have these methods, which `Frames` uses where it finds them:

    - `parameters(records) -> Array | None` gives θ in the data's own units, a row a record.
    - `is_linear`, a property, is true if the one score is θ₀ + θ₁x₁ + … + θₙxₙ with that θ.
    - `joined(parts) -> Learned | None` turns the last records of several fits to one training
      set into the records of one, so that they are all scored at once.
    - `grid_scores(x, y, row, records) -> Array | None` scores a regular grid over the first two
      features faster than `scores` does. The other features are those of `row`.
    """

    def scores(self, X: Array, records: Array) -> Array:
        """Score examples in the data's units: (records, examples), or (records, examples, K).

        A score is the prediction itself for regression, and θᵀx or its like for classes. If a
        two-class model gives probabilities, its score is the log odds.
        """


L = TypeVar("L", bound=Learned, covariant=True)


def highest(scores: Array) -> Array:
    """Turn scores into classes: one score is class 1 from 0 up, and of several the highest wins."""
    if scores.ndim == 1:
        return (scores >= 0).astype(int)
    return np.asarray(scores.argmax(axis=1))


def highest_or_first(scores: Array) -> Array:
    """Do as `highest` does, except that one score of exactly 0 gives class 0."""
    if scores.ndim == 1:
        return (scores > 0).astype(int)
    return highest(scores)


@dataclass(frozen=True)
class Fit(Generic[L]):
    """A trained model. Record r is its state after `steps[r]` steps.

    A model that takes no steps has one record, and one that minimises nothing has no costs.
    """

    model: Model
    train: Dataset
    learned: L
    steps: Array = field(default_factory=lambda: np.zeros(1, dtype=int))
    costs: Array = field(default_factory=lambda: np.empty(0))  # J at each record, with any penalty
    stop: Stop = "converged"
    _: KW_ONLY
    findings: frozenset[Finding] = frozenset()
    # Numbers that back the findings, such as "least_cost". scenes/drawing/findings.py lists them.
    evidence: Mapping[str, float] = field(default_factory=dict)
    classify: Callable[[Array], Array] = highest  # one record's scores -> indices of classes
    threshold: float = 0.0  # of two classes: the score at which the positive one begins
    probability: Callable[[Array], Array] | None = None  # one record's scores -> (examples, K)
    # (scores, y) -> the cost without its penalty, a value a record. It is J's scale.
    loss: Callable[[Array, Array], Array] | None = None
    clusters: int = 0  # with no labels: how many groups the examples are sorted into
    predicts: bool = True  # False for a model that only transforms examples, such as PCA

    @property
    def is_supervised(self) -> bool:
        """Whether it makes predictions that can be held against y."""
        return self.predicts and not self.clusters and self.train.has_labels

    def scores(self, X: Array, record: int = -1) -> Array:
        """Score examples at one record."""
        records = np.array([record % len(self.steps)])
        return np.asarray(self.learned.scores(X, records)[0])

    def decide(self, scores: Array) -> Array:
        """Turn one record's scores into numbers, or into indices of classes or clusters."""
        if self.predicts and (self.train.classes or self.clusters):
            return self.classify(scores - self.threshold)
        return scores

    def predict(self, X: Array, record: int = -1) -> Array:
        """Predict numbers, or indices into `train.classes`."""
        return self.decide(self.scores(X, record))

    def error(self, examples: Dataset, record: int = -1) -> float:
        """Return the share misclassified, or the mean squared error with no ½ and no penalty."""
        predictions = self.predict(examples.X, record)
        if examples.classes:
            return float(np.mean(predictions != examples.y))
        return float(np.mean((predictions - examples.y) ** 2))
