"""Every number in one step of a network on one example, as a hand calculation would give it.

Where terms cancel, floating point leaves a trace such as 1e-17. Here such a sum is exactly 0.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import Architecture, backward
from mlviz.learn.run import Array

ROUNDING = 1e-13  # a sum this small beside its terms is what rounding left of a zero


@dataclass(frozen=True)
class TracedStep:
    """Each list has an entry for each layer of weights."""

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

    @property
    def h(self) -> Array:
        """The network's outputs."""
        return self.a[-1][1:]


def trace_step(
    network: Architecture, theta: Array, x: Array, y: Array, alpha: float, lam: float
) -> TracedStep:
    """Propagate one example forwards and backwards, and take a step of gradient descent."""
    a, z = trace_forward(network, theta, x)
    deltas = _trace_backward(network, theta, a, y)
    Deltas = [np.outer(delta, entering) for delta, entering in zip(deltas, a[:-1], strict=True)]
    Delta = np.concatenate(Deltas, axis=None)
    gradient = _add(Delta, lam * theta * network.penalised)
    updated = _add(theta, -alpha * gradient)

    X = a[0][:, None]
    Y = y[:, None]
    cost = float(network.cost(theta, X, Y, lam))
    next_cost = float(network.cost(updated, X, Y, lam))
    _, next_z = network.forward(updated, X)
    next_h = network.output.h(next_z)[:, 0]
    return TracedStep(
        network, theta, a, z, deltas, Delta, gradient, updated, cost, next_h, next_cost
    )


def trace_forward(network: Architecture, theta: Array, x: Array) -> tuple[list[Array], list[Array]]:
    """Give each layer's a, with a₀ = 1 in front, and the z of each layer after the inputs."""
    Thetas = network.matrices(theta)
    functions = [network.activation.g] * (len(Thetas) - 1) + [network.output.h]
    a = [np.append(1.0, x)]
    z = []
    for Theta, g in zip(Thetas, functions, strict=True):
        largest_terms = np.abs(Theta * a[-1]).max(axis=1)
        z.append(without_rounding(Theta @ a[-1], largest_terms))
        values = activate(g, z[-1])
        saturated = np.abs(np.abs(values) - 1) < ROUNDING
        a.append(np.append(1.0, np.where(saturated, np.sign(values), values)))
    return a, z


def _trace_backward(network: Architecture, theta: Array, a: list[Array], y: Array) -> list[Array]:
    """Give each layer's δ. A second pass, in which nothing cancels, measures their terms."""
    Thetas = network.matrices(theta)
    h = a[-1][1:]
    last = np.where(_add(h, -y) == 0, 0.0, network.output.delta(h, y))
    deltas = backward(Thetas, a[:-1], last, network.activation)
    sizes = backward([np.abs(Theta) for Theta in Thetas], a[:-1], np.abs(last), network.activation)
    return [without_rounding(delta, size) for delta, size in zip(deltas, sizes, strict=True)]


def accumulate(steps: list[TracedStep]) -> Array:
    """Add up Δ over the examples: row k is the sum up to example k."""
    terms = np.array([step.Delta for step in steps])
    return without_rounding(terms.cumsum(axis=0), np.abs(terms).cumsum(axis=0))


def activate(g: Callable[[Array], Array], z: ArrayLike) -> Array:
    """Compute g(z) in full. The sigmoid that trains is quick, but has few true digits near 0."""
    z = np.asarray(z)
    if g is sigmoid:
        return np.asarray(np.exp(-np.logaddexp(0, -z)))
    return np.asarray(g(z))


def without_rounding(sums: Array, sizes: Array) -> Array:
    """Set to 0 each sum that is only rounding beside the size of its terms."""
    return np.where(np.abs(sums) < ROUNDING * sizes, 0.0, sums)


def _add(left: Array, right: Array) -> Array:
    return without_rounding(left + right, np.maximum(np.abs(left), np.abs(right)))
