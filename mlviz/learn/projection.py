"""The direction in which examples spread most, by power iteration."""

import numpy as np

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
