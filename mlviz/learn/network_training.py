"""Training a network: the objective that an optimiser sees, and a record of chosen steps.

X is (n + 1, m) and Y is (outputs, m), as in `network`. Passes through the network are made in
the precision of X; θ and its updates are always in double precision.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlviz.learn.batches import batches
from mlviz.learn.network import Network
from mlviz.learn.optimizers import BLOW_UP, Step
from mlviz.learn.run import Array, Objective, Stop, Tick, quietly

BLOCK = 2048  # examples a pass: few enough to stay in the processor's cache


def in_blocks(examples: Array) -> list[Array]:
    """The columns, BLOCK at a time."""
    return [examples[:, first : first + BLOCK] for first in range(0, examples.shape[1], BLOCK)]


def full_objective(network: Network, X: Array, Y: Array, lam: float) -> Objective:
    """J and ∇J over every example: the mean over the blocks, each with its share of λ."""
    blocks = [
        (x, y, y.shape[1] / Y.shape[1]) for x, y in zip(in_blocks(X), in_blocks(Y), strict=True)
    ]

    def objective(theta: Array) -> tuple[float, Array]:
        rounded, cost, gradient = theta.astype(X.dtype), 0.0, np.zeros(len(theta))
        for x, y, share in blocks:
            block_cost, block_gradient = network.cost_and_gradient(rounded, x, y, share * lam)
            cost += share * block_cost
            gradient += share * block_gradient
        return cost, gradient

    return objective


def batch_objective(
    network: Network, X: Array, Y: Array, lam: float, size: int, rng: np.random.Generator
) -> Objective:
    """Estimates of the same J and ∇J, each from the next `size` examples.

    The few examples left over from a shuffle are not a batch: they would make a very noisy step.
    """
    m = Y.shape[1]
    deal = (rows for rows in batches(m, size, rng) if len(rows) == size)

    def objective(theta: Array) -> tuple[float, Array]:
        rows = next(deal)
        x, y = X.take(rows, axis=1), Y.take(rows, axis=1)
        return full_objective(network, x, y, lam * size / m)(theta)

    return objective


@dataclass(frozen=True)
class Training:
    """A Run that keeps θ at a few steps only, since a network has so many weights."""

    kept: Array  # (frames,) step numbers, from 0 to the last step taken
    thetas: Array  # (frames, weights)
    costs: Array  # (steps + 1,) each over the examples that its step looked at
    stop: Stop

    @property
    def steps(self) -> int:
        return len(self.costs) - 1


def record(walk: Iterator[Step], keep: Array, tolerance: float, tick: Tick = quietly) -> Training:
    """Follow an optimiser to the last step in `keep`, or until it converges or blows up."""
    wanted, last = set(keep.tolist()), int(keep[-1])
    thetas: dict[int, Array] = {}
    costs: list[float] = []
    stop: Stop = "max-steps"  # also when a line search can find nothing lower
    for t, step in enumerate(walk):
        steepness = step.gradient.dot(step.gradient)
        if costs and not step.cost + steepness < np.inf:
            stop = "diverged"
            break
        costs.append(step.cost)
        theta = step.theta
        if t in wanted:
            thetas[t] = theta
        if step.cost > BLOW_UP * (1 + costs[0]):
            stop = "diverged"
        elif steepness < tolerance**2:
            stop = "converged"
        if stop != "max-steps" or t == last:
            break
        tick(t / last)
    thetas[len(costs) - 1] = theta
    return Training(np.array(list(thetas)), np.array(list(thetas.values())), np.array(costs), stop)


def output_scores(network: Network, theta: Array, X: Array) -> Array:
    """z of the output layer, (outputs, m)."""
    rounded = theta.astype(X.dtype)
    return np.hstack([network.forward(rounded, block)[1] for block in in_blocks(X)])


def dead_units(network: Network, theta: Array, X: Array) -> list[Array]:
    """For each hidden layer, the units with g′ = 0 on every example: no error can reach them."""
    rounded = theta.astype(X.dtype)
    dead = [np.ones(size, dtype=bool) for size in network.sizes[1:-1]]
    for block in in_blocks(X):
        for still, a in zip(dead, network.forward(rounded, block)[0][1:], strict=True):
            still &= ~network.activation.slope(a[1:]).any(axis=1)
    return dead


def twin_units(network: Network, theta: Array) -> list[Array]:
    """For each hidden layer, the units with the same incoming weights as the unit above."""
    return [
        np.isclose(Theta, np.roll(Theta, 1, axis=-2), rtol=1e-4, atol=0).all(axis=-1)
        & (np.arange(Theta.shape[-2]) > 0)
        for Theta in network.matrices(theta)[:-1]
    ]
