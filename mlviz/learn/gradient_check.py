"""Checking a gradient against the cost itself."""

from collections.abc import Callable

import numpy as np

from mlviz.learn.run import Array


def numerical_gradient(cost: Callable[[Array], Array], theta: Array, epsilon: float) -> Array:
    """(J(θ + εe) − J(θ − εe))/2ε for each unit vector e. `cost` takes a stack of θ at once."""
    nudges = epsilon * np.eye(len(theta))
    above, below = cost(np.array([theta + nudges, theta - nudges]))
    return np.asarray((above - below) / (2 * epsilon))


def relative_error(analytic: Array, numerical: Array) -> Array:
    """‖a − n‖/(‖a‖ + ‖n‖) along the last axis; 0 if both gradients are 0."""
    size = np.linalg.norm(analytic, axis=-1) + np.linalg.norm(numerical, axis=-1)
    return np.asarray(np.linalg.norm(analytic - numerical, axis=-1) / np.where(size > 0, size, 1))
