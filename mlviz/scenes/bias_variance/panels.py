"""The pictures: fits on their data, and errors along a sweep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves, Fits, scores
from mlviz.models.diagnosis.study import Study, joined
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.bias_variance.report import error_name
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
    return say("{some} of {all:,} examples are drawn.", some=drawn, all=among) * (drawn < among)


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
    if data.n > 1 and study.data.n > 2 and not data.classes:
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
        row = study.data.train.X.mean(axis=0)
        row[study.features] = plane.inputs_at(np.array([x]), np.array([y]))[0]
        return [float(value) for value in row]

    editable = study.data.drawable and len(study.features) == study.data.n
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


def error_axis(study: Study, baseline: Baseline, *curves: ErrorCurves) -> Axis:
    """Choose an axis from 0 to a height at which the gap shows. Wild errors run off the top.

    The height is a constant's error times a power of 2, so it holds still through most changes.
    """
    training = np.concatenate([each.training_errors for each in curves])
    validation = np.concatenate([each.validation_errors for each in curves])
    floor = max(each.validation_errors.min() for each in curves)
    enough = max(2 * validation.min(), 1.2 * floor, 1.1 * training.max(), 2 * baseline.error)
    largest = max(validation.max(), training.max())
    unit = 0.5 if study.data.classes else 1.2 * baseline.constant_error or 1.0
    needed = max(min(enough, largest), baseline.error + baseline.tolerance, 1e-6 * unit)
    top = float(unit * 2.0 ** np.ceil(np.log2(min(needed, 1e300) / unit)))
    return Axis(error_name(study), (-0.03 * top, 1.06 * top))


def off_the_top(y: Axis, *curves: ErrorCurves) -> str:
    if any(each.validation_errors.max() > y.range[1] for each in curves):
        return say("Larger errors run off the top.")
    return ""
