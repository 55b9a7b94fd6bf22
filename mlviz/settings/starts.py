"""The `start` setting of a linear model."""

from typing import Any

from mlviz.data.limits import MOST_COLUMNS
from mlviz.settings.controls import numbers


def start_setting(letter: str = "θ") -> Any:
    label, help = f"Start {letter}₀, {letter}₁, …", "In the data's own units. Empty means all 0."
    return numbers((), label, -1e30, 1e30, MOST_COLUMNS + 1, help=help, placed=True)
