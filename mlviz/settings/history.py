"""The setting that holds a student's own steps."""

from typing import Any

from mlviz.settings.controls import text

MOST_CHARACTERS = 500_000


def history_setting() -> Any:
    help = "One θ a line, from step 0, as your code prints it. A CSV file with a header will do."
    return text("", "Your history", MOST_CHARACTERS, lines=True, help=help)
