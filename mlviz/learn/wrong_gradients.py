"""WRONG gradients of a network's cost, planted for a gradient check to find.

Nothing trains with these. Each takes the arguments of `Architecture.cost_and_gradient`.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlviz.learn.network import Architecture
from mlviz.learn.run import Array


def missing_m(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """Forget to divide the sum over the examples by m: D = Δ + (λ/m)Θ."""
    m = Y.shape[1]
    _, mean_Delta = network.cost_and_gradient(theta, X, Y)
    return np.asarray(m * mean_Delta + lam / m * theta * network.penalised)


def penalised_bias(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """Regularise the bias column too: D = Δ/m + (λ/m)Θ in every column."""
    m = Y.shape[1]
    _, mean_Delta = network.cost_and_gradient(theta, X, Y)
    return np.asarray(mean_Delta + lam / m * theta)


def missing_slope(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """Leave the factor g′(z⁽ˡ⁾) out of backpropagation: δ⁽ˡ⁾ = Θ⁽ˡ⁾ᵀδ⁽ˡ⁺¹⁾."""
    without_slope = network.activation._replace(slope=np.ones_like)
    _, gradient = replace(network, activation=without_slope).cost_and_gradient(theta, X, Y, lam)
    return gradient


def whole_lambda(network: Architecture, theta: Array, X: Array, Y: Array, lam: float) -> Array:
    """Forget to divide the regularisation term by m: D = Δ/m + λΘ."""
    _, mean_Delta = network.cost_and_gradient(theta, X, Y)
    return np.asarray(mean_Delta + lam * theta * network.penalised)


WRONG_GRADIENTS: dict[str, Callable[[Architecture, Array, Array, Array, float], Array]] = {
    "missing-m": missing_m,
    "penalised-bias": penalised_bias,
    "missing-slope": missing_slope,
    "whole-lambda": whole_lambda,
}
