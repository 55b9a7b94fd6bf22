"""The map coloured by where each start ends, with borders finer than the grid of starts."""

from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.basins import LOST, MOVING, Basins
from mlviz.player.marks import CLASS_COLORS, Boxes, Color, Field, Line, Mark
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.words import say

LETTERS = "ABCDEF"  # the names of the minima
PIXELS = 180
BLUR = 0.75  # in cells
MOST_EXTRA = 5000  # further starts, in the cells along the borders
SPOTS_X = np.array([[-0.4], [-0.2], [0.2], [0.4]])  # where those are, from the middle of a cell
SPOTS_Y = np.array([[0.2], [-0.4], [0.4], [-0.2]])


def region_marks(contours: ContourMap, basins: Basins, side: int, refine: bool) -> list[Mark]:
    """Colour the map, which has side × side cells with a start in the middle of each."""
    fates = basins.fates.reshape(side, side)
    kinds = np.unique(fates)
    shares = (fates == kinds[:, None, None]).astype(np.float32)  # of each cell, for each fate
    if refine:
        _refine_borders(shares, contours, basins, kinds)
    shares = _smoothed(shares)
    winners, top, second = _top_two(shares, kinds)

    tint = Field(winners, *contours.window, smooth=False, opacity=0.33, hover=None)
    marks: list[Mark] = [replace(tint, grid=np.maximum(winners, -1), scale="regions")]
    borders = []
    for kind, share in zip(kinds.tolist(), shares, strict=True):
        won = winners == kind
        if not won.any():
            continue
        color, label = _legend(contours, kind)
        marks.append(Boxes([], [], [], [], color=color, opacity=0.5, label=label))
        if kind in (LOST, MOVING):
            marks.append(replace(tint, grid=won.astype(np.float32), scale="heat", color=color))
        lead = share - np.where(won, second, top)
        borders.append(level_lines(lead, *contours.window, 0))
    x, y = np.concatenate(borders[1:] or borders, axis=1)  # each border has two sides
    return [*marks, Line(x, y, color="muted", width=2, hover=None)]


def _legend(contours: ContourMap, fate: int) -> tuple[Color, str]:
    if fate == LOST:
        return "alert", say("leaves the map")
    if fate == MOVING:
        return "faint", say("not at a marked minimum")
    if contours.J.endless:
        return CLASS_COLORS[0], say("ends far out")
    return CLASS_COLORS[fate], say("to {minimum}", minimum=LETTERS[fate])


def _refine_borders(shares: Array, contours: ContourMap, basins: Basins, kinds: Array) -> None:
    """Run more starts in each cell whose neighbour has another fate, and correct its shares."""
    side = shares.shape[-1]
    fates = basins.fates.reshape(side, side)
    walled = np.pad(fates, 1, mode="edge")
    neighbours = np.array(
        [walled[:-2, 1:-1], walled[2:, 1:-1], walled[1:-1, :-2], walled[1:-1, 2:]]
    )
    rows, columns = np.nonzero((neighbours != fates).any(axis=0))
    if not 0 < len(SPOTS_X) * len(rows) <= MOST_EXTRA:
        return
    (left, right), (bottom, top) = contours.window
    x = left + (columns + 0.5 + SPOTS_X) * (right - left) / side
    y = bottom + (rows + 0.5 + SPOTS_Y) * (top - bottom) / side
    extra = basins.fates_from(contours.J.on_the_map(x, y)).reshape(x.shape)
    in_each_cell = np.vstack([extra, fates[rows, columns]])
    shares[:, rows, columns] = (in_each_cell == kinds[:, None, None]).mean(axis=1)


def _smoothed(shares: Array) -> Array:
    """Blur each (side, side) grid into one of PIXELS × PIXELS."""
    side = shares.shape[-1]
    pixels = np.linspace(-0.5, side - 0.5, PIXELS)
    weights = np.exp(-0.5 * ((pixels[:, None] - np.arange(side)) / BLUR) ** 2)
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.asarray(weights @ shares @ weights.T)


def _top_two(shares: Array, kinds: Array) -> tuple[Array, Array, Array]:
    """Return the fate with the largest share at each pixel, that share, and the second largest."""
    winners = np.full(shares[0].shape, kinds[0])
    top = shares[0]
    second = np.zeros_like(top)
    for kind, share in zip(kinds[1:], shares[1:], strict=True):
        winners[share > top] = kind
        second = np.maximum(second, np.minimum(top, share))
        top = np.maximum(top, share)
    return winners, top, second
