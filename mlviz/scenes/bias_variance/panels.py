"""The pictures: fits on their data, and errors along a sweep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.bias_variance.diagnosis import Goal
from mlviz.scenes.bias_variance.fits import Fits, Sweep
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.drawing.plane import Plane

MOST_TRAINING, MOST_HELD = 300, 150  # rows drawn of each part


def plane_of(study: Study, *parts: Dataset) -> Plane:
    """The first rows of each part, which come shuffled, with the training rows first."""
    firsts = [part.take(slice(MOST_HELD if part.held.any() else MOST_TRAINING)) for part in parts]
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in firsts])
        for name in ("X", "y", "rows", "held")
    }
    return Plane(replace(study.train, **columns), resolution=40, equal=False)


def data_panel(
    title: str | Each,
    study: Study,
    plane: Plane,
    marks: Sequence[Mark],
    among: int,
    note: str = "",
) -> Panel:
    """`among` is the number of rows that those on the plane stand for."""
    sample = f"{plane.data.m} of {among:,} rows are drawn." * (plane.data.m < among)
    notes = " ".join(filter(None, (note, plane.note, sample)))
    return Panel(title, marks, plane.x, plane.y, note=notes, editable=study.whole.drawable)


def point_marks(plane: Plane, seen: Each | Array, held: str = "validation") -> list[Mark]:
    """Training rows solid and held-out rows hollow. `seen` is each row's opacity."""
    data = plane.data
    size = np.where(data.held, 7, 10 if (~data.held).sum() <= 120 else 7)
    if data.classes:
        return [
            plane.points(opacity=seen, size=size)[0],
            Points([], [], color="muted", hollow=True, label=held),
        ]
    look: dict[str, Any] = {
        "color": ("ink", "heldout"),
        "group": data.held,
        "opacity": seen,
        "size": size,
    }
    return [
        *plane.points(legend=False, **look),
        Points([], [], label="training"),
        Points([], [], color="heldout", hollow=True, label=held),
    ]


def model_marks(plane: Plane, fits: Fits, shown: bool | Each = True) -> tuple[list[Mark], Line]:
    """What goes under the points, and the curve or boundary. Several fits are one a frame."""
    pick = slice(None) if len(fits.thetas) > 1 else 0
    if plane.data.classes:
        scores = fits(plane.grid)[pick].astype(np.float32)
        field = plane.field(sigmoid(scores), shown=shown, opacity=0.3)
        return [field], plane.boundary(scores, shown=shown)
    inputs = plane.sweep(160)
    heights = fits(inputs)[pick]
    y = Each(heights) if heights.ndim == 2 else heights
    return [], Line(inputs[:, 0], y, color="model", width=3.5, shown=shown, pinnable=True)


def fit_panel(
    title: str | Each, study: Study, fits: Fits, sizes: Array | None = None, note: str = ""
) -> Panel:
    """A fit a frame. With `sizes`, each frame shows only that many training rows."""
    plane = plane_of(study, study.train, study.validation)
    held = plane.data.held
    used = np.arange(len(held)) < (len(held) if sizes is None else sizes[:, None])
    opacity = np.where(held, 0.55, used)
    points = point_marks(plane, Each(opacity.reshape(-1, len(held))) if used.ndim == 2 else opacity)
    under, line = model_marks(plane, fits)
    among = study.train.m + study.validation.m
    return data_panel(title, study, plane, [*under, *points, line], among, note)


def error_axis(study: Study, goal: Goal, *sweeps: Sweep) -> Axis:
    """From 0 to a height at which the gap shows. A wild validation error runs off the top."""
    train, validation = (
        np.concatenate([getattr(sweep, name) for sweep in sweeps])
        for name in ("train", "validation")
    )
    floors = max(sweep.validation.min() for sweep in sweeps)
    enough = max(3 * validation.min(), 1.6 * floors, 1.6 * train.max(), 3 * goal.error)
    top = max(min(enough, max(validation.max(), train.max())), goal.error) or 1.0
    return Axis(study.measure, (-0.03 * float(top), 1.08 * float(top)))


def goal_line(goal: Goal, x: Axis) -> Line:
    return Line(x.range, [goal.error] * 2, color="best", dash="dash", width=2, label=goal.name)


def off_the_top(y: Axis, *sweeps: Sweep) -> str:
    wild = any((sweep.validation > y.range[1]).any() for sweep in sweeps)
    return "Larger errors run off the top." * wild
