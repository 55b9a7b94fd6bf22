"""The cost of linear regression, in a form whose price does not depend on the number of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array

MOST_COUNTED = 10**18  # steps


class Spectrum(NamedTuple):
    """The axes of the Hessian, found by a singular value decomposition."""

    roots: Array  # the square root of the curvature along each axis, the largest first
    directions: Array  # for each axis, the unit change that it makes in the residuals
    basis: Array | None  # of the θ that these axes span, if that is not all of them


@dataclass(frozen=True)
class SquaredError:
    """J = ½‖Rθ − target‖² + ½Σ decayⱼθⱼ², where QR has reduced the m rows to a small R."""

    R: Array
    target: Array
    decay: Array  # λ/m for each θⱼ that is penalised, and 0 for the others

    @staticmethod
    def of(X: Array, y: Array, lam: float | Array = 0.0) -> "SquaredError":
        """Reduce the rows. `lam` may be one λ for each of θ₁ … θₙ."""
        m, width = X.shape
        upper = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r")) / np.sqrt(m)
        decay = np.zeros(width)
        decay[1:] = lam / m
        return SquaredError(np.ascontiguousarray(upper[:, :-1]), upper[:, -1].copy(), decay)

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J and ∇J at θ."""
        error = self.R.dot(theta) - self.target
        cost = error.dot(error) / 2
        gradient = error.dot(self.R)
        if self._is_penalised:
            pull = self.decay * theta
            return cost + pull.dot(theta) / 2, gradient + pull
        return cost, gradient

    def costs(self, thetas: Array) -> Array:
        """Return J at many θ at once: (..., n + 1) -> (...)."""
        squares = ((thetas @ self.R.T - self.target) ** 2).sum(axis=-1)
        if self._is_penalised:
            squares = squares + thetas**2 @ self.decay
        return np.asarray(squares / 2)

    def gradients(self, thetas: Array) -> Array:
        """Return ∇J at many θ at once: (..., n + 1) -> (..., n + 1)."""
        return np.asarray((thetas @ self.R.T - self.target) @ self.R + self.decay * thetas)

    @cached_property
    def hessian(self) -> Array:
        """(XᵀX + λL)/m, where L = diag(0, 1, …, 1)."""
        return np.asarray(self.R.T @ self.R + np.diag(self.decay))

    def curvature(self, which: Sequence[int]) -> Array:
        """Return the rows and columns of the Hessian that belong to some of the θⱼ."""
        columns = self.R[:, list(which)]
        return np.asarray(columns.T @ columns + np.diag(self.decay[list(which)]))

    @property
    def stable_rate(self) -> float:
        """Batch descent converges exactly when α is below 2 over the largest curvature."""
        return float(2 / self._spectrum.roots[0] ** 2)

    @property
    def narrowness(self) -> float:
        """The largest curvature over the smallest, among the directions in which J changes."""
        roots = np.append(self._spectrum.roots, self._root_elsewhere)
        smallest = roots[roots > 1e-14 * roots[0]].min()
        return float((roots[0] / smallest) ** 2)

    def excess_after(self, start: Array, alpha: float, steps: int) -> float:
        """Return how far J is above its minimum after some steps, without taking them."""
        errors, roots = self._along_axes(start)
        shrunk = errors * np.abs(1 - alpha * roots**2) ** float(steps)
        return float((shrunk**2).sum() / 2)

    def steps_needed(self, start: Array, alpha: float, tolerance: float) -> float:
        """Count the steps until descent arrives, with ‖∇J‖ below the tolerance; ∞ if over 10¹⁸."""
        errors, roots = self._along_axes(start)
        distances = errors / roots
        rates = alpha * roots**2
        if rates.max() >= 2:
            return np.inf
        logs = np.log1p(-np.minimum(np.minimum(rates, 2 - rates), 1 - 1e-16))  # log |1 − αc|
        low, high = 0, MOST_COUNTED  # bisected by hand: a range this long overflows 32 bits
        while low < high:
            steps = (low + high) // 2
            left = np.exp(float(steps) * logs)
            flat = np.linalg.norm(roots * errors * left) < tolerance
            near = np.linalg.norm(distances * left) <= 1e-3 * np.linalg.norm(distances)
            if flat and near:
                high = steps
            else:
                low = steps + 1
        return low if low < MOST_COUNTED else np.inf

    def _along_axes(self, theta: Array) -> tuple[Array, Array]:
        """Return the error along each axis of the Hessian, and √c of the curvature c there.

        Each step of descent multiplies that error by 1 − αc. Axes on which J is flat are left out.
        """
        roots, directions, basis = self._spectrum
        residuals = self.R @ theta - self.target
        if self._is_penalised:
            residuals = np.append(residuals, np.sqrt(self.decay) * theta)
        errors = residuals @ directions
        if basis is not None:
            elsewhere = theta - basis @ (theta @ basis)
            errors = np.append(errors, self._root_elsewhere * np.linalg.norm(elsewhere))
            roots = np.append(roots, self._root_elsewhere)
        curved = roots > 1e-15 * roots[0]
        return errors[curved], roots[curved]

    @cached_property
    def _is_penalised(self) -> bool:
        return bool(self.decay.any())

    @property
    def _root_elsewhere(self) -> float:
        """Outside the spectrum's basis only the penalty curves J, and alike in every direction."""
        return 0.0 if self._spectrum.basis is None else float(np.sqrt(np.median(self.decay)))

    @cached_property
    def _spectrum(self) -> Spectrum:
        """On a wide table, only the few directions that the rows span need decomposing."""
        rows, width = self.R.shape
        unusual = np.flatnonzero(self.decay != np.median(self.decay))
        root = np.sqrt(self.decay)
        basis = None
        if not self._is_penalised:
            stacked = self.R
        elif 2 * (rows + len(unusual)) > width:
            stacked = np.vstack([self.R, np.diag(root)])
        else:
            own_axes = np.arange(width)[:, None] == unusual
            basis = np.linalg.qr(np.hstack([own_axes, self.R.T])).Q
            stacked = np.vstack([self.R @ basis, root[:, None] * basis])
        directions, roots, _ = np.linalg.svd(stacked, full_matrices=False)
        return Spectrum(roots, directions, basis)
