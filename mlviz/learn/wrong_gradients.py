"""WRONG gradients of a network's cost, planted for a gradient check to find.

Nothing trains with these. Each takes the arguments of `Architecture.cost_and_gradient`.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlviz.learn.network import Architecture
from mlviz.learn.run import Array


def missing_m(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """D = Δ + (λ/m)Θ: the sum over the examples is not divided by m."""
    m = Y.shape[1]
    Delta = m * network.cost_and_gradient(theta, X, Y)[1]
    return np.asarray(Delta + lam / m * theta * network.penalised)


def penalised_bias(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """D = Δ/m + (λ/m)Θ in every column, the bias column too."""
    return np.asarray(network.cost_and_gradient(theta, X, Y)[1] + lam / Y.shape[1] * theta)


def missing_slope(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """δ⁽ˡ⁾ = Θ⁽ˡ⁾ᵀδ⁽ˡ⁺¹⁾, with no factor g′(z⁽ˡ⁾)."""
    careless = replace(network, activation=network.activation._replace(slope=np.ones_like))
    return careless.cost_and_gradient(theta, X, Y, lam)[1]


def whole_lambda(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """D = Δ/m + λΘ off the bias column: the penalty is not divided by m."""
    return np.asarray(network.cost_and_gradient(theta, X, Y)[1] + lam * theta * network.penalised)


WRONG_GRADIENTS: dict[str, Callable[[Architecture, Array, Array, Array, float], Array]] = {
    "missing-m": missing_m,
    "penalised-bias": penalised_bias,
    "missing-slope": missing_slope,
    "whole-lambda": whole_lambda,
}
