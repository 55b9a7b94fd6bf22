"""Logistic regression with the lasso's penalty. X has x₀ = 1, and y is 0 or 1."""

import numpy as np

from mlviz.learn.logistic import label_costs, sigmoid
from mlviz.learn.numerics.active_set import settle
from mlviz.learn.run import Array, Tick

MOST_STEPS = 40
MOST_HALVINGS = 30


def sparse_logistic(
    X: Array, y: Array, lams: Array, theta: Array, tick: Tick
) -> tuple[Array, float, bool]:
    """Minimise J = mean log loss + (1/m)Σλⱼ|θⱼ| from θ. Return θ, J and whether it converged.

    Near θ the log loss is a weighted squared error. So each of Newton's steps solves a lasso.
    """

    def J(theta: Array) -> float:
        return float(label_costs(X @ theta, y).sum() + lams @ np.abs(theta)) / len(y)

    cost = J(theta)
    for step in range(MOST_STEPS):
        A, target = _as_least_squares(X, y, theta)
        lengths = np.linalg.norm(A, axis=0)
        lengths[lengths == 0] = 1
        w = settle(A / lengths, target, lams / lengths, theta * lengths, tick, step / MOST_STEPS)
        new_theta = w / lengths
        for _ in range(MOST_HALVINGS):
            new_cost = J(new_theta)
            if new_cost <= cost * (1 + 1e-14):
                break
            new_theta = (theta + new_theta) / 2
        else:
            break
        if cost - new_cost < 1e-10 * cost:
            return new_theta, new_cost, True
        theta = new_theta
        cost = new_cost
    return theta, cost, False


def _as_least_squares(X: Array, y: Array, theta: Array) -> tuple[Array, Array]:
    """Return A and t such that near θ the total log loss is ½‖Aθ − t‖² plus a constant."""
    z = X @ theta
    h = sigmoid(z)
    root = np.sqrt(np.maximum(h * (1 - h), 1e-12))
    rows = np.column_stack([root[:, None] * X, root * z + (y - h) / root])
    upper = np.asarray(np.linalg.qr(rows, mode="r"))[: X.shape[1]]
    return upper[:, :-1], upper[:, -1]
