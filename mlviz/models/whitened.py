"""Logistic regression in units in which its cost is round, so that the data's units do no harm."""

from dataclasses import replace

from mlviz.learn.logistic import cost_and_gradient, hessian
from mlviz.learn.numerics.whitening import round_units
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run, Tick, quietly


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
    """Minimise J over the whitened parameters u.

    The run's θ are in the units of X; its gradients are over u.
    """
    E, W = round_units(X, lam)
    Z = X @ W  # θ = Wu, so Xθ = Zu
    P = (lam / len(y) * W[1:].T) @ W[1:]  # and the penalty is ½uᵀPu
    first = E @ start

    def f(u: Array) -> tuple[float, Array]:
        cost, gradient = cost_and_gradient(u, Z, y)
        pull = P @ u
        return cost + float(u @ pull) / 2, gradient + pull

    problem = Problem(f, hessian=lambda u: hessian(u, Z) + P)
    run = minimise(problem, first, method, steps, tolerance, tick)
    return replace(run, thetas=start + (run.thetas - first) @ W.T)
