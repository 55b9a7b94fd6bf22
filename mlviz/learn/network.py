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
    size: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def log_loss(z: Array, y: Array) -> Array:
    """−[y log h + (1 − y) log(1 − h)] with h = g(z), written so that no z overflows."""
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
    layer = np.empty((*a.shape[:-2], a.shape[-2] + 1, a.shape[-1]), a.dtype)
    layer[..., 0, :] = 1
    layer[..., 1:, :] = a
    return layer


def forward(Thetas: list[Array], X: Array, activation: Activation) -> tuple[list[Array], Array]:
    """z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾a⁽ˡ⁾ and a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾). Gives a⁽¹⁾ = X … a⁽ᴸ⁻¹⁾, and z⁽ᴸ⁾."""
    layers = [X]
    for Theta in Thetas[:-1]:
        layers.append(with_bias_unit(activation.g(Theta @ layers[-1])))
    return layers, Thetas[-1] @ layers[-1]


def backward(
    Thetas: list[Array], layers: list[Array], delta: Array, activation: Activation
) -> list[Array]:
    """δ⁽ˡ⁾ = (Θ⁽ˡ⁾ᵀδ⁽ˡ⁺¹⁾ without the bias entry) ⊙ g′(z⁽ˡ⁾), from δ⁽ᴸ⁾. Gives δ⁽²⁾ … δ⁽ᴸ⁾."""
    deltas = [delta]
    for Theta, a in zip(Thetas[:0:-1], layers[:0:-1], strict=True):
        deltas.append(Theta.T[1:].dot(deltas[-1]) * activation.slope(a[1:]))
    return deltas[::-1]


@dataclass(frozen=True)
class Architecture:
    """`sizes` counts the units of each layer, inputs first, without the bias units."""

    sizes: tuple[int, ...]
    activation: Activation = ACTIVATIONS["sigmoid"]
    output: Output = OUTPUTS["logistic"]
    penalty: Penalty = PENALTIES["l2"]

    @cached_property
    def blocks(self) -> list[tuple[slice, tuple[int, int]]]:
        """Where each Θ lies in θ, and its shape."""
        shapes = [(after, before + 1) for before, after in pairwise(self.sizes)]
        ends = np.cumsum([0, *(rows * columns for rows, columns in shapes)]).tolist()
        return [(slice(*part), shape) for part, shape in zip(pairwise(ends), shapes, strict=True)]

    @property
    def count(self) -> int:
        """How many weights there are, biases included."""
        return int(self.blocks[-1][0].stop)

    @cached_property
    def penalised(self) -> Array:
        """Like θ: true for every weight but the biases."""
        return np.concatenate([np.arange(r * c) % c > 0 for _, (r, c) in self.blocks])

    def matrices(self, theta: Array) -> list[Array]:
        """θ -> Θ⁽¹⁾ … Θ⁽ᴸ⁻¹⁾, as views of it. θ may be a stack of many."""
        stack = theta.shape[:-1]
        return [theta[..., part].reshape(stack + shape) for part, shape in self.blocks]

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        return forward(self.matrices(theta), X, self.activation)

    def cost(self, theta: Array, X: Array, Y: Array, lam: float = 0.0) -> Array:
        """J = (1/m)[ΣΣ loss + λ·penalty], at one θ or at each of a stack. Y is (outputs, m)."""
        losses = self.output.loss(self.forward(theta, X)[1], Y).sum(axis=(-2, -1))
        return np.asarray((losses + lam * self.penalty.size(theta * self.penalised)) / Y.shape[1])

    def cost_and_gradient(
        self, theta: Array, X: Array, Y: Array, lam: float = 0.0
    ) -> tuple[float, Array]:
        """Δ⁽ˡ⁾ = Σ δ⁽ˡ⁺¹⁾a⁽ˡ⁾ᵀ over the examples; D = Δ/m + (λ/m)Θ off the bias column, for L2."""
        m, Thetas = Y.shape[1], self.matrices(theta)
        layers, z = forward(Thetas, X, self.activation)
        deltas = backward(Thetas, layers, self.output.delta(self.output.h(z), Y), self.activation)
        Deltas = [delta.dot(a.T) for delta, a in zip(deltas, layers, strict=True)]
        cost, gradient = float(self.output.loss(z, Y).sum()), np.concatenate(Deltas, axis=None)
        if lam:
            weights = theta * self.penalised
            cost += lam * float(self.penalty.size(weights))
            gradient += lam * self.penalty.slope(weights)
        return cost / m, gradient / m


def random_start(network: Architecture, seed: int, run: int = 0) -> Array:
    """Small random weights, of deviation 1/√(units feeding in), so that no two units are alike.

    Each layer has its own stream of numbers: resizing one leaves the start of far layers as it was.
    """
    Thetas = [
        np.random.default_rng([seed, 3, layer, run]).normal(
            0, (columns - 1) ** -0.5, (rows, columns)
        )
        for layer, (_, (rows, columns)) in enumerate(network.blocks)
    ]
    return np.concatenate(Thetas, axis=None)
