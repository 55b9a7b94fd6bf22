"""Features that are the pixels of a square picture."""

from math import isqrt
from typing import Any

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Field
from mlviz.words import say


def as_images(pixels: Array, order: str) -> Array:
    """Fold (..., side²) into (..., side, side), with the lowest row first as a Field wants it."""
    n = pixels.shape[-1]
    side = isqrt(n)
    if side**2 != n:
        raise SettingError("images", say("{n:,} features do not make a square image.", n=n))
    images = pixels.reshape(*pixels.shape[:-1], side, side)
    if order == "columns":
        images = images.swapaxes(-1, -2)
    return images[..., ::-1, :]


def tile(image: Array | Each, column: int, top: float, **look: Any) -> Field:
    """Draw an image in a grid whose columns are 1 wide, with its upper edge at `top`."""
    across = (column + 0.05, column + 0.95)
    return Field(image, across, (top - 0.9, top), smooth=False, tile=True, **look)


def weights_tile(images: Array, column: int, top: float, hover: str) -> Field:
    """Draw an image of weights for each frame, coloured by sign on the scale of the last."""
    largest = float(np.abs(images[-1]).max()) or 1.0
    return tile(Each(images), column, top, low=-largest, high=largest, hover=hover)
