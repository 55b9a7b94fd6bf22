"""The settings of the perceptron page."""

from mlviz.scenes.fitting.starts import start_setting
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, integer

MOST_UPDATES = 200_000


class Settings(PageSettings):
    algorithm: str = choice(
        "pla",
        "Algorithm",
        {"pla": "PLA", "pocket": "Pocket"},
        help="The pocket runs PLA, and answers with the best w that it has seen.",
    )
    order: str = choice(
        "cyclic",
        "Next mistake",
        {"cyclic": "Cyclic", "random": "Random"},
        help="The next one round the rows, or any one at random.",
    )
    steps: int = integer(
        200,
        "Most updates",
        1,
        MOST_UPDATES,
        by_ratio(1, 10_000),
        help="PLA halts sooner if it can.",
    )
    start: tuple[float, ...] = start_setting("w")
