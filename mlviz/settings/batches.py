"""The settings that choose batch, mini-batch or stochastic gradient descent."""

from collections.abc import Callable
from typing import Any

from mlviz.settings.controls import by_ratio, choice, integer


def batch_setting(when: Callable[[Any], bool] = lambda s: True) -> Any:
    """Declare the setting `batch`."""
    return choice(
        "all",
        "Gradient descent",
        {"all": "Batch", "mini": "Mini-batch", "single": "Stochastic"},
        help="Batch gradient descent uses every training example in each step, mini-batch uses a "
        "few, "
        "and stochastic gradient descent uses one. An epoch is one pass through them all.",
        when=when,
    )


def batch_size_setting(when: Callable[[Any], bool] = lambda s: True) -> Any:
    """Declare the setting `batch_size`."""
    stops = by_ratio(1, 100)
    return integer(
        8, "Mini-batch size", 1, 10_000, stops, when=lambda s: s.batch == "mini" and when(s)
    )


def examples_per_step(batch: str, batch_size: int) -> int:
    """Return how many examples each step looks at. 0 means all of them."""
    return {"all": 0, "mini": batch_size, "single": 1}[batch]
