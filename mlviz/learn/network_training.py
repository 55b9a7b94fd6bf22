"""Training a network: the objective that an optimiser sees, and units that cannot learn.

X is (n + 1, m) and Y is (outputs, m), as in `network`. Passes through the network are made in
the precision of X; θ and its updates are always in double precision.
"""

import numpy as np

from mlviz.learn.batches import batches
from mlviz.learn.network import Architecture
from mlviz.learn.run import Array, Objective

BLOCK = 2048  # examples a pass: few enough to stay in the processor's cache


def in_blocks(examples: Array) -> list[Array]:
    """The columns, BLOCK at a time."""
    return [examples[:, first : first + BLOCK] for first in range(0, examples.shape[1], BLOCK)]


def full_objective(network: Architecture, X: Array, Y: Array, lam: float) -> Objective:
    """J and ∇J over every example: the mean over the blocks, each with its share of λ."""
    blocks = [
        (x, y, y.shape[1] / Y.shape[1]) for x, y in zip(in_blocks(X), in_blocks(Y), strict=True)
    ]

    def objective(theta: Array) -> tuple[float, Array]:
        if len(blocks) == 1:
            cost, gradient = network.cost_and_gradient(theta.astype(X.dtype), X, Y, lam)
            return cost, gradient.astype(float)
        rounded, cost, gradient = theta.astype(X.dtype), 0.0, np.zeros(len(theta))
        for x, y, share in blocks:
            block_cost, block_gradient = network.cost_and_gradient(rounded, x, y, share * lam)
            cost += share * block_cost
            gradient += share * block_gradient
        return cost, gradient

    return objective


def batch_objective(
    network: Architecture, X: Array, Y: Array, lam: float, size: int, rng: np.random.Generator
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


def output_scores(network: Architecture, theta: Array, X: Array) -> Array:
    """z of the output layer, (..., outputs, m), at one θ or at each of a stack."""
    rounded = theta.astype(X.dtype)
    return np.concatenate([network.forward(rounded, block)[1] for block in in_blocks(X)], axis=-1)


def dead_units(network: Architecture, theta: Array, X: Array) -> list[Array]:
    """For each hidden layer, the units with g′ = 0 on every example: no error can reach them."""
    rounded = theta.astype(X.dtype)
    dead = [np.ones((*theta.shape[:-1], size), dtype=bool) for size in network.sizes[1:-1]]
    for block in in_blocks(X):
        for still, a in zip(dead, network.forward(rounded, block)[0][1:], strict=True):
            still &= ~network.activation.slope(a[..., 1:, :]).any(axis=-1)
    return dead


def twin_units(network: Architecture, theta: Array) -> list[Array]:
    """For each hidden layer, the units with the same incoming weights as the unit above."""
    return [
        np.isclose(Theta, np.roll(Theta, 1, axis=-2), rtol=1e-4, atol=0).all(axis=-1)
        & (np.arange(Theta.shape[-2]) > 0)
        for Theta in network.matrices(theta)[:-1]
    ]
