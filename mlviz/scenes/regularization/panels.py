"""The pictures of a sweep: the fit, its errors and its coefficients."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.regularization.sweep import Sweep
from mlviz.words.numbers import num, theta_name

MOST_PATHS = 28
VERTICES = 240


def fit_panel(swept: Sweep, note: str = "", under: tuple[Mark, ...] = ()) -> Panel:
    if swept.data.classes:
        plane = Plane(swept.data, resolution=64, aspect=1.2)
        scores = np.clip(swept.fits.scores(plane.grid), -1e30, 1e30).astype(np.float32)
        boundary = plane.boundary(scores, width=3, label="h = 0.5")
        return plane.panel("Fit", [plane.field(sigmoid(scores), hover="h")], [boundary], note)
    plane = Plane(swept.data)
    inputs = plane.sweep(VERTICES)
    heights = Each(swept.fits.scores(inputs))
    line = Line(inputs[:, 0], heights, color="model", width=3.5, label="h(x)", pinnable=True)
    return plane.panel("Fit", [*under, line], note=note)


def error_panel(swept: Sweep) -> Panel:
    x, places = swept.axis
    curves, stars = [Curve(swept.errors, "training", x=places)], []
    values = swept.errors
    if swept.held is not None:
        curves.append(Curve(swept.held, "held out", "heldout", x=places))
        best = swept.held.argmin()
        low = places[best], swept.held[best]
        stars.append(Points(*low, color="best", shape="star", size=15, label="least"))
        values = np.append(values, swept.held)
    # A wild fit's error may leave the picture, so that the others can still be told apart.
    worst = swept.errors.max()
    ceiling = max(30 * worst, 0 if swept.held is None else 3 * swept.held.min())
    label = "log loss" if swept.data.classes else "½ mean square"
    y = axis_for(label, np.clip(values, worst / 1000, ceiling), log=True)
    panel = curves_panel("Error", curves, places, x, y)
    return replace(panel, marks=[*panel.marks, *stars])


def coefficient_panel(swept: Sweep, scaled: bool, chosen: bool) -> Panel:
    """Every weight along the timeline, on a scale that is linear near 0 and logarithmic beyond."""
    x, places = swept.axis
    weights = swept.fits.trained[:, 1 : MOST_PATHS + 1]
    largest = np.abs(weights).max(axis=1)
    unit = 10 ** np.floor(np.log10(max(np.median(largest) / 3, largest.max() / 1e12) or 1))
    heights = np.arcsinh(weights / unit * 2)
    priced, terms = swept.priced[1 : MOST_PATHS + 1], swept.terms.names
    groups: list[tuple[Array, Color, str]] = [(priced, "model", "penalised" * chosen)]
    groups += [(~priced, "muted", "free")] * chosen
    marks: list[Mark] = []
    for members, color, label in groups:
        paths = np.vstack([heights[:, members], np.full(members.sum(), np.nan)])
        along = np.tile(np.append(places, np.nan), members.sum())
        names = [
            f"{theta_name(j + 1)}, of {terms[j + 1]}" for j in np.flatnonzero(members).tolist()
        ]
        marks += [
            Line(
                along,
                paths.T.ravel(),
                color=color,
                width=1.5,
                opacity=0.55,
                label=label,
                hover=None,
            ),
            Points(
                Each(np.repeat(places[:, None], len(names), axis=1)),
                Each(heights[:, members]),
                color=color,
                size=8,
                hover=names,
                value=Each(weights[:, members]),
            ),
        ]
    if weights.shape[1] <= 5:
        marks.append(_path_names(places, heights))
    y = _signed_log_axis("θⱼ (scaled)" if scaled else "θⱼ", heights, unit)
    total = swept.fits.trained.shape[1] - 1
    note = f"First {MOST_PATHS} of {total}." * (total > MOST_PATHS)
    return Panel("Coefficients", marks, x, y, note=f"Signed log scale. {note}".strip())


def _path_names(places: Array, heights: Array) -> Text:
    """Each path is named where it is furthest from the others."""
    gaps = np.abs(heights[:, :, None] - heights[:, None]) + 1e9 * np.eye(heights.shape[1])
    inner = slice(len(places) // 8, len(places) - len(places) // 8)
    frames = gaps.min(axis=2)[inner].argmax(axis=0) + inner.start
    names = [theta_name(j + 1) for j in range(len(frames))]
    return Text(places[frames], heights[frames, np.arange(len(frames))], names, hover=None)


def _signed_log_axis(label: str, heights: Array, unit: float) -> Axis:
    low, high = span(heights, [-1.5, 1.5])
    decades = int((high - low) / np.log(10)) + 1
    every = 1 + decades // 8
    sizes = unit * 10.0 ** np.arange(every - 1, decades, every)
    values = [0.0, *sizes.tolist(), *(-sizes).tolist()]
    ticks = [(float(np.arcsinh(2 * v / unit)), num(v)) for v in values]
    return Axis(label, (low, high), ticks=[tick for tick in ticks if low <= tick[0] <= high])
