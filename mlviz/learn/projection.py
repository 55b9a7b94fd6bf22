"""The directions in which examples spread most, along which many features are drawn."""

import numpy as np

from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array

POWER_STEPS = 30


def widest_direction(X: Array) -> Array:
    """Return the unit vector along which the centred rows of X have the most variance.

    Multiplying by XᵀX again and again turns any start towards its first eigenvector.
    """
    direction = np.linspace(1, 2, X.shape[1])
    for _ in range(POWER_STEPS):
        direction = X.T @ (X @ direction)
        direction /= np.linalg.norm(direction) or 1
    return direction


def score_plane(X: Array, scores: Array, is_training: Array) -> tuple[Array, Array]:
    """Place examples by the first two principal components of their class scores, (m, K).

    Each component has deviation 1. Two classes give only one, so the first features join in,
    faintly, to give the other. Also return the way back: the least-squares fit of (1, x) to
    (1, place), over the training set.
    """
    leads = scores - scores.mean(axis=1, keepdims=True)
    faint = 1e-4 * fit_scaler(X[:, :20])(X[:, :20])
    columns = np.column_stack([leads / (leads.std() or 1), faint])
    columns -= columns[is_training].mean(axis=0)
    _, eigenvectors = np.linalg.eigh(columns.T @ columns)
    components = eigenvectors[:, [-1, -2]]
    leaning = np.arange(len(components)) @ components  # a sign is free, and this one is steady
    places = columns @ np.where(leaning < 0, -components, components)
    deviations = places.std(axis=0)
    places /= np.where(deviations > 0, deviations, 1)
    lift = np.linalg.lstsq(with_bias(places[is_training]), with_bias(X[is_training]))[0]
    return places, lift
