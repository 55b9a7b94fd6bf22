"""What logistic regression learns: a sigmoid of a weighted sum of terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlviz.learn.features import recentring
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.terms import Terms


@dataclass(frozen=True)
class Sigmoid:
    """h = g(θᵀx) at each record."""

    terms: Terms  # of x − centre
    trained: Array  # (records, terms + 1): θ on those terms, so scaled if scaling is on
    centre: Array  # 0, but for an exact fit with no penalty to powers of features far from 0
    preconditioned: bool = False  # the optimiser searched in coordinates that make J round

    @cached_property
    def own(self) -> Array:
        """θ at each record, on the raw terms of x."""
        own = self.terms.to_own_units(self.trained)
        if self.centre.any():
            return np.asarray(own @ recentring(-self.centre, self.terms.degree).T)
        return own

    @property
    def theta(self) -> Array:
        """The last θ, in the data's own units."""
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        """Return θᵀx, the log-odds of the positive class, at these records."""
        return np.asarray(self.trained[records] @ self.terms(X - self.centre).T)

    @property
    def is_linear(self) -> bool:
        """Whether there are no terms but the features themselves."""
        return self.terms.degree == 1

    def parameters(self, records: Array) -> Array:
        """Return θ at these records, in the data's units."""
        return np.asarray(self.own[records])

    @staticmethod
    def joined(parts: Sequence["Sigmoid"]) -> "Sigmoid | None":
        """Join fits whose terms are the first ones of the widest fit's. The rest get θⱼ = 0."""
        if any(part.centre.any() for part in parts):
            return None
        widest = max(parts, key=lambda part: part.terms.degree)
        trained = np.zeros((len(parts), widest.trained.shape[1]))
        for k, part in enumerate(parts):
            trained[k, : part.trained.shape[1]] = part.theta
        return replace(widest, trained=widest.terms.scaler.to_scaled_units(trained))


def class_probabilities(z: Array) -> Array:
    """Return the probability of each class, (examples, K). A small one keeps its digits.

    With a score for each class, each sigmoid is divided by the sum of them all.
    """
    if z.ndim == 1:
        return np.asarray(np.exp(-np.logaddexp(0, np.column_stack([z, -z]))))
    log_sigmoids = -np.logaddexp(0, -z)
    return softmax(log_sigmoids)
