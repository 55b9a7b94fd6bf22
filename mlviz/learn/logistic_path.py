"""Logistic regression at many settings of the penalty, each fit starting from the one before."""

from functools import partial

import numpy as np

from mlviz.learn.echelon import Folded, echelon, shortest
from mlviz.learn.logistic import penalised_problem
from mlviz.learn.optimizers import minimise
from mlviz.learn.run import Array, Tick, quietly

MOST_STEPS = 50
FLAT = 1e-10  # a fit has arrived when its gradient, in the round units, is below this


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
        problem = penalised_problem(Z, y, P.T @ P / len(y))
        run = minimise(problem, E @ theta[:width], "newton", MOST_STEPS, FLAT, waiting)
        thetas[k, :width] = theta[:width] = W @ run.thetas[-1]
        arrived[k] = run.stop == "converged"
    return thetas, arrived


def _round_units(folded: Folded) -> tuple[Array, Array]:
    """u = Eθ and θ = Wu, such that the cost is nearly round in u, whatever the units of X."""
    if folded.doubt < 1:
        return folded.R, np.linalg.inv(folded.R)
    E, _, turns = echelon(folded, [np.full(len(folded.rounding), True)])
    return E, shortest(E, turns, np.eye(len(E))).T


def _still_at(tick: Tick, done: float, _: float) -> None:
    tick(done)
