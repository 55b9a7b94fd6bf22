"""Bumps too narrow for a 3D mesh, which would slip between its lines."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.scene import Axis
from mlviz.words import later

WIDENED = later("Bumps narrower than the mesh have their true height, but are drawn too wide.")


def with_peaks(mesh: Array, x: Axis, y: Axis, places: Array, heights: Array, level: float) -> Array:
    """Return the mesh, (rows, columns), with the vertex nearest each place moved to its height.

    Of the heights that meet at a vertex, the furthest from `level` wins.
    """
    row = _nearest_line(places[:, 1], y, mesh.shape[0])
    column = _nearest_line(places[:, 0], x, mesh.shape[1])
    further = np.flatnonzero(abs(heights - level) > abs(mesh[row, column] - level))
    rising = further[np.argsort(abs(heights[further] - level))]
    raised = mesh.copy()
    raised[row[rising], column[rising]] = heights[rising]
    return raised


def _nearest_line(values: Array, axis: Axis, lines: int) -> Array:
    shares = (values - axis.range[0]) / np.ptp(axis.range)
    return np.asarray(np.round(shares * (lines - 1)).astype(int).clip(0, lines - 1))
