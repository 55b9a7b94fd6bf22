"""A regression on its data, with a residual from each training point to its prediction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array
from mlviz.models.landscape import Landscape
from mlviz.player.marks import Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

MOST_RESIDUALS = 120
FURTHEST = 5  # windows' heights: a start further from the data would leave it too small to see

Predict = Callable[[Array], Array]
"""Rows of features -> predictions: (rows,) for one model, or (frames, rows)."""


def curve_inputs(plane: Plane, degree: int) -> Array:
    """Where to evaluate a polynomial. It passes through every point's x, and its steep turns."""
    if degree == 1:
        return plane.sweep(2)
    places = np.linspace(*plane.x.range, 100 + 8 * degree)
    knots = np.unique(plane.places[plane.drawn, 0])
    if degree > 3 and len(knots) <= 100:
        shares = np.arange(0, len(knots) - 1 + 1e-9, 1 / max(1, 12 * degree // len(knots)))
        places = np.union1d(places, np.interp(shares, np.arange(len(knots)), knots))
        places = np.union1d(places, knots)
    return plane.inputs_at(places)


def training_rows(plane: Plane, most: int = MOST_RESIDUALS) -> tuple[Array, str]:
    """The rows whose residuals are drawn, and a note if those are not all that are in sight."""
    rows = plane.drawn[~plane.data.held[plane.drawn]]
    return rows[:most], say("Residuals of {n} points only.", n=most) * (len(rows) > most)


def curve_panel(plane: Plane, moving: Predict, best: Predict, degree: int = 1) -> Panel:
    """y over the first feature."""
    inputs, (rows, note) = curve_inputs(plane, degree), training_rows(plane)
    (x, y), predicted = plane.places[rows].T, Each(moving(plane.data.X[rows]))
    under = [
        Line(inputs[:, 0], best(inputs), color="best", dash="dash", width=2, label=say("best")),
        Segments(x, y, x, predicted, color="alert", opacity=0.55, label=say("residual")),
    ]
    return plane.panel(say("Data"), under, [model_line(inputs, moving(inputs))], note)


def agreement_panel(plane: Plane, moving: Predict, note: str = "", most: int = 600) -> Panel:
    """With several features no one curve is the fit: each point's prediction is drawn instead."""
    data, drawn = plane.data, plane.drawn[:most]
    predicted, held = moving(data.X[drawn]), data.held[drawn]
    low, high = ends = span(data.y, pad=0.1)
    first = predicted[0, 0]  # the start is in sight too, if it is flat and not far away
    near = np.ptp(predicted[0]) == 0 and 2 * low - high < first < 2 * high - low
    size = 9.5 if len(drawn) <= 250 else 7
    marks = [
        Line(ends, ends, color="best", dash="dash", width=2, label=say("perfect")),
        Points(data.y[drawn], Each(predicted), hollow=held, size=size, pinnable=True),
        *[Points([], [], color="muted", hollow=True, label=say("held out"))] * bool(held.any()),
    ]
    sample = say("A sample of {some} of the {m:,} rows is drawn.", some=len(drawn), m=data.m)
    x = Axis(say("actual {target}", target=data.target), ends)
    y = Axis(say("predicted"), span(data.y, [first] * bool(near), pad=0.1))
    title = say("Predicted from {n} features", n=data.n)
    return Panel(title, marks, x, y, note=sentences(note, sample * (len(drawn) < data.m)))


def model_line(inputs: Array, heights: Array) -> Line:
    return Line(inputs[:, 0], Each(heights), color="model", width=3.5, label="h(x)", pinnable=True)


def with_start_line(panel: Panel, plane: Plane, land: Landscape, shown: Array) -> Panel:
    """Bring the line that descent starts from into the picture, with two handles to move it by."""
    (left, right), (low, high) = plane.x.range, plane.y.range
    grips = left + (right - left) * np.array([0.15, 0.85])
    rows = land.exact.learned.terms.raw(plane.inputs_at(grips))
    start = land.scaler.to_own_units(land.start)
    heights, reach = rows @ start, FURTHEST * (high - low)

    def near(values: Array) -> Array:
        return np.asarray(values[(low - reach < values) & (values < high + reach)])

    window = span([low, high], near(np.zeros(1)), pad=0.04)
    outside = near(heights[(heights < window[0]) | (heights > window[1])])
    window = span(window, outside, pad=0.04 * bool(outside.size))
    inside = window[0] + np.ptp(window) * np.array([0.02, 0.98])
    held = np.clip(heights, *inside)

    def move(x: float, y: float, handle: int) -> Changes:
        if handle < 0:
            return {}
        ends = held.copy()
        ends[handle] = snap(float(np.clip(y, *inside)), np.ptp(window))
        theta = start.copy()
        theta[:2] += np.linalg.solve(rows[:, :2], ends - heights)
        return {"start": [float(f"{value:.7g}") for value in theta]}

    edges = heights[0] + np.diff(heights) * (np.array([left, right]) - grips[0]) / np.diff(grips)
    name, later = say("start"), Each(shown > 0)
    marks: list[Mark] = [
        Line([left, right], edges, color="muted", dash="dot", width=2, shown=later),
        *panel.marks,
        Points(grips, held, color="model", hollow=True, size=16, handles=True, hover=name),
        Text(grips[1], held[1], name, color="muted", align="right", dx=-0.8, dy=0.7, shown=later),
    ]
    lost = len(near(heights)) < 2
    return replace(
        panel,
        marks=marks,
        y=replace(panel.y, range=window),
        note=sentences(panel.note, say("The line starts far outside the picture.") * lost),
        action=Action(say("Drag a ring to fit the line by hand."), move, at=0),
    )
