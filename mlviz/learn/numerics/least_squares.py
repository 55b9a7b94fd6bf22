"""The normal equation, solved by QR so that it keeps its digits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.numerics.echelon import Triangle, damped, echelon, row_space, shortest
from mlviz.learn.run import Array, Tick, quietly

NUMBERS_AT_ONCE = 1_000_000  # how much of a λ path is factorised in one call

Weights = Callable[[Array, Array, Array, Array | None, Tick], Array]
"""(A, target, lams, turns, tick) -> for each λ, the w of least ‖Aw − target‖² plus its penalty.

`turns` are those of `echelon`, or None if A is square and has an inverse.
"""


def least_squares(X: Array, y: Array, lam: float = 0.0) -> Array:
    """θ = (XᵀX + λL)⁻¹Xᵀy. Where the matrix is singular, the shortest of the best θ."""
    return np.asarray(ridge_path(X, y, [lam])[0])


def ridge_path(
    X: Array, y: Array, lams: ArrayLike, penalised: Array | None = None, tick: Tick = quietly
) -> Array:
    """Do `least_squares` for every λ, with one pass over the rows: (len(lams), n + 1).

    `penalised` is the diagonal of L, as n + 1 booleans; by default all but the bias.
    """
    chosen = np.arange(X.shape[1]) > 0 if penalised is None else penalised
    return triangle_path(Triangle.of(X, y), np.asarray(lams, dtype=float), chosen, tick)


def ridge_weights(A: Array, target: Array, lams: Array, turns: Array | None, tick: Tick) -> Array:
    """Return the `Weights` of the penalty λ‖w‖²."""
    if turns is None:
        back = np.eye(len(A))
    else:
        A, back = row_space(A, turns)
    weights = np.zeros((len(lams), len(back)))
    at_once = max(1, NUMBERS_AT_ONCE // (2 * A.size + 1))
    for first in range(0, len(lams), at_once):
        tick(first / len(lams))
        some = slice(first, first + at_once)
        weights[some] = damped(A, target, lams[some]) @ back.T
    return weights


def triangle_path(
    triangle: Triangle,
    lams: Array,
    penalised: Array,
    tick: Tick = quietly,
    weights: Weights = ridge_weights,
) -> Array:
    """Do `ridge_path` on rows that are reduced already, or find the path of another penalty."""
    thetas = np.empty((len(lams), len(penalised)))
    has_penalty = (lams > 0) & penalised.any()
    if not has_penalty.all():
        thetas[~has_penalty] = _unpenalised(triangle)
    if has_penalty.any():
        thetas[has_penalty] = _penalised(triangle, lams[has_penalty], penalised, tick, weights)
    return thetas


def _unpenalised(triangle: Triangle) -> Array:
    if triangle.doubt < 1:
        return np.linalg.solve(triangle.R, triangle.target)
    E, target, turns = triangle.independent_rows
    return shortest(E, turns, target)


def _penalised(
    triangle: Triangle, lams: Array, chosen: Array, tick: Tick, weights: Weights
) -> Array:
    """Fit the penalised θⱼ to what the free ones cannot explain, then the free ones to the rest."""
    free = int((~chosen).sum())
    thetas = np.zeros((len(lams), len(chosen)))
    if chosen[free:].all() and triangle.doubt < 1:
        R = triangle.R
        target = triangle.target
        thetas[:, free:] = weights(R[free:, free:], target[free:], lams, None, tick)
        thetas[:, :free] = np.linalg.solve(R[:free, :free], (target - thetas @ R.T).T[:free]).T
        return thetas
    E, target, turns = echelon(triangle, [~chosen, chosen])
    free = int(np.isfinite(turns[~chosen]).sum())
    thetas[:, chosen] = weights(E[free:, chosen], target[free:], lams, turns[chosen], tick)
    rest = target[:free] - thetas @ E[:free].T
    thetas[:, ~chosen] = shortest(E[:free, ~chosen], turns[~chosen], rest)
    return thetas
