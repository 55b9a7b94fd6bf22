"""The settings of the boosting page, and the model that they name."""

from mlviz.models.boosting import AdaBoost
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, integer
from mlviz.settings.topic import Tuning


class Settings(PageSettings):
    """The settings of the boosting page."""

    rounds: int = integer(
        20,
        "Rounds",
        1,
        5000,
        by_ratio(1, 1000),
        help="The hyperparameter that says how many stumps are trained, one after another.",
    )


def model_of(s: Settings) -> AdaBoost:
    """Return the model that the settings name."""
    return AdaBoost(s.rounds)


TUNING = Tuning[Settings](lambda s, data: model_of(s), ("rounds",))
