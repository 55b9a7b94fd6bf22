"""Where the descent of a linear model starts, and a rate that it can choose by itself."""

from typing import Any, Unpack

from mlviz.data.limits import MOST_COLUMNS
from mlviz.settings.controls import Extras, by_ratio, number, numbers


def start_setting(letter: str = "θ") -> Any:
    label, help = f"Start {letter}₀, {letter}₁, …", "In the data's own units. Empty means all 0."
    return numbers((), label, -1e30, 1e30, MOST_COLUMNS + 1, help=help, placed=True)


def automatic_rate(**extras: Unpack[Extras]) -> Any:
    extras["help"] = "0 picks 1/λmax, half the stable limit. Adam gets a tenth of that first step."
    return number(0, "Learning rate α (0: auto)", 0, 1e6, [0, *by_ratio(1e-3, 10)], **extras)
