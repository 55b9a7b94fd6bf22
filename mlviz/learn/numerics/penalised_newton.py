"""Newton's method on logistic regression with a penalty, which makes J curve up everywhere."""

import numpy as np

from mlviz.learn.logistic import cost_and_gradient, hessian
from mlviz.learn.run import Array, Tick, quietly

MOST_STEPS = 30
MOST_HALVINGS = 12
FALL = 4e-11  # of J: a step that promises less only polishes θ, and is the last


def penalised_newton(
    X: Array, y: Array, lam: float | Array, theta: Array, tick: Tick = quietly
) -> tuple[Array, float, int] | None:
    """Return the best θ, its J and the steps taken, by plain solves with the Hessian.

    Return None if that does not get there, as with nearly parallel terms in large units.
    """
    cost, gradient = cost_and_gradient(theta, X, y, lam)
    for step in range(MOST_STEPS):
        H = hessian(theta, X, lam)
        # Each curvature is at least λ/m, but a solve cannot feel that beside very large ones.
        if not 0 < 1e-10 * H.diagonal().max() < min(H[0, 0], np.min(lam) / len(y)):
            return None
        move = np.linalg.solve(H, -gradient)
        promised = float(-gradient @ move)
        if promised < FALL * cost:
            return theta + move, cost - promised / 2, step
        for _ in range(MOST_HALVINGS):
            new_cost, new_gradient = cost_and_gradient(theta + move, X, y, lam)
            if new_cost < cost:
                break
            move /= 2
        else:
            return None
        theta = theta + move
        cost = new_cost
        gradient = new_gradient
        tick(step / MOST_STEPS)
    return None
