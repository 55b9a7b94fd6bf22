"""Logistic regression with the lasso's penalty. X has x₀ = 1, and y is 0 or 1."""

import numpy as np

from mlviz.learn.logistic import label_costs, sigmoid
from mlviz.learn.numerics.active_set import settle
from mlviz.learn.run import Array, Tick

MOST_STEPS = 40


def sparse_logistic(
    X: Array, y: Array, prices: Array, theta: Array, tick: Tick
) -> tuple[Array, float, bool]:
    """Minimise J = mean log loss + (1/m)Σ priceⱼ|θⱼ| from θ. Gives θ, J and whether it settled.

    Near θ the log loss is a weighted squared error. So each of Newton's steps solves a lasso.
    """

    def cost(theta: Array) -> float:
        return float(label_costs(X @ theta, y).sum() + prices @ np.abs(theta)) / len(y)

    now = cost(theta)
    for step in range(MOST_STEPS):
        z = X @ theta
        h = sigmoid(z)
        root = np.sqrt(np.maximum(h * (1 - h), 1e-12))
        rows = np.column_stack([root[:, None] * X, root * z + (y - h) / root])
        upper = np.asarray(np.linalg.qr(rows, mode="r"))[: X.shape[1]]
        lengths = np.linalg.norm(upper[:, :-1], axis=0)
        lengths[lengths == 0] = 1
        problem = upper[:, :-1] / lengths, upper[:, -1], prices / lengths
        goal = settle(*problem, theta * lengths, tick, step / MOST_STEPS) / lengths
        for _ in range(30):
            if (then := cost(goal)) <= now * (1 + 1e-14):
                break
            goal = (theta + goal) / 2
        else:
            break
        if now - then < 1e-10 * now:
            return goal, then, True
        theta, now = goal, then
    return theta, now, False
