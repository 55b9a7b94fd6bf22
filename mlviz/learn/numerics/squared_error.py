"""The cost of linear regression, in a form whose price does not depend on the number of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array

MOST_COUNTED = 10**18  # steps


@dataclass(frozen=True)
class SquaredError:
    """J = ½‖Rθ − target‖², where one QR factorisation has reduced the m rows to a small R."""

    R: Array
    target: Array

    @staticmethod
    def of(X: Array, y: Array, lam: float | Array = 0.0) -> "SquaredError":
        """The penalty enters as n extra rows, √λ·θⱼ ≈ 0. `lam` may be one λ for each of θ₁ … θₙ."""
        m, width = X.shape
        rows, weights = np.zeros((m + width - 1, width + 1)), np.arange(1, width)
        rows[:m, :-1], rows[:m, -1], rows[m - 1 + weights, weights] = X, y, np.sqrt(lam)
        upper = np.asarray(np.linalg.qr(rows, mode="r")) / np.sqrt(m)
        return SquaredError(upper[:, :-1], upper[:, -1])

    def __call__(self, theta: Array) -> tuple[float, Array]:
        error = self.R.dot(theta) - self.target
        return error.dot(error) / 2, error.dot(self.R)

    def costs(self, thetas: Array) -> Array:
        """J at many θ at once: (..., n + 1) -> (...)."""
        return np.asarray(((thetas @ self.R.T - self.target) ** 2).sum(axis=-1) / 2)

    def gradients(self, thetas: Array) -> Array:
        return np.asarray((thetas @ self.R.T - self.target) @ self.R)

    @cached_property
    def hessian(self) -> Array:
        """(XᵀX + λL)/m, where L = diag(0, 1, …, 1)."""
        return np.asarray(self.R.T @ self.R)

    @cached_property
    def stable_rate(self) -> float:
        """Batch descent converges exactly when α < 2/λmax(Hessian)."""
        return float(2 / np.linalg.norm(self.R, 2) ** 2)

    def steps_needed(self, start: Array, alpha: float, flat: Callable[[Array], object]) -> float:
        """How many steps descent takes to a gradient that is `flat`; ∞ if over 10¹⁸.

        Along an axis of curvature c, each step multiplies the gradient by 1 − αc.
        """
        sides, sizes, axes = np.linalg.svd(self.R, full_matrices=False)
        slopes = sizes * ((self.R @ start - self.target) @ sides)
        rates = alpha * sizes**2
        if rates.max() >= 2:
            return np.inf
        logs = np.log1p(-np.minimum(np.minimum(rates, 2 - rates), 1 - 1e-16))  # log |1 − αc|
        low, high = 0, MOST_COUNTED  # bisected by hand: a range this long overflows 32 bits
        while low < high:
            steps = (low + high) // 2
            signs = np.where(rates > 1, (-1) ** (steps % 2), 1)
            arrived = flat(signs * slopes * np.exp(float(steps) * logs) @ axes)
            low, high = (low, steps) if arrived else (steps + 1, high)
        return low if low < MOST_COUNTED else np.inf
