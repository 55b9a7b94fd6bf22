"""Linear regression. X is (m, n + 1) with x₀ = 1, y is (m,), θ is (n + 1,)."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.echelon import Folded, damped, echelon, row_space, shortest
from mlviz.learn.run import Array, Tick, quietly

NUMBERS_AT_ONCE = 1_000_000  # how much of a λ path is factorised in one call


def cost_and_gradient(theta: Array, X: Array, y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """J = (1/2m)[Σ(θᵀx − y)² + λΣⱼ≥₁θⱼ²] and ∇J = (1/m)[Xᵀ(Xθ − y) + λθ], θ₀ unpenalised."""
    m = len(y)
    error = X @ theta - y
    cost = (error @ error + lam * theta[1:] @ theta[1:]) / (2 * m)
    gradient = X.T @ error / m
    gradient[1:] += lam / m * theta[1:]
    return cost, gradient


@dataclass(frozen=True)
class Bowl:
    """The same cost, with the m rows folded into a small triangle: J = ½‖Rθ − target‖².

    One QR factorisation makes every later evaluation independent of m, with no loss of digits.
    """

    R: Array
    target: Array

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

    def steps_needed(self, start: Array, alpha: float, tolerance: float) -> float:
        """How many steps descent takes to bring ‖∇J‖ below the tolerance; ∞ if over 10¹⁸.

        Along an axis of curvature c, each step multiplies the gradient by 1 − αc.
        """
        sides, sizes, _ = np.linalg.svd(self.R, full_matrices=False)
        slopes = sizes * ((self.R @ start - self.target) @ sides)
        rates = alpha * sizes**2
        if rates.max() >= 2:
            return np.inf
        logs = np.log1p(-np.minimum(np.minimum(rates, 2 - rates), 1 - 1e-16))  # log |1 − αc|

        def arrived(steps: int) -> bool:
            return bool(np.linalg.norm(slopes * np.exp(steps * logs)) < tolerance)

        steps = bisect_left(range(10**18), True, key=arrived)
        return steps if steps < 10**18 else np.inf


def fold(X: Array, y: Array, lam: float | Array = 0.0) -> Bowl:
    """Build the Bowl of a training set. The penalty enters as n extra rows, √λ·θⱼ ≈ 0.

    `lam` is one λ, or one for each of θ₁ … θₙ.
    """
    n = X.shape[1] - 1
    penalty = np.sqrt(lam).reshape(-1, 1) * np.eye(n, n + 2, 1)
    rows = np.block([[X, y[:, None]], [penalty]])
    triangle = np.linalg.qr(rows, mode="r") / np.sqrt(len(y))
    return Bowl(triangle[:, :-1], triangle[:, -1])


def decay_step(
    theta: Array, slope: Array, alpha: float, lams: Array, m: int
) -> tuple[Array, Array]:
    """A step of descent on the penalised cost, in two parts: θⱼ := θⱼ(1 − αλ/m) − α·slopeⱼ.

    The slope is that of the error alone. `lams` has a λ for each θⱼ, and 0 for the bias.
    """
    shrunk = theta * (1 - alpha * lams / m)
    return shrunk, shrunk - alpha * slope


def least_squares(X: Array, y: Array, lam: float = 0.0) -> Array:
    """The normal equation, θ = (XᵀX + λL)⁻¹Xᵀy, solved by QR so that it keeps its digits.

    Where XᵀX + λL is singular many θ fit equally well, and this is the shortest: θ = X⁺y.
    """
    return np.asarray(ridge_path(X, y, [lam])[0])


def ridge_path(
    X: Array, y: Array, lams: ArrayLike, penalised: Array | None = None, tick: Tick = quietly
) -> Array:
    """`least_squares` for every λ, with one pass over the rows: (len(lams), n + 1).

    `penalised` is the diagonal of L, as n + 1 booleans; by default all but the bias.
    """
    chosen = np.arange(X.shape[1]) > 0 if penalised is None else penalised
    return folded_path(Folded.of(X, y), np.asarray(lams, dtype=float), chosen, tick)


def folded_path(folded: Folded, lams: Array, penalised: Array, tick: Tick = quietly) -> Array:
    """`ridge_path` on rows that are folded already."""
    thetas = np.empty((len(lams), len(penalised)))
    priced = (lams > 0) & penalised.any()
    if not priced.all():
        thetas[~priced] = _unpenalised(folded)
    if priced.any():
        thetas[priced] = _penalised(folded, lams[priced], penalised, tick)
    return thetas


def _unpenalised(folded: Folded) -> Array:
    if folded.doubt < 1:
        return np.linalg.solve(folded.R, folded.target)
    E, target, turns = echelon(folded, [np.full(len(folded.rounding), True)])
    return shortest(E, turns, target)


def _penalised(folded: Folded, lams: Array, chosen: Array, tick: Tick) -> Array:
    """Fit the penalised θⱼ to what the free ones cannot explain, then the free ones to the rest."""
    free = int((~chosen).sum())
    if chosen[free:].all() and folded.doubt < 1:
        E, target, turns = folded.R, folded.target, np.arange(len(chosen))
        A, back = E[free:, chosen], np.eye(len(chosen) - free)
    else:
        E, target, turns = echelon(folded, [~chosen, chosen])
        free = int(np.isfinite(turns[~chosen]).sum())
        A, back = row_space(E[free:, chosen], turns[chosen])
    thetas = np.zeros((len(lams), len(chosen)))
    at_once = max(1, NUMBERS_AT_ONCE // (2 * A.size + 1))
    for first in range(0, len(lams), at_once):
        tick(first / len(lams))
        some = slice(first, first + at_once)
        thetas[some, chosen] = damped(A, target[free:], lams[some]) @ back.T
    rest = target[:free] - thetas @ E[:free].T
    thetas[:, ~chosen] = shortest(E[:free, ~chosen], turns[~chosen], rest)
    return thetas
