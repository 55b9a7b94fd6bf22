"""The `start` setting of a linear model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.limits import MOST_COLUMNS
from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.settings.controls import numbers
from mlviz.words.numbers import count


def start_setting(letter: str = "θ") -> Any:
    label, help = f"Start {letter}₀, {letter}₁, …", "In the data's own units. Empty means all 0."
    return numbers((), label, -1e30, 1e30, MOST_COLUMNS + 1, help=help, placed=True)


def start_of(given: Sequence[float], width: int) -> Array:
    """The first θ, in the data's own units: all 0 unless it is given in full."""
    if given and len(given) != width:
        raise SettingError(
            "start",
            f"start has {count(len(given), 'number')}, and this model needs {width:,}: the bias, "
            "then one weight for each feature or term. Leave it empty to start at 0.",
        )
    return np.array(given or np.zeros(width), dtype=float)
