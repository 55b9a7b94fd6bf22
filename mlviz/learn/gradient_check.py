"""Checking a gradient against the cost itself."""

from collections.abc import Callable

import numpy as np

from mlviz.learn.run import Array


def numerical_gradient(cost: Callable[[Array], Array], theta: Array, epsilon: float) -> Array:
    """Estimate each ∂J/∂θⱼ as (J(θ + εeⱼ) − J(θ − εeⱼ))/2ε. `cost` takes many θ at once."""
    nudges = epsilon * np.eye(len(theta))  # row j is εeⱼ
    above = cost(theta + nudges)
    below = cost(theta - nudges)
    return np.asarray((above - below) / (2 * epsilon))


def relative_error(analytic: Array, numerical: Array) -> Array:
    """Compute ‖a − n‖/(‖a‖ + ‖n‖) along the last axis, or 0 if both gradients are 0."""
    difference = np.linalg.norm(analytic - numerical, axis=-1)
    size = np.linalg.norm(analytic, axis=-1) + np.linalg.norm(numerical, axis=-1)
    return np.asarray(difference / np.where(size > 0, size, 1))
