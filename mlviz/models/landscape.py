"""A penalised squared error over θ, with its exact answer: the ground that a descent walks on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.features import Scaler
from mlviz.learn.numerics.echelon import Triangle
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.optimizers import TOLERANCE
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.polynomials import Polynomials


@dataclass(frozen=True)
class Landscape:
    """All θ here are in the units descended in: scaled, if scaling is on."""

    exact: Fit[Polynomials]
    prices: Array  # the λ on each θⱼ
    start: Array

    @property
    def optimum(self) -> Array:
        return np.asarray(self.exact.learned.thetas[0])

    @property
    def least(self) -> float:
        return float(self.exact.costs[0])

    @property
    def scaler(self) -> Scaler:
        return self.exact.learned.terms.scaler

    @cached_property
    def X(self) -> Array:
        return self.exact.learned.terms(self.exact.train.X)

    @property
    def y(self) -> Array:
        return self.exact.train.y

    @cached_property
    def cost(self) -> SquaredError:
        return SquaredError.of(self.X, self.y, self.prices[1:])

    @cached_property
    def condition(self) -> float:
        """The Hessian's largest eigenvalue over its smallest: ∞ if it is singular."""
        return Triangle.of(self.X, self.y).penalised(np.diag(np.sqrt(self.prices))).condition

    @cached_property
    def tolerance(self) -> float:
        """Data in tiny units has tiny gradients everywhere, so there the tolerance shrinks too."""
        steepness = float(np.linalg.norm(self.cost(0 * self.start)[1])) or 1.0
        return TOLERANCE * min(1, 100 * steepness)

    def short_of_it(self, cost: float, first: float) -> bool:
        """Whether a run from the cost `first` has ended visibly above the least."""
        spread = self.y.var() / 2 if np.ptp(self.y) else first
        return bool(cost - self.least > 0.1 * max(self.least, 1e-3 * spread) > 0)

    def safe_rate(self, method: str = "gd", batch_size: int = 0) -> float:
        """Half the stable limit. A few examples can curve the cost more sharply than all do."""
        safe = self.cost.stable_rate / 2
        if method == "adam":  # its α is a distance in θ, not a multiple of the gradient
            safe *= float(np.abs(self.cost(self.start)[1]).max()) / 10 or 1
        if 0 < batch_size < len(self.y) and method != "adam":
            safe = 1 / (1 / safe + (self.X**2).sum(axis=1).max() / batch_size)
        return float(safe)
