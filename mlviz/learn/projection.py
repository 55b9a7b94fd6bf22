"""The directions in which examples spread most, along which many features are drawn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array

POWER_STEPS = 30
FAINT_FEATURES = 20


def widest_direction(X: Array) -> Array:
    """Return the unit vector along which the centred rows of X have the most variance.

    Multiplying by XᵀX again and again turns any start towards its first eigenvector.
    """
    direction = np.linspace(1, 2, X.shape[1])
    for _ in range(POWER_STEPS):
        direction = X.T @ (X @ direction)
        direction /= np.linalg.norm(direction) or 1
    return direction


@dataclass(frozen=True)
class ScorePlane:
    """The first two principal components of the class scores, each with deviation 1.

    A linear classifier's scores hardly change off this plane, so its regions can be drawn there.
    Two classes give only one component, so the first features join in, faintly, to give the other.
    """

    place: Callable[[Array], Array]  # from examples, (m, n), to their places, (m, 2)
    lift: Array  # the way back: the least-squares fit of (1, x) to (1, place)


def score_plane(X: Array, weights: Array, is_training: Array) -> ScorePlane:
    """Fit the plane to the examples X, and the weights of each class's score, (K, n + 1)."""
    lead_weights = weights - weights.mean(axis=0)  # of how far each score is above their mean
    lead_size = (with_bias(X) @ lead_weights.T).std() or 1
    scaler = fit_scaler(X[:, :FAINT_FEATURES])

    def columns_of(examples: Array) -> Array:
        leads = with_bias(examples) @ lead_weights.T / lead_size
        faint = 1e-4 * scaler(examples[:, :FAINT_FEATURES])
        return np.column_stack([leads, faint])

    columns = columns_of(X)
    mean = columns[is_training].mean(axis=0)
    centred = columns - mean
    _, eigenvectors = np.linalg.eigh(centred.T @ centred)
    components = eigenvectors[:, [-1, -2]]
    leaning = np.arange(len(components)) @ components  # a sign is free, and this one is steady
    components = np.where(leaning < 0, -components, components)
    deviations = (centred @ components).std(axis=0)
    components /= np.where(deviations > 0, deviations, 1)

    def place(examples: Array) -> Array:
        return np.asarray((columns_of(examples) - mean) @ components)

    training_places = centred[is_training] @ components
    lift = np.linalg.lstsq(with_bias(training_places), with_bias(X[is_training]))[0]
    return ScorePlane(place, lift)
