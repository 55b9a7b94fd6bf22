"""Costs on which optimisers are tried out: three made-up surfaces, and those of two models.

θ is (n,) for one place, or (n, k) for k at once. Each cost returns J and ∇J, shaped like θ.
"""

from typing import Any

import numpy as np

from mlviz.learn.logistic import label_costs, sigmoid
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.run import Array


def valley(theta: Array, ratio: float) -> tuple[Any, Array]:
    """J = ½(along² + ratio·across²): a tilted bowl, `ratio` times more curved across than along."""
    x, y = theta
    along = 0.96 * x + 0.28 * y
    across = 0.96 * y - 0.28 * x
    pull = ratio * across
    gradient = [0.96 * along - 0.28 * pull, 0.28 * along + 0.96 * pull]
    return (along * along + pull * across) / 2, np.array(gradient)


def valley_hessian(theta: Array, ratio: float) -> Array:
    """Return the Hessian, which is the same everywhere, with eigenvalues 1 and `ratio`."""
    return valley(np.eye(2), ratio)[1]


def rosenbrock(theta: Array) -> tuple[Any, Array]:
    """J = (1 − x)² + 100(y − x²)²: a curved valley with its minimum at (1, 1)."""
    x, y = theta
    along = 1 - x
    across = y - x * x
    cost = along * along + 100 * across * across
    return cost, np.array([-2 * along - 400 * x * across, 200 * across])


def rosenbrock_hessian(theta: Array) -> Array:
    """Return the second derivatives of Rosenbrock's function at θ."""
    x, y = theta
    return np.array([[2 - 400 * y + 1200 * x * x, -400 * x], [-400 * x, 200]])


def wells(theta: Array) -> tuple[Any, Array]:
    """J = x⁴ − 2x² + 0.3x + y⁴ − 2y² + 0.15y + 0.5xy: four minima, no two equally deep."""
    x, y = theta
    xx, yy = x * x, y * y
    cost = xx * (xx - 2) + 0.3 * x + yy * (yy - 2) + 0.15 * y + 0.5 * x * y
    return cost, np.array([4 * x * (xx - 1) + 0.3 + 0.5 * y, 4 * y * (yy - 1) + 0.15 + 0.5 * x])


def wells_hessian(theta: Array) -> Array:
    """Return the second derivatives of `wells` at θ."""
    x, y = theta
    return np.array([[12 * x * x - 4, 0.5], [0.5, 12 * y * y - 4]])


def linear_costs(thetas: Array, squares: SquaredError) -> tuple[Array, Array]:
    """Return the squared error and its gradient at each column of `thetas`."""
    return squares.costs(thetas.T), squares.gradients(thetas.T).T


def logistic_costs(thetas: Array, X: Array, y: Array, lam: float) -> tuple[Array, Array]:
    """Return `logistic.cost_and_gradient` at each column of `thetas`."""
    z = X @ thetas
    pull = lam * thetas
    pull[0] = 0  # the bias is not penalised
    costs = label_costs(z, y[:, None]).sum(axis=0) + (pull * thetas).sum(axis=0) / 2
    return costs / len(y), (X.T @ (sigmoid(z) - y[:, None]) + pull) / len(y)
