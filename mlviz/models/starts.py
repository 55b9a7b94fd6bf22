"""Where a linear model's training starts."""

from collections.abc import Sequence

import numpy as np

from mlviz import refusals
from mlviz.learn.run import Array


def start_of(given: Sequence[float], width: int) -> Array:
    """Return the first θ, in the data's own units: all 0 unless it is given in full."""
    if given and len(given) != width:
        raise refusals.wrong_start(len(given), width)
    return np.array(given or np.zeros(width), dtype=float)
