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
from mlviz.scenes.bias_variance.evidence import Evidence
from mlviz.scenes.bias_variance.fits import Fits, Sweep, scores
from mlviz.scenes.bias_variance.study import Study, joined
from mlviz.scenes.drawing.along import Along
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

MOST_TRAINING, MOST_HELD = 300, 150  # rows drawn of each part


def plane_of(*parts: Dataset) -> Plane:
    """The first rows of each part, which come shuffled, with the training rows first."""
    firsts = [part.take(slice(MOST_HELD if part.held.any() else MOST_TRAINING)) for part in parts]
    return Plane(joined(*firsts), resolution=40, equal=False)


def sample_note(plane: Plane, among: int) -> str:
    """`among` is the number of rows that those on the plane stand for."""
    drawn = plane.data.m
    return say("{some} of {all:,} rows are drawn.", some=drawn, all=among) * (drawn < among)


def fit_panel(
    title: str | Each,
    study: Study,
    fits: Fits,
    plane: Plane,
    seen: Each | Array,
    note: str = "",
    shown: bool | Each = True,
    held: str = "",
) -> Panel:
    """One fit, or one a frame, over rows whose opacity is `seen`. Held-out rows are hollow.

    No slice of three or more features is true to the rows, so those are drawn at their scores.
    """
    data = plane.data

    def said(X: Array) -> Array:
        return scores(fits, X) if len(fits) > 1 else fits[0].scores(X)

    def points(**place: Any) -> list[Mark]:
        size = np.where(data.held, 7, 10 if (~data.held).sum() <= 120 else 7)
        look: dict[str, Any] = {"opacity": seen, "size": size, **place}
        hollow = Points([], [], color="heldout", hollow=True, label=held or say("validation"))
        if data.classes:
            return [plane.points(**look)[0], replace(hollow, color="muted")]
        dots = plane.points(legend=False, color=("ink", "heldout"), group=data.held, **look)
        return [*dots, Points([], [], label=say("training")), hollow]

    if data.n > 2 and data.classes:
        along = Along(data, said, say("score θᵀx"))
        panel = along.panel(title, note=note, shown=shown)
        x, y = along.places(data.X)
        ground = [mark for mark in panel.marks if not isinstance(mark, Points)]
        return replace(panel, marks=[*ground, *points(at=(_framed(x), y))])
    if data.n > 1 and study.whole.n > 2 and not data.classes:
        window = span(data.extent[-1], pad=0.1)
        heights = _framed(np.clip(said(data.X), *span(data.extent[-1], pad=0.085)))
        exact = Line(window, window, color="best", dash="dash", width=2, label=say("perfect"))
        dots, *legend = points(at=(data.y, heights))
        marks = [exact, replace(dots, pinnable=True), *legend]
        axes = Axis(data.target, window), Axis(say("prediction"), window)
        return Panel(title, marks, *axes, note=note)
    if data.classes:
        grid = said(plane.grid).astype(np.float32)
        under = [plane.field(sigmoid(grid), shown=shown, opacity=0.3)]
        line = plane.boundary(grid, shown=shown)
    else:
        inputs, under = plane.sweep(160), []
        heights = _framed(said(inputs))
        line = Line(inputs[:, 0], heights, color="model", width=3.5, shown=shown, pinnable=True)
    return data_panel(title, study, plane, [*under, *points(), line], note)


def _framed(values: Array) -> Each | Array:
    return Each(values) if values.ndim == 2 else values


def data_panel(
    title: str | Each, study: Study, plane: Plane, marks: Sequence[Mark], note: str
) -> Panel:
    def row_at(x: float, y: float) -> list[float]:
        row = study.whole.train.X.mean(axis=0)
        row[study.kept] = plane.inputs_at(np.array([x]), np.array([y]))[0]
        return [float(value) for value in row]

    editable = study.whole.drawable and len(study.kept) == study.whole.n
    note = sentences(note, plane.note)
    return Panel(title, marks, plane.x, plane.y, note=note, editable=editable, row_at=row_at)


def sweep_panel(title: str | Each, study: Study, fits: Fits, note: str = "") -> Panel:
    """A fit a frame, over the validation rows and the rows that it was trained on."""
    plane = plane_of(study.train, study.validation)
    held, sizes = plane.data.held, np.array([fit.train.m for fit in fits])
    opacity = np.where(held, 0.55, np.arange(len(held)) < sizes[:, None])
    seen = Each(opacity) if np.ptp(sizes) else opacity[0]
    note = sentences(note, sample_note(plane, study.train.m + study.validation.m))
    return fit_panel(title, study, fits, plane, seen, note)


def error_axis(study: Study, evidence: Evidence, *sweeps: Sweep) -> Axis:
    """From 0 to a height at which the gap shows. A wild validation error runs off the top.

    The height is the error of guessing times a power of 2, so it holds still through most changes.
    """
    train, validation = (
        np.concatenate([getattr(sweep, name) for sweep in sweeps])
        for name in ("train", "validation")
    )
    floors = max(sweep.validation.min() for sweep in sweeps)
    enough = max(2 * validation.min(), 1.2 * floors, 1.1 * train.max(), 2 * evidence.goal)
    unit = 0.5 if study.whole.classes else 1.2 * float(evidence.guesses.mean()) or 1.0
    needed = max(min(enough, max(validation.max(), train.max())), evidence.goal, 1e-6 * unit)
    top = unit * 2.0 ** np.ceil(np.log2(min(needed, 1e300) / unit))
    return Axis(study.measure, (-0.03 * float(top), 1.06 * float(top)))


def goal_line(evidence: Evidence, x: Axis) -> Line:
    heights = [evidence.goal] * 2
    return Line(x.range, heights, color="best", dash="dash", width=2, label=evidence.name)


def off_the_top(y: Axis, *sweeps: Sweep) -> str:
    wild = any((sweep.validation > y.range[1]).any() for sweep in sweeps)
    return say("Larger errors run off the top.") * wild
