"""Whether a table's features are in units that suit steps and weights of about 1."""

import numpy as np

from mlviz.learn.run import Array


def raw_units(X: Array) -> bool:
    """Say whether some feature has a spread far from 1, or lies far from 0."""
    spread = X.std(axis=0)
    varies = np.ptp(X, axis=0) > 0
    odd = (spread > 5) | (spread < 0.1) | (np.abs(X.mean(axis=0)) > 4 * spread)
    return bool((odd & varies).any())


def decades_from_one(X: Array) -> float:
    """Return how many powers of ten the spread of a feature is from 1, at most."""
    spreads = X.std(axis=0)
    return float(np.abs(np.log10(spreads[spreads > 0])).max(initial=0))
