"""Where a linear model's training starts."""

from collections.abc import Sequence

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.words import say_count


def start_of(given: Sequence[float], width: int) -> Array:
    """Return the first θ, in the data's own units: all 0 unless it is given in full."""
    if given and len(given) != width:
        message = say_count(
            "start has {n:,} number, and this model needs {width:,}: the bias, "
            "then one weight for each feature or term. Leave it empty to start at 0.",
            "start has {n:,} numbers, and this model needs {width:,}: the bias, "
            "then one weight for each feature or term. Leave it empty to start at 0.",
            len(given),
            width=width,
        )
        raise SettingError("start", message)
    return np.array(given or np.zeros(width), dtype=float)
