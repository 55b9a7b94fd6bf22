"""Features that are the pixels of a square picture."""

from math import isqrt

from mlviz.errors import SettingError
from mlviz.learn.run import Array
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
