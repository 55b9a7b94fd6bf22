"""Where the descent of a linear model starts, and a rate that it can choose by itself."""

from typing import Any, Unpack

from mlviz.data.limits import MOST_COLUMNS
from mlviz.settings.controls import Extras, by_ratio, number, numbers


def start_setting(letter: str = "θ") -> Any:
    """Declare the setting `start`."""
    return numbers(
        (),
        f"Initial {letter}₀, {letter}₁, …",
        -1e30,
        1e30,
        MOST_COLUMNS + 1,
        help="The parameters at step 0, in the data's own units. Empty means all 0.",
        example="1, −0.5",
        placed=True,
    )


def automatic_rate(**extras: Unpack[Extras]) -> Any:
    """Declare a learning rate that is chosen to suit the cost function unless it is set."""
    extras["help"] = (
        "Auto is half the largest rate at which gradient descent converges. "
        "Adam takes a tenth of that first step."
    )
    extras["special"] = {0: "Auto"}
    return number(0, "Learning rate α", 0, 1e6, [0, *by_ratio(1e-3, 10)], **extras)
