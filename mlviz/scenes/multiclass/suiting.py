"""What the page chooses to suit the data."""

from math import isqrt

from mlviz.data.dataset import Dataset
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.multiclass.settings import Settings
from mlviz.settings.topic import Suiting

TINY_SPREAD = 0.05  # under a penalty, features that vary less than this would count for nothing
SMALLEST_SIDE = 8  # of a picture that opens as an image without being asked


def _scale(s: Settings, data: Dataset) -> Changes:
    """Standardise tiny features, and for a perceptron any that are not near 1 in size."""
    X = data.train.X
    is_tiny = bool(X.std(axis=0).max() < TINY_SPREAD)
    return {"scale": is_tiny or (s.base == "perceptron" and raw_units(X))}


def _axes(s: Settings, data: Dataset) -> Changes:
    """Project more than two features, unless they are shown as images."""
    if data.n > 2 and s.images == "none":
        return {"axes": "along"}
    return {}


def _images(s: Settings, data: Dataset) -> Changes:
    """Open on images if the features could be the pixels of a square picture."""
    side = isqrt(data.n)
    if side**2 == data.n and side >= SMALLEST_SIDE:
        return {"images": "rows"}
    return {}


SUITINGS = [
    Suiting(("scale",), _scale),
    Suiting(("images", "probe"), _images, is_display=True),
    Suiting(("axes", "probe"), _axes, is_display=True),
]
