"""The cost of linear regression, in a form whose price does not depend on the number of rows."""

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

    @cached_property
    def hessian(self) -> Array:
        """(XᵀX + λL)/m, where L = diag(0, 1, …, 1)."""
        return np.asarray(self.R.T @ self.R)

    @cached_property
    def stable_rate(self) -> float:
        """Batch descent converges exactly when α < 2/λmax(Hessian)."""
        return float(2 / np.linalg.norm(self.R, 2) ** 2)

    @property
    def narrowness(self) -> float:
        """The sharpest curvature over the gentlest, among the directions in which J changes."""
        sizes = self._svd[1]
        return float((sizes[0] / sizes[sizes > 1e-14 * sizes[0]][-1]) ** 2)

    def excess_after(self, start: Array, alpha: float, steps: int) -> float:
        """How far J is above its least after some steps of descent, without taking them."""
        misses, sizes = self._along_axes(start)
        return float(((misses * np.abs(1 - alpha * sizes**2) ** float(steps)) ** 2).sum() / 2)

    def steps_needed(self, start: Array, alpha: float, tolerance: float) -> float:
        """How many steps descent takes to arrive, with ‖∇J‖ below the tolerance; ∞ if over 10¹⁸."""
        misses, sizes = self._along_axes(start)
        rates, ways = alpha * sizes**2, misses / sizes
        if rates.max() >= 2:
            return np.inf
        logs = np.log1p(-np.minimum(np.minimum(rates, 2 - rates), 1 - 1e-16))  # log |1 − αc|
        low, high = 0, MOST_COUNTED  # bisected by hand: a range this long overflows 32 bits
        while low < high:
            steps = (low + high) // 2
            left = np.exp(float(steps) * logs)
            flat = np.linalg.norm(sizes * misses * left) < tolerance
            near = np.linalg.norm(ways * left) <= 1e-3 * np.linalg.norm(ways)
            low, high = (low, steps) if flat and near else (steps + 1, high)
        return low if low < MOST_COUNTED else np.inf

    def _along_axes(self, theta: Array) -> tuple[Array, Array]:
        """The error along each axis of the Hessian that J depends on, and √c of its curvature c.

        Each step of descent multiplies that error by 1 − αc.
        """
        sides, sizes, _ = self._svd
        felt = sizes > 1e-15 * sizes[0]
        return ((self.R @ theta - self.target) @ sides)[felt], sizes[felt]

    @cached_property
    def _svd(self) -> tuple[Array, Array, Array]:
        return np.linalg.svd(self.R, full_matrices=False)
