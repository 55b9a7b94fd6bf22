"""The settings of the nearest-neighbors page, and the model that they name."""

from mlviz.data.dataset import Dataset
from mlviz.models.nearest_neighbours import UNEQUAL_SPREADS, NearestNeighbours, spread_ratio
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import integer, numbers
from mlviz.settings.topic import Suiting, Tuning

USUAL_KS = (*range(1, 16), 17, 21, 25, 31, 41, 51, 75, 101)


class Settings(PageSettings):
    """The settings of the nearest-neighbors page."""

    k: int = integer(
        5,
        "Neighbours k",
        1,
        1000,
        USUAL_KS,
        help="The hyperparameter that says how many of the nearest training examples vote.",
    )
    query: tuple[float, ...] = numbers(
        (),
        "Query",
        -1e50,
        1e50,
        2,
        help="The place in the picture whose neighbours are shown. Empty means the data's mean.",
        example="1, −0.5",
        placed=True,
    )


def model_of(s: Settings) -> NearestNeighbours:
    """Return the model that the settings name."""
    return NearestNeighbours(s.k, s.scale)


def _scale_unequal_units(s: Settings, data: Dataset) -> Changes:
    return {"scale": True} if spread_ratio(data.train) > UNEQUAL_SPREADS else {}


UNITS = Suiting[Settings](["scale"], _scale_unequal_units)
TUNING = Tuning[Settings](
    lambda s, data: model_of(s),
    ("k", "scale"),
    ignores=("query",),
    largest={"k": lambda train: train.m},
)
