"""Fewer shades in a moving field: the rest hardly show, and they double the scene's size."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.encoding import LEVELS


def coarsen(values: Array, low: float, high: float, every: int) -> Array:
    """Round to one in `every` of the levels that a Field is sent at, keeping the middle exact."""
    middle, shade = (low + high) / 2, (high - low) * every / LEVELS
    return np.asarray(middle + np.round((values - middle) / shade) * shade)
