"""Logistic regression in units in which its cost is round, so that the data's units do no harm."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import cost_and_gradient, hessian
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run, Tick, quietly


def round_units(X: Array, lam: float | Array) -> tuple[Array, Array]:
    """E and W, with u = Eθ and θ = Wu, such that the Hessian over u is the identity at θ = 0."""
    m, width = X.shape
    priced = np.diag(np.sqrt(lam) * np.ones(width - 1))
    rows = np.vstack([X / 2, np.column_stack([np.zeros(width - 1), priced])])
    root = np.linalg.qr(rows, mode="r") / np.sqrt(m)
    units = np.where(root.any(axis=0), np.abs(root).max(axis=0), 1)
    _, sizes, axes = np.linalg.svd(root / units, full_matrices=False)
    felt = sizes > 1e-12 * sizes[0]  # along the other axes J does not change
    return sizes[felt, None] * axes[felt] * units, (axes[felt] / units).T / sizes[felt]


def minimise_whitened(
    X: Array,
    y: Array,
    lam: float | Array,
    start: Array,
    method: str,
    steps: int,
    tolerance: float = TOLERANCE,
    tick: Tick = quietly,
) -> Run:
    """Minimise J over u. The run's θ are in the units of X; its gradients are over u."""
    E, W = round_units(X, lam)
    Z, P, first = X @ W, (lam / len(y) * W[1:].T) @ W[1:], E @ start

    def f(u: Array) -> tuple[float, Array]:
        cost, gradient = cost_and_gradient(u, Z, y)
        pull = P @ u
        return cost + float(u @ pull) / 2, gradient + pull

    problem = Problem(f, hessian=lambda u: hessian(u, Z) + P)
    run = minimise(problem, first, method, steps, tolerance, tick)
    return replace(run, thetas=start + (run.thetas - first) @ W.T)
