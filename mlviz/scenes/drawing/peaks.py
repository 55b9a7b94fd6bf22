"""Bumps too narrow for a 3D mesh, which would slip between its lines."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.scene import Axis
from mlviz.words import later

WIDENED = later("Bumps narrower than the mesh have their true height, but are drawn too wide.")


def with_peaks(mesh: Array, x: Axis, y: Axis, places: Array, heights: Array, level: float) -> Array:
    """The mesh, (rows, columns), with the vertex nearest each place moved to its height.

    Of the heights that meet at a vertex, the furthest from `level` wins.
    """
    column, row = (
        np.round((at - axis.range[0]) / np.ptp(axis.range) * (count - 1))
        .astype(int)
        .clip(0, count - 1)
        for at, axis, count in zip(places.T, (x, y), mesh.shape[::-1], strict=True)
    )
    further = np.flatnonzero(abs(heights - level) > abs(mesh[row, column] - level))
    rising = further[np.argsort(abs(heights[further] - level))]
    raised = mesh.copy()
    raised[row[rising], column[rising]] = heights[rising]
    return raised
