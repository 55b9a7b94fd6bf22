"""Which part of a typed surface to show, and where on it to start."""

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn import autodiff
from mlviz.learn.autodiff import Function
from mlviz.learn.minima import NEAR, grid, heights
from mlviz.learn.run import Array
from mlviz.words import say

USUAL_START = np.array([-0.7, 0.45])  # from the middle, in half-widths: on no line of symmetry


def window_for(J: Function, minima: Array, lower: Array | None) -> tuple[Array, Array]:
    """The middle and half-widths of a map that holds the minima and 0.

    While most of it is a level plain, or undefined, it closes in on the lowest place.
    """
    if not len(minima) and lower is not None:
        edge = np.abs(lower).max() < NEAR or not np.isfinite(heights(J, grid(0 * lower, 2))).any()
        minima = lower[None] * edge
    places = np.vstack([minima, [0, 0]])
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    reach = max(0.75 * np.ptp(places, axis=0).max(), 2.0)
    for _ in range(12):
        z = heights(J, grid(middle, reach, 15))
        defined, least = z[z < np.inf], heights(J, minima[:1].T)[0]
        if defined.size > z.size / 5:
            plain = defined.max() - np.median(defined) < 1e-3 * (defined.max() - least)
            if not plain or lower is not None:
                break
        middle, reach = (middle + 3 * minima[0]) / 4, reach / 2
    places = grid(middle, reach, 15)
    inside = places[:, heights(J, places) < np.inf]
    if inside.size > 20:
        middle = (inside.min(axis=1) + inside.max(axis=1)) / 2
        reach = min(reach, 0.7 * np.ptp(inside, axis=1).max())
    return middle, np.full(2, reach)


def start_in(J: Function, minima: Array, middle: Array, reach: Array) -> Array:
    """The round place nearest the usual start at which J has a slope and no minimum is close."""
    digits = 1 - int(np.floor(np.log10(reach.min())))
    places = np.round(grid(middle, 0.9 * reach, 20).reshape(2, -1), digits)
    cost, slope = autodiff.gradient(J, places)
    steepness = np.hypot(*slope)
    usable = np.isfinite(cost + steepness**2)
    if not usable.any():
        message = say("The formula or its slope is undefined, or too large, nearly everywhere.")
        raise SettingError("formula", message)
    sloping = usable & (steepness >= 0.01 * np.median(steepness[usable])) & (steepness > 0)
    away = np.hypot(*((places.T - middle) / reach - USUAL_START).T)
    close = (np.hypot(*(places[:, None] - minima.T[..., None])) < 0.55 * reach.min()).any(axis=0)
    return np.asarray(places[:, np.lexsort((away, close, ~sloping, ~usable))[0]])
