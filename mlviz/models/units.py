"""Whether a table's features are in units that suit steps and weights of about 1."""

import numpy as np

from mlviz.learn.run import Array


def raw_units(X: Array) -> bool:
    """Whether a feature is spread far more or less widely than that, or lies far from 0."""
    spread = X.std(axis=0)
    varies = np.ptp(X, axis=0) > 0
    odd = (spread > 5) | (spread < 0.1) | (np.abs(X.mean(axis=0)) > 4 * spread)
    return bool((odd & varies).any())
