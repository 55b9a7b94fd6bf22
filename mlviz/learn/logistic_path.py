"""Logistic regression at many settings of the penalty, each fit starting from the one before."""

from functools import partial

import numpy as np

from mlviz.learn.echelon import Folded, echelon, shortest
from mlviz.learn.logistic import label_costs, sigmoid
from mlviz.learn.run import Array, Tick, quietly

MOST_STEPS = 50
FLAT = 1e-11  # a fit has arrived when Newton's method promises to lower J by less than this


def logistic_path(
    X: Array, y: Array, widths: Array, prices: Array, tick: Tick = quietly
) -> tuple[Array, Array]:
    """θ for each fit, and whether it arrived. Put the simplest model first.

    Fit k uses the first `widths[k]` columns, with λ = `prices[k, j]` on θⱼ.
    """
    folded, theta = Folded.of(X, y), np.zeros(X.shape[1])
    thetas, arrived = np.zeros(prices.shape), np.zeros(len(prices), dtype=bool)
    for k, (width, price) in enumerate(zip(widths, prices, strict=True)):
        root = np.sqrt(price[:width])
        E, W = _round_units(folded.first(width).penalised(np.diag(root)[root > 0]))
        Z, P = X[:, :width] @ W, root[:, None] * W
        waiting = partial(_still_at, tick, k / len(prices))
        u, arrived[k] = newton_steps(Z, y, P.T @ P, E @ theta[:width], waiting)
        thetas[k, :width] = theta[:width] = W @ u
    return thetas, arrived


def newton_steps(
    Z: Array, y: Array, P: Array, u: Array, tick: Tick = quietly
) -> tuple[Array, bool]:
    """Minimise Σ costs(Zu) + ½uᵀPu by u := u − H⁻¹∇J, halving any step that goes uphill."""

    def cost(u: Array) -> float:
        return float(label_costs(Z @ u, y).sum() + u @ P @ u / 2)

    now, floor = cost(u), P + 1e-15 * np.eye(len(u))
    for step in range(MOST_STEPS):
        tick(step / MOST_STEPS)
        h = sigmoid(Z @ u)
        gradient = (h - y) @ Z + P @ u
        move = np.linalg.solve((Z.T * (h * (1 - h))) @ Z + floor, gradient)
        arrived = abs(gradient @ move) < FLAT * len(y)
        while (lower := cost(u - move)) > now * (1 + 1e-13):
            move = move / 2
        u, now = u - move, lower
        if arrived:
            return u, True
    return u, False


def _round_units(folded: Folded) -> tuple[Array, Array]:
    """u = Eθ and θ = Wu, such that the cost is nearly round in u, whatever the units of X."""
    if folded.doubt < 1:
        return folded.R, np.linalg.inv(folded.R)
    E, _, turns = echelon(folded, [np.full(len(folded.rounding), True)])
    return E, shortest(E, turns, np.eye(len(E))).T


def _still_at(tick: Tick, done: float, _: float) -> None:
    tick(done)
