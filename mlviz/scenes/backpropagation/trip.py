"""Every number of one step on one example, with no trace of rounding where terms cancel."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import Architecture, backward
from mlviz.learn.run import Array
from mlviz.scenes.backpropagation.settings import Settings
from mlviz.words.sums import ROUNDING


def tidy(sums: Array, sizes: Array) -> Array:
    """The sums, but 0 for any that is only rounding beside the size of its terms."""
    return np.where(np.abs(sums) < ROUNDING * sizes, 0.0, sums)


def added(left: Array, right: Array) -> Array:
    return tidy(left + right, np.maximum(np.abs(left), np.abs(right)))


def to_the_digit(g: Callable[[Array], Array], z: ArrayLike) -> Array:
    """g(z). The sigmoid that trains is quick, but has few true digits where it is nearly 0."""
    z = np.asarray(z)
    return np.asarray(np.exp(-np.logaddexp(0, -z)) if g is sigmoid else g(z))


@dataclass(frozen=True)
class Trip:
    """Lists have an entry for each layer of weights."""

    network: Architecture
    theta: Array
    a: list[Array]  # what enters the weights, with a₀ = 1; then one more entry, with h
    z: list[Array]
    deltas: list[Array]
    Delta: Array  # like θ, as are the next two
    gradient: Array
    updated: Array
    cost: float
    next_h: Array
    next_cost: float

    @staticmethod
    def of(s: Settings, network: Architecture, theta: Array, x: Array, y: Array) -> "Trip":
        Thetas, a, z = network.matrices(theta), [np.append(1.0, x)], list[Array]()
        for Theta in Thetas:
            z.append(tidy(Theta @ a[-1], np.abs(Theta * a[-1]).max(axis=1)))
            last_layer = len(z) == len(Thetas)
            g = to_the_digit(network.output.h if last_layer else network.activation.g, z[-1])
            a.append(np.append(1.0, np.where(np.abs(np.abs(g) - 1) < ROUNDING, np.sign(g), g)))
        last = network.output.delta(a[-1][1:], y) * (added(a[-1][1:], -y) != 0)
        sums = backward(Thetas, a[:-1], last, network.activation)
        sizes = backward([np.abs(T) for T in Thetas], a[:-1], np.abs(last), network.activation)
        deltas = [tidy(delta, size) for delta, size in zip(sums, sizes, strict=True)]
        Delta = np.concatenate([np.outer(*pair) for pair in zip(deltas, a, strict=False)], None)
        gradient = added(Delta, s.lam * theta * network.penalised)
        updated = added(theta, -s.alpha * gradient)
        X, Y = a[0][:, None], y[:, None]
        cost, next_cost = network.cost(np.array([theta, updated]), X, Y, s.lam).tolist()
        next_h = network.output.h(network.forward(updated, X)[1])[:, 0]
        return Trip(network, theta, a, z, deltas, Delta, gradient, updated, cost, next_h, next_cost)
