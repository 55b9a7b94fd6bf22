"""A feed-forward network and backpropagation.

Examples are columns here, so that z = Θa reads as it does for one example. A layer of s units is
an (s + 1, m) array whose first row is the bias unit, a₀ = 1. Θ⁽ˡ⁾ is (sₗ₊₁, sₗ + 1) with the
bias weights in its first column, and θ is every Θ, unrolled row by row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array


class Activation(NamedTuple):
    g: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # g′(z), from a = g(z)


class Output(NamedTuple):
    h: Callable[[Array], Array]
    loss: Callable[[Array, Array], Array]  # of (z, y), for each output of each example
    delta: Callable[[Array, Array], Array]  # ∂loss/∂z, from (h, y)


class Penalty(NamedTuple):
    size: Callable[[Array], Array]  # of the weights, before it is multiplied by λ/m
    slope: Callable[[Array], Array]  # ∂size/∂Θ, for each weight


def log_loss(z: Array, y: Array) -> Array:
    """Compute −[y log h + (1 − y) log(1 − h)] for h = g(z), in a form that cannot overflow."""
    return np.asarray(np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z))))


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a)),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0),
}
OUTPUTS = {
    "logistic": Output(sigmoid, log_loss, lambda h, y: h - y),
    "linear": Output(lambda z: z, lambda z, y: (z - y) ** 2 / 2, lambda h, y: h - y),
    "squared": Output(
        sigmoid, lambda z, y: (sigmoid(z) - y) ** 2 / 2, lambda h, y: (h - y) * h * (1 - h)
    ),
}
PENALTIES = {
    "l2": Penalty(lambda w: np.vecdot(w, w) / 2, lambda w: w),
    "l1": Penalty(lambda w: np.abs(w).sum(axis=-1), np.sign),
}


def with_bias_unit(a: Array) -> Array:
    """Put a₀ = 1 on top: (..., s, m) -> (..., s + 1, m)."""
    *stack, units, m = a.shape
    layer = np.empty((*stack, units + 1, m), a.dtype)
    layer[..., 0, :] = 1
    layer[..., 1:, :] = a
    return layer


def forward(Thetas: list[Array], X: Array, activation: Activation) -> tuple[list[Array], Array]:
    """Propagate forwards: z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾a⁽ˡ⁾ and a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾).

    Returns the layers a⁽¹⁾ = X to a⁽ᴸ⁻¹⁾, and the output layer's z⁽ᴸ⁾.
    """
    a = X
    layers = [a]
    for Theta in Thetas[:-1]:
        z = Theta @ a
        a = with_bias_unit(activation.g(z))
        layers.append(a)
    return layers, Thetas[-1] @ a


def backward(
    Thetas: list[Array], layers: list[Array], delta: Array, activation: Activation
) -> list[Array]:
    """Propagate δ⁽ᴸ⁾ backwards: δ⁽ˡ⁾ = (Θ⁽ˡ⁾ᵀδ⁽ˡ⁺¹⁾ without the bias entry) ⊙ g′(z⁽ˡ⁾).

    Returns δ⁽²⁾ to δ⁽ᴸ⁾.
    """
    deltas = [delta]
    for layer in reversed(range(1, len(Thetas))):
        Theta = Thetas[layer][:, 1:]
        a = layers[layer][1:]
        delta = Theta.T.dot(delta) * activation.slope(a)
        deltas.insert(0, delta)
    return deltas


@dataclass(frozen=True)
class Architecture:
    """The shape of a network. `sizes` counts each layer's units, inputs first, without biases."""

    sizes: tuple[int, ...]
    activation: Activation = ACTIVATIONS["sigmoid"]
    output: Output = OUTPUTS["logistic"]
    penalty: Penalty = PENALTIES["l2"]

    @cached_property
    def blocks(self) -> list[tuple[slice, tuple[int, int]]]:
        """Where each Θ lies in θ, and its shape."""
        blocks = []
        start = 0
        for before, after in pairwise(self.sizes):
            end = start + after * (before + 1)
            blocks.append((slice(start, end), (after, before + 1)))
            start = end
        return blocks

    @property
    def count(self) -> int:
        """The number of weights, biases included."""
        return sum(after * (before + 1) for before, after in pairwise(self.sizes))

    @cached_property
    def penalised(self) -> Array:
        """A mask like θ, which is true for every weight but the biases."""
        mask = np.ones(self.count, dtype=bool)
        for Theta in self.matrices(mask):
            Theta[:, 0] = False
        return mask

    def matrices(self, theta: Array) -> list[Array]:
        """Roll θ up into Θ⁽¹⁾ to Θ⁽ᴸ⁻¹⁾, which are views of it. θ may be a stack of many."""
        stack = theta.shape[:-1]
        return [theta[..., part].reshape(stack + shape) for part, shape in self.blocks]

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        """Propagate forwards with the weights θ."""
        return forward(self.matrices(theta), X, self.activation)

    def cost(self, theta: Array, X: Array, Y: Array, lam: float = 0.0) -> Array:
        """Compute J = (1/m)[ΣΣ loss + λ·penalty], at one θ or at each of a stack."""
        m = Y.shape[1]
        _, z = self.forward(theta, X)
        loss = self.output.loss(z, Y).sum(axis=(-2, -1))
        penalty = self.penalty.size(theta * self.penalised)
        return np.asarray((loss + lam * penalty) / m)

    def cost_and_gradient(
        self, theta: Array, X: Array, Y: Array, lam: float = 0.0
    ) -> tuple[float, Array]:
        """Compute J, and its gradient D by backpropagation. Y is (outputs, m).

        Δ⁽ˡ⁾ = Σ δ⁽ˡ⁺¹⁾a⁽ˡ⁾ᵀ over the examples. With the L2 penalty, D = Δ/m + (λ/m)Θ, but D = Δ/m
        in the bias column.
        """
        m = Y.shape[1]
        Thetas = self.matrices(theta)
        layers, z = forward(Thetas, X, self.activation)
        cost = float(self.output.loss(z, Y).sum())

        h = self.output.h(z)
        deltas = backward(Thetas, layers, self.output.delta(h, Y), self.activation)
        Deltas = [delta.dot(a.T) for delta, a in zip(deltas, layers, strict=True)]
        gradient = np.concatenate(Deltas, axis=None)

        if lam:
            weights = theta * self.penalised
            cost += lam * float(self.penalty.size(weights))
            gradient += lam * self.penalty.slope(weights)
        return cost / m, gradient / m


def random_start(network: Architecture, seed: int, run: int = 0) -> Array:
    """Draw small random weights, of deviation 1/√(units feeding in), so that the units differ.

    Each layer has its own stream of numbers: resizing one leaves the start of far layers as it was.
    """
    Thetas = []
    for layer, (before, after) in enumerate(pairwise(network.sizes)):
        rng = np.random.default_rng([seed, 3, layer, run])
        Thetas.append(rng.normal(0, before**-0.5, (after, before + 1)))
    return np.concatenate(Thetas, axis=None)
