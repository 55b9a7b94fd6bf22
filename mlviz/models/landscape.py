"""The cost function of a linear regression over θ, with its exact minimum."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.learn.features import Scaler
from mlviz.learn.numerics.echelon import WIDE, Triangle
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.optimizers import TOLERANCE
from mlviz.learn.run import Array, Objective
from mlviz.models.contract import Fit
from mlviz.models.polynomials import Polynomials

ILL_CONDITIONED = 1000  # the ratio of curvatures past which gradient descent is slow
ROUND_STEPS = (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)
MOST_SUGGESTED = 2e5  # steps × parameters


@dataclass(frozen=True)
class Landscape:
    """All θ here are in the units descended in: scaled, if scaling is on."""

    exact: Fit[Polynomials]
    lambdas: Array  # the λ on each θⱼ
    start: Array

    @property
    def optimum(self) -> Array:
        """The θ that minimises J."""
        return np.asarray(self.exact.learned.thetas[0])

    @property
    def least(self) -> float:
        """J at the optimum."""
        return float(self.exact.costs[0])

    @property
    def scaler(self) -> Scaler:
        """The feature scaling that θ is trained under."""
        return self.exact.learned.terms.scaler

    @cached_property
    def X(self) -> Array:
        """The design matrix, with x₀ = 1 first."""
        return self.exact.learned.terms(self.exact.train.X)

    @property
    def y(self) -> Array:
        """The training targets."""
        return self.exact.train.y

    @cached_property
    def cost(self) -> SquaredError:
        """The cost function, with its penalty."""
        return SquaredError.of(self.X, self.y, self.lambdas[1:])

    @cached_property
    def condition(self) -> float:
        """The Hessian's largest eigenvalue over its smallest: ∞ if it is singular."""
        if len(self.start) > WIDE and self.lambdas[1:].all():
            return self.cost.narrowness  # the same number, much sooner
        indices = np.flatnonzero(self.lambdas)
        penalty_rows = (indices[:, None] == np.arange(len(self.lambdas))) * np.sqrt(self.lambdas)
        return Triangle.of(self.X, self.y).penalised(penalty_rows).condition

    @cached_property
    def tolerance(self) -> float:
        """The ‖∇J‖ that counts as 0. It shrinks for data in tiny units, where all slopes do."""
        steepness = float(np.linalg.norm(self.cost(0 * self.start)[1])) or 1.0
        return TOLERANCE * min(1, 100 * steepness)

    @property
    def summary(self) -> dict[str, Any]:
        """What `result` says of the cost function itself. θ is in the data's own units."""
        return {
            "optimum": self.exact.learned.own[0],
            "least_cost": self.least,
            "stable_rate": self.cost.stable_rate,
        }

    def over_first_two(self, theta: Array) -> Objective:
        """Return the cost as a function of θ₀ and θ₁, with the other θⱼ as they are in θ."""

        def cost(first_two: Array) -> tuple[float, Array]:
            value, gradient = self.cost(np.append(first_two, theta[2:]))
            return value, gradient[:2]

        return cost

    def arrives(self, alpha: float, steps: int) -> bool:
        """Tell whether batch descent gets near the minimum in so many steps."""
        if np.ptp(self.y):
            near = 2e-3 * self.least + 1e-8 * self.y.var()
        else:
            near = 1e-6 * self.y[0] ** 2
        return bool(self.cost.excess_after(self.start, alpha, steps) <= near)

    def steps_enough(self, alpha: float) -> int | None:
        """Return a round number of steps in which batch descent arrives, if one is quick."""
        for steps in ROUND_STEPS:
            if steps * len(self.start) <= MOST_SUGGESTED and self.arrives(alpha, steps):
                return steps
        return None

    def short_of_it(self, cost: float, first: float) -> bool:
        """Tell whether a run from the cost `first` has ended visibly above the minimum."""
        spread = self.y.var() / 2 if np.ptp(self.y) else first
        visible = 0.1 * max(self.least, 1e-3 * spread)
        return bool(visible > 0 and cost - self.least > visible)

    def safe_rate(self, method: str = "gd", batch_size: int = 0) -> float:
        """Return half the largest stable α."""
        safe = self.cost.stable_rate / 2
        if method == "adam":  # its α is a distance in θ, not a multiple of the gradient
            safe *= float(np.abs(self.cost(self.start)[1]).max()) / 10 or 1
        elif 0 < batch_size < len(self.y):  # a few examples can curve J more sharply than all do
            safe = 1 / (1 / safe + (self.X**2).sum(axis=1).max() / batch_size)
        return float(safe)


def stability_limit(X: Array, cost: SquaredError, batch_size: int) -> float:
    """Return the α past which J grows. On small batches it does so on average, and sooner."""
    curvature = 2 / cost.stable_rate
    if 0 < batch_size < len(X):
        sizes = np.asarray((X**2).sum(axis=1))
        curvature += max(0, (sizes**2).sum() / sizes.sum() - curvature) / batch_size
    return float(2 / curvature)
