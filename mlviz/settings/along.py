"""The setting that chooses how rows with more than two features are drawn."""

from typing import Any

from mlviz.settings.controls import choice


def axes_setting() -> Any:
    """The setting `axes`."""
    return choice(
        "along",
        "View of many features",
        {"along": "Along w", "features": "First two features"},
        help="Along w, each row stands at its own score, so it is on the side that it is given.",
    )
