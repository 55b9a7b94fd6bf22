"""What logistic regression learns: a sigmoid of a weighted sum of terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.features import polynomial, recentring
from mlviz.learn.run import Array
from mlviz.models.sums import tidy_sum, written_sum
from mlviz.models.terms import Terms
from mlviz.words import say
from mlviz.words.numbers import factor, num


@dataclass(frozen=True)
class Sigmoid:
    """h = g(θᵀx) at each record."""

    terms: Terms  # of x − centre
    trained: Array  # (records, terms + 1): θ on those terms, so scaled if scaling is on
    centre: Array  # 0, but for an exact fit with no penalty to powers of features far from 0
    classes: Sequence[str]
    least: float | None = None  # the least cost, or what it falls towards, if that is known
    preconditioned: bool = False

    @cached_property
    def own(self) -> Array:
        """θ at each record, on the raw terms of x."""
        own = self.terms.to_own_units(self.trained)
        return own @ recentring(-self.centre, self.terms.degree).T if self.centre.any() else own

    @property
    def theta(self) -> Array:
        """The last θ, in the data's own units."""
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        return np.asarray(self.trained[records] @ self.terms(X - self.centre).T)

    def working(self, x: Array) -> list[str]:
        theta = self.terms.to_own_units(self.trained[-1])
        row = np.append(1, polynomial((x - self.centre)[None], self.terms.degree))
        z = tidy_sum(theta, row)
        h = float(chances(np.array([float(f"{z:.4g}")]))[0, 1])
        verdict = (
            say("h is at least 0.5, so it predicts {name}.", name=self.classes[1])
            if z >= 0
            else say("h is under 0.5, so it predicts {name}.", name=self.classes[0])
        )
        digits = next((d for d in range(3, 6) if num(h, d) not in ("0.5", "1")), 3)
        sign = "≈" if z and num(h, digits) in ("0", "0.5", "1") else "="
        return [
            f"z = θᵀx = {written_sum(theta, row)}",
            f"h = 1/(1 + exp(−{factor(z)})) {sign} {num(h, digits)}",
            verdict,
        ]


def chances(z: Array) -> Array:
    """The probability of each class, (rows, 2). A small one keeps its digits."""
    return np.asarray(np.exp(-np.logaddexp(0, np.column_stack([z, -z]))))
