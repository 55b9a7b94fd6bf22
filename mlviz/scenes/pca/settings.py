"""The settings of the PCA page, and the model that they name."""

from mlviz.data.dataset import Dataset
from mlviz.data.limits import MOST_COLUMNS
from mlviz.models import training
from mlviz.models.pca import PCA, Lines
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import choice, evenly, integer, number
from mlviz.settings.topic import Suiting, Tuning
from mlviz.words import say

HANDWRITTEN = ("digits", "three-or-eight")


class Settings(PageSettings):
    k: int = integer(
        2,
        "Components k",
        1,
        MOST_COLUMNS,
        range(1, 65),
        help="How many principal components are kept. If there are fewer, all are kept.",
    )
    angle: float = number(
        0,
        "Angle of the line",
        0,
        180,
        evenly(0, 180, 1),
        help="In degrees, anticlockwise from the horizontal.",
    )
    images: str = choice(
        "none",
        "Examples as images",
        {"none": "No", "rows": "Row by row", "columns": "Column by column"},
        help="For features that are the pixels of a square picture: the order that they come in. "
        "Octave and MATLAB store pictures column by column.",
    )


def model_of(s: Settings) -> PCA:
    """Return the model that the settings name."""
    return PCA(s.k, s.scale)


def _best_angle(s: Settings, data: Dataset) -> Changes:
    if data.n < 2:
        return {}
    lines = Lines(training.fit(model_of(s), data.train))
    return {"angle": round(lines.best_angle, 1)}


def _handwriting_as_images(s: Settings, data: Dataset) -> Changes:
    is_whole_image = s.dataset in HANDWRITTEN and s.features == "all"
    return {"images": "rows" if is_whole_image else "none"}


def _caveat(s: Settings) -> str:
    return say("J never rises with k, even on new examples. Choose k by the variance it keeps.")


BEST_ANGLE = Suiting(("angle",), _best_angle, is_display=True)
IMAGES = Suiting(("images",), _handwriting_as_images, is_display=True)
TUNING = Tuning[Settings](
    lambda s, data: model_of(s),
    ("k",),
    ignores=("angle", "images"),
    largest={"k": lambda train: min(train.n, train.m)},
    metrics=("loss",),
    caveat=_caveat,
)
