"""The settings of repeated runs: how many, which one is shown, and what is counted."""

from typing import Any

from mlviz.settings.controls import by_ratio, choice, integer

MOST_REPEATS = 10_000


def repeats_setting(most_on_slider: int = 2000) -> Any:
    """The setting `repeats`."""
    stops, help = by_ratio(1, most_on_slider), "Runs on the same data, each with its own luck."
    return integer(1, "Repeats", 1, MOST_REPEATS, stops, help=help)


def run_setting() -> Any:
    """The setting `run`. Unlike the seed, it leaves the data and its split as they are."""
    help = "Which of the repeats is shown. It changes the run's luck, and not the data."
    return integer(0, "Run shown", 0, MOST_REPEATS - 1, range(21), help=help)


def measure_setting() -> Any:
    """The setting `measure`."""
    return choice(
        "auto",
        "Histogram of",
        {
            "auto": "Automatic",
            "steps": "Steps taken",
            "cost": "Final cost",
            "train_error": "Training error",
            "unseen_error": "Error on unseen rows",
        },
        help="Unseen rows are the test rows if there are any, or else the held-out rows.",
        when=lambda s: s.repeats > 1,
    )
