"""What λ does to a least-squares problem. X is (m, n + 1) with x₀ = 1, and y is (m,)."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.numerics.echelon import Triangle
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.run import Array
from mlviz.models.training import afford
from mlviz.progress import in_turn


def halving_penalty(X: Array) -> float:
    """Return the ridge λ that halves a lone weight: a typical centred column's sum of squares."""
    spreads = len(X) * X[:, 1:].var(axis=0)
    if not spreads.any():
        return 1.0
    return float(np.median(spreads[spreads > 0]))


def clearing_penalty(X: Array, y: Array) -> float:
    """Return the lasso λ from which every weight is 0."""
    return float(np.abs((y - y.mean()) @ X[:, 1:]).max()) or 1.0


def without_penalised(X: Array, y: Array, is_penalised: Array) -> Array:
    """Return the θ that a growing λ leads to: least squares on the other columns alone."""
    theta = np.zeros(X.shape[1])
    theta[~is_penalised] = least_squares(X[:, ~is_penalised], y)
    return theta


def condition_numbers(X: Array, y: Array, lams: Array, is_penalised: Array, remedy: str) -> Array:
    """Return the condition number of XᵀX + λL for each λ. It is ∞ for a singular matrix."""
    width = X.shape[1]
    afford(1.5 * len(lams) * width**3, remedy)
    triangle = Triangle.of(X, y)
    L = np.eye(width)[is_penalised]
    return np.array(in_turn(lams.tolist(), lambda lam: triangle.penalised(lam**0.5 * L).condition))


@dataclass(frozen=True)
class ErrorBowls:
    """Half the sum of squared errors over two weights, for each of several θ.

    The other weights are held at those of θ, and the bias is always at its best.
    """

    curvature: Array  # (2, 2), which all the bowls share
    bottoms: Array  # (bowls, 2): the two weights that have the least error
    heights: Array  # of each θ above the bottom of its bowl

    @staticmethod
    def of(X: Array, y: Array, thetas: Array, pair: Array) -> "ErrorBowls":
        """Find the bowl over the columns in `pair` that each row of `thetas` lies on."""
        centred = X[:, pair] - X[:, pair].mean(axis=0)
        curvature = centred.T @ centred
        gradients = thetas @ (X.T @ centred) - y @ centred
        offsets = gradients @ np.linalg.pinv(curvature)
        heights = (offsets @ curvature * offsets).sum(axis=1) / 2
        return ErrorBowls(curvature, thetas[:, pair] - offsets, heights)
