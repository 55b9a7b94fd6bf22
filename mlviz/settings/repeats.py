"""The settings of repeated runs: how many, which one is shown, and what is counted."""

from typing import Any

from mlviz.settings.controls import by_ratio, choice, integer

MOST_REPEATS = 10_000


def repeats_setting(most_on_slider: int = 2000) -> Any:
    """Declare the setting `repeats`."""
    stops = by_ratio(1, most_on_slider)
    help = "How many runs are made on the same data, each with its own random choices."
    return integer(1, "Repeats", 1, MOST_REPEATS, stops, help=help)


def run_setting() -> Any:
    """Declare the setting `run`. Unlike the seed, it leaves the data and its split as they are."""
    help = "Which of the repeats is shown. It changes the run's random choices, and not the data."
    return integer(0, "Run shown", 0, MOST_REPEATS - 1, range(21), help=help)


def measure_setting() -> Any:
    """Declare the setting `measure`."""
    return choice(
        "auto",
        "Histogram of",
        {
            "auto": "Automatic",
            "steps": "Steps taken",
            "cost": "Final cost",
            "train_error": "Training error",
            "unseen_error": "Test or validation error",
        },
        help="The error is that on the test set if there is one, or else on the validation set.",
        when=lambda s: s.repeats > 1,
    )
