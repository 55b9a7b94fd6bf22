"""Telling the zeros of a least-squares fit from the tiny numbers that rounding leaves of them."""

import numpy as np
from numpy.typing import ArrayLike

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.terms import Terms

ROUNDING = 1e-12  # of the size of y


def tidy_thetas(thetas: Array, X: Array, y: Array) -> Array:
    """Return θ over the columns of X, with 0 for a θⱼ that differs from 0 only by rounding."""
    effects = np.abs(thetas) * np.abs(X).max(axis=0)
    return np.where(effects < ROUNDING * np.abs(y).max(), 0.0, thetas)


def tidy_gradients(gradients: Array, X: Array, y: Array) -> Array:
    """Return ∇J, with 0 for a derivative that differs from 0 only by rounding."""
    rounding = ROUNDING * np.abs(y).max() * np.abs(X).max(axis=0)
    return np.where(np.abs(gradients) < rounding, 0.0, gradients)


def tidy_costs(costs: ArrayLike, y: Array) -> Array:
    """Return squared errors, with 0 for one that only rounding has left."""
    residual = max(ROUNDING * np.abs(y).max(), 1e-8 * np.ptp(y))
    return np.where(np.asarray(costs) < residual**2, 0.0, costs)


def tidy_own_thetas(thetas: Array, terms: Terms, train: Dataset) -> Array:
    """Do as `tidy_thetas` does, for θ in the data's own units."""
    largest = terms.raw(np.abs(train.X).max(axis=0, keepdims=True))
    return tidy_thetas(thetas, largest, train.y)
