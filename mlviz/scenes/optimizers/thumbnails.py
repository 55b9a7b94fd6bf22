"""Each runner alone on a small copy of the map, where many paths would hide each other."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Line, Mark, Points, Text
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.optimizers.contour_map import SHAPES, STYLES, ContourMap
from mlviz.scenes.optimizers.settings import SHORT
from mlviz.words import say

ACROSS = 4
WIDTH, HEIGHT = 0.94, 0.76  # of a map, in its cell of 1 by 1; its name is above it


def thumbnails(chart: ContourMap, paths: Mapping[str, Line]) -> Panel:
    methods = list(paths)
    down, left = np.divmod(np.arange(len(methods)), ACROSS)
    foot = -1.0 - down

    def placed(x: object, y: object, k: int | Array) -> tuple[Array, Array]:
        """Places on the map, moved into the cell of runner k. Those off the map are hidden."""
        u, v = (
            (np.asarray(values) - axis.range[0]) / (axis.range[1] - axis.range[0])
            for values, axis in ((x, chart.x), (y, chart.y))
        )
        u = np.where((np.abs(u - 0.5) <= 0.501) & (np.abs(v - 0.5) <= 0.501), u, np.nan)
        return (left[k] + WIDTH * u).ravel(), (foot[k] + HEIGHT * v).ravel()

    every = np.arange(len(methods))[:, None]
    window = chart.x.range, chart.y.range
    rings = level_lines(chart.grid[::2, ::2], *window, *chart.levels(np.array([0.15, 0.5])))
    front = methods.index(chart.front or methods[0])
    frame = np.array([left, foot, left + WIDTH, foot + HEIGHT])
    marks: list[Mark] = [
        Boxes(*frame, color="faint", opacity=0.16, hover=None),
        Boxes(*frame[:, front], color=STYLES[methods[front]]["color"], hollow=True, hover=None),
        Line(*placed(*rings, every), color="faint", width=1, hover=None),
    ]
    if not chart.J.endless:
        across, up = chart.J.minima[:, chart.pair].T
        stars = placed(across, up, every)
        marks.append(Points(*stars, shape="star", color="muted", size=8, hover=None))
    for k, (method, path) in enumerate(paths.items()):
        x, y = placed(path.x, path.y, k)
        color, top = STYLES[method]["color"], foot[k] + (1 + HEIGHT) / 2
        look = {"width": 2.0, "opacity": 1.0, "label": "", "dots": False, "pinnable": False}
        marks += [
            replace(path, x=x, y=y, **look),  # type: ignore[arg-type]
            Points(left[k] + 0.06, top, color=color, shape=SHAPES[method], size=11, hover=None),
            Text(left[k] + 0.16, top, say(SHORT[method]), align="left", room=0.84, hover=None),
        ]

    def choose(x: float, y: float, handle: int) -> Changes:
        k = ACROSS * int(-y) + int(x)
        return {"optimizer": methods[k]} if 0 <= k < len(methods) else {}

    action = Action(say("Click one to bring it to the front."), choose, drag=False)
    x_axis, y_axis = Axis("", (-0.03, ACROSS)), Axis("", (float(foot.min()) - 0.03, 0))
    return Panel(say("Each alone"), marks, x_axis, y_axis, axes=False, action=action)
