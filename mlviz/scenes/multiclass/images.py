"""Each class's weights as an image, for data whose features are the pixels of a square picture."""

from math import ceil, isqrt, sqrt

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Field, Mark, Text
from mlviz.player.scene import Axis, Changes, Panel
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words import say

SMALLEST_SIDE = 8  # of a picture that opens as an image without being asked
CELL_HEIGHT = 1.25  # of an image with its name, in widths


def suited_images(s: Settings, data: Dataset) -> Changes:
    """Open on images if the features could be the pixels of a square picture."""
    side = isqrt(data.n)
    if side**2 == data.n and side >= SMALLEST_SIDE:
        return {"images": "rows"}
    return {}


def as_images(weights: Array, order: str) -> Array:
    """Fold (..., side²) into (..., side, side), with the lowest row first as a Field wants it."""
    n = weights.shape[-1]
    side = isqrt(n)
    if side**2 != n:
        raise SettingError("images", say("{n:,} features do not make a square image.", n=n))
    images = weights.reshape(*weights.shape[:-1], side, side)
    if order == "columns":
        images = images.swapaxes(-1, -2)
    return images[..., ::-1, :]


def images_panel(weights: Array, names: list[str], order: str, note: str) -> Panel:
    """Draw `weights`, (frames, classes, n) with no bias. Each class has a scale of its own."""
    images = as_images(weights, order)
    columns = ceil(sqrt(1.3 * len(names)))
    rows = ceil(len(names) / columns)
    marks: list[Mark] = []
    for k, name in enumerate(names):
        row, column = divmod(k, columns)
        bottom = -(row + 1) * CELL_HEIGHT
        largest = float(np.abs(images[-1, k]).max()) or 1.0
        marks += [
            Field(
                Each(images[:, k]),
                (column + 0.05, column + 0.95),
                (bottom + 0.05, bottom + 0.95),
                low=-largest,
                high=largest,
                smooth=False,
                tile=True,
                hover=say("weight for {name}", name=name),
            ),
            Text(column + 0.5, bottom + 0.95, name, dy=0.7, bold=True, room=0.95, hover=None),
        ]
    return Panel(
        say("Each class's weights"),
        marks,
        Axis("", (0, columns)),
        Axis("", (-rows * CELL_HEIGHT, 0)),
        axes=False,
        equal=True,
        note=note,
    )
