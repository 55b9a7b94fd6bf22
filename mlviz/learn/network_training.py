"""Training a network: the objective that an optimiser sees, and units that cannot learn.

X is (n + 1, m) and Y is (outputs, m), as in `network`. Passes through the network are made in
the precision of X; θ and its updates are always in double precision.
"""

import numpy as np

from mlviz.learn.batches import batches
from mlviz.learn.network import Architecture, backward
from mlviz.learn.run import Array, Objective

BLOCK = 2048  # examples a pass: few enough to stay in the processor's cache


def in_blocks(examples: Array) -> list[Array]:
    """Split the columns into blocks of at most BLOCK."""
    return [examples[:, first : first + BLOCK] for first in range(0, examples.shape[1], BLOCK)]


def full_objective(network: Architecture, X: Array, Y: Array, lam: float) -> Objective:
    """Make the function θ -> (J, ∇J) over every example."""
    m = Y.shape[1]
    blocks = list(zip(in_blocks(X), in_blocks(Y), strict=True))

    def at_once(theta: Array) -> tuple[float, Array]:
        cost, gradient = network.cost_and_gradient(theta.astype(X.dtype), X, Y, lam)
        return cost, gradient.astype(float)

    def block_by_block(theta: Array) -> tuple[float, Array]:
        rounded = theta.astype(X.dtype)
        cost = 0.0
        gradient = np.zeros(len(theta))
        for x, y in blocks:
            share = y.shape[1] / m
            block_cost, block_gradient = network.cost_and_gradient(rounded, x, y, share * lam)
            cost += share * block_cost
            gradient += share * block_gradient
        return cost, gradient

    return at_once if m <= BLOCK else block_by_block


def batch_objective(
    network: Architecture, X: Array, Y: Array, lam: float, size: int, rng: np.random.Generator
) -> Objective:
    """Make a function that estimates the same J and ∇J, each time from the next mini-batch.

    The few examples left over from a shuffle are skipped: they would make a very noisy step.
    """
    m = Y.shape[1]
    whole_batches = (rows for rows in batches(m, size, rng) if len(rows) == size)

    def objective(theta: Array) -> tuple[float, Array]:
        rows = next(whole_batches)
        x = X.take(rows, axis=1)
        y = Y.take(rows, axis=1)
        return full_objective(network, x, y, lam * size / m)(theta)

    return objective


def output_scores(network: Architecture, theta: Array, X: Array) -> Array:
    """Compute z of the output layer, (..., outputs, m), at one θ or at each of a stack."""
    rounded = theta.astype(X.dtype)
    scores = []
    for block in in_blocks(X):
        _, z = network.forward(rounded, block)
        scores.append(z)
    return np.concatenate(scores, axis=-1)


def dead_units(network: Architecture, theta: Array, X: Array) -> list[Array]:
    """Find each hidden layer's units with g′ = 0 on every example, which no δ can pass."""
    rounded = theta.astype(X.dtype)
    stack = theta.shape[:-1]
    dead = [np.ones((*stack, size), dtype=bool) for size in network.sizes[1:-1]]
    for block in in_blocks(X):
        layers, _ = network.forward(rounded, block)
        for layer, a in enumerate(layers[1:]):
            slopes = network.activation.slope(a[..., 1:, :])
            dead[layer] &= ~slopes.any(axis=-1)
    return dead


def twin_units(network: Architecture, theta: Array) -> list[Array]:
    """Find each hidden layer's units that have the same incoming weights as the unit above."""
    twins = []
    for Theta in network.matrices(theta)[:-1]:
        above = np.roll(Theta, 1, axis=-2)
        same = np.asarray(np.isclose(Theta, above, rtol=1e-4, atol=0).all(axis=-1))
        same[..., 0] = False  # the first unit has none above it
        twins.append(same)
    return twins


def delta_ratio(network: Architecture, theta: Array, X: Array, Y: Array) -> float:
    """Divide ‖δ‖ in the first hidden layer by ‖δ‖ at the output. It is tiny if gradients vanish."""
    layers, z = network.forward(theta, X)
    last = network.output.delta(network.output.h(z), Y)
    first = backward(network.matrices(theta), layers, last, network.activation)[0]
    return float(np.linalg.norm(first) / (np.linalg.norm(last) or 1))
