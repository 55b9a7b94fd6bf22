"""Each method alone on a small copy of the map, where many paths would hide each other."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Line, Mark, Points, Text
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.optimizers.contour_map import STYLES, ContourMap
from mlviz.scenes.optimizers.settings import SHORT_NAMES
from mlviz.words import say

ACROSS = 4
WIDTH, HEIGHT = 0.94, 0.76  # of a map, in its cell of 1 by 1; its name is above it


def thumbnails(contours: ContourMap, paths: Mapping[str, Line]) -> Panel:
    """Draw each method's path alone on a small map."""
    methods = list(paths)
    rows, lefts = np.divmod(np.arange(len(methods)), ACROSS)
    bottoms = -1.0 - rows
    every_cell = np.arange(len(methods))[:, None]

    def placed(x: object, y: object, cell: int | Array) -> tuple[Array, Array]:
        """Move places on the map into a cell, and hide those that are off the map."""
        u = _share_of(contours.x, x)
        v = _share_of(contours.y, y)
        on_the_map = (np.abs(u - 0.5) <= 0.501) & (np.abs(v - 0.5) <= 0.501)
        u = np.where(on_the_map, u, np.nan)
        return (lefts[cell] + WIDTH * u).ravel(), (bottoms[cell] + HEIGHT * v).ravel()

    levels = contours.levels(np.array([0.15, 0.5]))
    rings = level_lines(contours.grid[::2, ::2], *contours.window, *levels)
    boxes = np.array([lefts, bottoms, lefts + WIDTH, bottoms + HEIGHT])
    front = contours.front or methods[0]
    marks: list[Mark] = [
        Boxes(*boxes, color="faint", opacity=0.16, hover=None),
        Boxes(*boxes[:, methods.index(front)], color=STYLES[front].color, hollow=True, hover=None),
        Line(*placed(*rings, every_cell), color="faint", width=1, hover=None),
    ]
    for stars in contours.stars():
        places = placed(stars.x, stars.y, every_cell)
        marks.append(Points(*places, shape="star", color="muted", size=8, hover=None))
    for cell, (method, path) in enumerate(paths.items()):
        x, y = placed(path.x, path.y, cell)
        color, shape, _ = STYLES[method]
        left = lefts[cell]
        above = bottoms[cell] + (1 + HEIGHT) / 2
        marks += [
            replace(path, x=x, y=y, width=2.0, opacity=1.0, label="", dots=False, pinnable=False),
            Points(left + 0.06, above, color=color, shape=shape, size=11, hover=None),
            Text(left + 0.16, above, say(SHORT_NAMES[method]), align="left", room=0.84, hover=None),
        ]

    def choose(x: float, y: float, handle: int) -> Changes:
        cell = ACROSS * int(-y) + int(x)
        return {"optimizer": methods[cell]} if 0 <= cell < len(methods) else {}

    action = Action(say("Click one to bring it to the front."), choose, drag=False)
    x_axis = Axis("", (-0.03, ACROSS))
    y_axis = Axis("", (float(bottoms.min()) - 0.03, 0))
    return Panel(say("Each method alone"), marks, x_axis, y_axis, axes=False, action=action)


def _share_of(axis: Axis, values: object) -> Array:
    low, high = axis.range
    return np.asarray((np.asarray(values) - low) / (high - low))
