"""Every labelling of a few points, which of them a hypothesis set can give, and how many."""

import math
from itertools import product

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.generalization import Labelling, by_intervals, by_lines, by_rays, growth_function
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Each, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import count_axis, step_timeline
from mlviz.scenes.generalization.settings import MOST_POINTS, Settings
from mlviz.words import Spoiler, later, say, sentences

FAR = 20.0  # well outside the picture


def points_of(s: Settings) -> Array:
    """Return the points: those that were placed, and the rest on a circle."""
    if len(s.places) % 2:
        raise SettingError("places", say("Each point needs two numbers, x₁ and x₂."))
    angles = 0.3 + 2 * np.pi * np.arange(s.points) / s.points
    points = np.round(0.8 * np.column_stack([np.cos(angles), np.sin(angles)]), 1)
    placed = np.reshape(s.places, (-1, 2))[: s.points]
    points[: len(placed)] = placed
    return np.asarray(points)


def labellings(s: Settings, data: Dataset) -> Scene:
    """Try each labelling in turn."""
    points = points_of(s)
    if s.hypotheses == "lines":
        found = by_lines(points)
    else:
        points[:, 1] = 0
        found = by_rays(points[:, 0]) if s.hypotheses == "rays" else by_intervals(points[:, 0])
    every: list[Labelling] = list(product((False, True), repeat=s.points))
    possible = np.array([labelling in found for labelling in every])
    regions = [_positive_region(s, found.get(labelling)) for labelling in every]
    labels = np.array(every, dtype=int)
    numbers = np.arange(1, len(every) + 1)
    most = growth_function(s.hypotheses, s.points)
    return Scene(
        [
            _points_panel(s, points, labels, np.array(regions), possible),
            _every_panel(points, labels, possible),
            _growth_panel(s, np.cumsum(possible)),
        ],
        "011/211",
        step_timeline(numbers, later("labelling"), later("labelling {step:,} of {last:,}")),
        [_caption(possible[:count]) for count in numbers],
        result={"labellings": len(every), "possible": len(found), "growth": most},
        history={"labelling": numbers, "possible": possible},
        notice=_notice(len(found), most, len(every)),
    )


def _caption(possible: Array) -> str:
    count = say("Possible so far: {found} of {tried}.", found=possible.sum(), tried=len(possible))
    if possible[-1]:
        return sentences(say("A hypothesis gives this labelling."), count)
    return sentences(say("No hypothesis gives this labelling."), count)


def _notice(found: int, most: int, every: int) -> Notice | None:
    if found == every:
        return Notice(say("Every labelling is possible: these points are shattered."), alert=False)
    if found < most:
        text = say(
            "Some points coincide or lie in a line. The growth function counts the best "
            "placing, which allows {most} labellings.",
            most=most,
        )
        return Notice(text, alert=False)
    return None


def _positive_region(s: Settings, hypothesis: tuple[float, float] | None) -> Array:
    """Return the four corners of where a hypothesis says +1."""
    if hypothesis is None:
        return np.full((4, 2), np.nan)
    if s.hypotheses != "lines":
        low, high = np.minimum(hypothesis, FAR)
        return np.array([[low, -FAR], [low, FAR], [high, FAR], [high, -FAR]])
    angle, threshold = hypothesis
    normal = np.array([math.cos(angle), math.sin(angle)])
    along = np.array([-normal[1], normal[0]])
    corners = np.array([[threshold, -FAR], [threshold, FAR], [FAR, FAR], [FAR, -FAR]])
    return np.asarray(corners @ [normal, along])


def _points_panel(
    s: Settings, points: Array, labels: Array, regions: Array, possible: Array
) -> Panel:
    """Draw the labelling in sight, with a hypothesis that gives it."""

    def move(x: float, y: float, handle: int) -> Changes:
        if handle < 0:
            return {}
        moved = points_of(s)
        moved[handle, 0] = x
        if s.hypotheses == "lines":
            moved[handle, 1] = y
        on_grid = np.round(np.clip(moved, -1, 1), 1)  # so that points can be put in a line
        return {"places": tuple(on_grid.ravel().tolist())}

    marks = [
        Line(Each(regions[..., 0]), Each(regions[..., 1]), color="class1", fill="tint"),
        Points(
            points[:, 0],
            points[:, 1],
            group=Each(labels),
            color=CLASS_COLORS[:2],
            shape=CLASS_SHAPES[:2],
            label=("−1", "+1"),
            size=16,
            handles=True,
        ),
    ]
    titles = [say("This labelling is possible"), say("This labelling is impossible")]
    title = Each([titles[0] if each else titles[1] for each in possible])
    x = Axis("x₁", (-1.1, 1.1))
    y = Axis("x₂", (-1.1, 1.1)) if s.hypotheses == "lines" else Axis("", (-1.1, 1.1), ticks=[])
    return Panel(title, marks, x, y, action=Action(say("Drag a point to move it."), move))


def _every_panel(points: Array, labels: Array, possible: Array) -> Panel:
    """Draw a small copy of each labelling. An impossible one is marked once it has been tried."""
    count = len(labels)
    columns = 2 ** math.ceil(len(points) / 2)
    row, left = np.divmod(np.arange(count), columns)
    bottom = -row - 1.0
    cells = (left + 0.04, bottom + 0.04, left + 0.96, bottom + 0.96)
    cross_height = 0.5 if np.ptp(points[:, 1]) > 0 else 0.78  # clear of points in a level line
    is_tried = np.tri(count, dtype=bool)  # frame by labelling
    marks: list[Mark] = [
        Boxes(*cells, color="muted", hollow=True, opacity=0.6),
        Boxes(*cells, color="alert", opacity=Each(0.3 * (is_tried & ~possible))),
        Points(
            left + 0.5,
            Each(np.where(is_tried & ~possible, bottom + cross_height, np.nan)),
            color="alert",
            shape="cross",
            size=14,
            label=say("impossible"),
        ),
        Boxes(*(Each(edge[:, None]) for edge in cells), color="model", opacity=0.18),
        Points(
            (left[:, None] + 0.5 + 0.38 * points[:, 0]).ravel(),
            (bottom[:, None] + 0.5 + 0.38 * points[:, 1]).ravel(),
            group=labels.ravel(),
            color=CLASS_COLORS[:2],
            shape=CLASS_SHAPES[:2],
            size=14 - len(points),
        ),
    ]
    title = say("All {count} labellings", count=count)
    return Panel(title, marks, Axis(range=(0, columns)), Axis(range=(bottom[-1], 0)), axes=False)


def _growth_panel(s: Settings, found_so_far: Array) -> Panel:
    """Draw the growth function beside 2ᴺ."""
    n = np.arange(1, MOST_POINTS + 1)
    growth = [growth_function(s.hypotheses, each) for each in n.tolist()]
    marks = [
        Line(n, 2**n, color="muted", dash="dash", dots=True, label="2ᴺ"),
        Line(n, growth, dots=True, label=say("at most"), pinnable=True, spoiler=True),
        Points(s.points, Each(found_so_far), color="model", size=14, label=say("these points")),
    ]
    break_point = next(each for each in n.tolist() if growth_function(s.hypotheses, each) < 2**each)
    note = Spoiler(say("The VC dimension is {d}.", d=break_point - 1))
    y = Axis(say("labellings"), (1, 80), log=True, ticks=[(2**k, str(2**k)) for k in range(7)])
    return Panel(say("The growth function"), marks, count_axis("N", MOST_POINTS), y, note=note)
