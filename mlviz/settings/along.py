"""The setting that chooses how examples with more than two features are drawn."""

from typing import Any

from mlviz.settings.controls import choice


def axes_setting() -> Any:
    """Declare the setting `axes`."""
    return choice(
        "along",
        "View of many features",
        {"along": "Along w", "features": "First two features"},
        help="Along the weight vector w, each example stands at its own score, so it is on the "
        "side of the decision boundary that the model gives it.",
    )
