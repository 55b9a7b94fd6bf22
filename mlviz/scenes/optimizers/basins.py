"""The map coloured by where each start ends, with borders finer than the grid of starts."""

from collections.abc import Callable

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Boxes, Color, Field, Line, Mark
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.words import say

NAMES = "ABCDEF"
LOST, MOVING = -2, -1
PIXELS = 180
BLUR = 0.75  # in cells
MOST_EXTRA = 5000  # further starts, in the cells along the borders
SPOTS = np.array(
    [[-0.4, -0.2, 0.2, 0.4], [0.2, -0.4, 0.4, -0.2]]
)  # within a cell, round its middle
OPACITY = 0.33


def marks(
    chart: ContourMap, fates: Array, fates_of: Callable[[Array, Array], Array] | None
) -> list[Mark]:
    """`fates` has a start in the middle of each cell, and `fates_of(x, y)` runs further ones."""
    kinds = np.unique(fates)
    shares = _shares(chart, fates, kinds, fates_of)
    cells = np.linspace(-0.5, len(fates) - 0.5, PIXELS)
    blur = np.exp(-0.5 * ((cells[:, None] - np.arange(len(fates))) / BLUR) ** 2)
    blur = (blur / blur.sum(axis=1, keepdims=True)).astype(np.float32)
    fine = blur @ shares @ blur.T
    winners, top, second = np.full((PIXELS, PIXELS), kinds[0]), fine[0], 0 * fine[0]
    for kind, share in zip(kinds[1:], fine[1:], strict=True):
        winners[share > top] = kind
        top, second = np.maximum(top, share), np.maximum(second, np.minimum(top, share))
    window = chart.x.range, chart.y.range
    look = {"smooth": False, "opacity": OPACITY, "hover": None}
    drawn: list[Mark] = [Field(np.maximum(winners, -1), *window, scale="regions", **look)]  # type: ignore[arg-type]
    borders = []
    for kind, share in zip(kinds.tolist(), fine, strict=True):
        if not (won := winners == kind).any():
            continue
        color, label = _legend(chart, kind)
        drawn.append(Boxes([], [], [], [], color=color, opacity=0.5, label=label))
        if kind < 0:
            drawn.append(Field(won.astype(np.float32), *window, scale="heat", color=color, **look))  # type: ignore[arg-type]
        borders.append(level_lines(share - np.where(won, second, top), *window, 0))
    x, y = np.concatenate(borders[1:] or borders, axis=1)  # each border has two sides
    return [*drawn, Line(x, y, color="muted", width=2, hover=None)]


def _legend(chart: ContourMap, kind: int) -> tuple[Color, str]:
    if kind == LOST:
        return "alert", say("leaves the map")
    if kind == MOVING:
        return "faint", say("not at a star")
    if chart.J.endless:
        return CLASS_COLORS[0], say("ends far out")
    return CLASS_COLORS[kind], say("to {minimum}", minimum=NAMES[kind])


def _shares(
    chart: ContourMap, fates: Array, kinds: Array, fates_of: Callable[[Array, Array], Array] | None
) -> Array:
    """How much of each cell has each fate: (kinds, side, side)."""
    shares = (fates == kinds[:, None, None]).astype(np.float32)
    walled, side = np.pad(fates, 1, mode="edge"), len(fates)
    beside = walled[:-2, 1:-1], walled[2:, 1:-1], walled[1:-1, :-2], walled[1:-1, 2:]
    rows, columns = np.nonzero((np.array(beside) != fates).any(axis=0))
    if fates_of and 0 < SPOTS.shape[1] * len(rows) <= MOST_EXTRA:
        x, y = (
            axis.range[0] + (index + 0.5 + spots[:, None]) * np.ptp(axis.range) / side
            for axis, index, spots in zip((chart.x, chart.y), (columns, rows), SPOTS, strict=True)
        )
        found = np.vstack([fates_of(x, y).reshape(x.shape), fates[rows, columns]])
        shares[:, rows, columns] = (found == kinds[:, None, None]).mean(axis=1)
    return np.asarray(shares)
