"""The pictures of a sweep: the fit, its errors and its coefficients."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import agreement_panel, curve_inputs, model_line
from mlviz.scenes.regularization.sweep import Sweep
from mlviz.words import say, sentences
from mlviz.words.numbers import num

MOST_PATHS = 28
MOST_NAMED = 9
PATH_COLORS: tuple[Color, ...] = ("model", *CLASS_COLORS)


def fit_panel(swept: Sweep, note: str = "", under: tuple[Mark, ...] = ()) -> Panel:
    data = swept.data
    if data.classes:
        plane = Plane(data, resolution=64, aspect=1.2)
        scores = np.clip(swept.scores(plane.grid), -1e30, 1e30).astype(np.float32)
        boundary = plane.boundary(scores, width=3, label="h = 0.5")
        return plane.panel(say("Fit"), [plane.field(sigmoid(scores), hover="h")], [boundary], note)
    plane = Plane(data)
    if data.n > 1:
        return agreement_panel(plane, swept.scores, note, most=300)
    inputs = curve_inputs(plane, swept.terms.degree)
    return plane.panel(say("Fit"), [*under, model_line(inputs, swept.scores(inputs))], note=note)


def error_panel(swept: Sweep) -> Panel:
    x, places = swept.axis
    errors, held = swept.errors[0], swept.errors[-1]
    curves, stars = [Curve(errors, say("training"), x=places)], []
    if swept.data.held.any():
        curves.append(Curve(held, say("held out"), "heldout", x=places))
        low = places[held.argmin()], held.min()
        stars.append(Points(*low, color="best", shape="star", size=15, label=say("least")))
    # A wild fit's error may leave the picture, so that the others can still be told apart.
    worst = errors.max()
    values = np.clip(swept.errors, worst / 1000, max(30 * worst, 3 * held.min()))
    y = axis_for(say("log loss") if swept.data.classes else say("½ mean square"), values, log=True)
    panel = curves_panel(say("Error"), curves, places, x, y, whole=True)
    return replace(panel, marks=[*panel.marks, *stars])


def coefficient_panel(swept: Sweep, scaled: bool, chosen: bool) -> Panel:
    """The weights along the timeline, on a scale that is linear near 0 and logarithmic beyond."""
    (x, places), weights = swept.axis, swept.thetas[:, 1:]
    names = swept.terms.names[1:]
    if swept.terms.degree == 1:
        names = [name[:10] for name in swept.data.features]
    largest = np.abs(weights).max(axis=1)
    unit = 10 ** np.floor(np.log10(max(np.median(largest) / 3, largest.max() / 1e12) or 1))
    heights = np.arcsinh(weights / unit * 2)
    ranked = np.argsort(-np.abs(heights).mean(axis=0), kind="stable")[:MOST_PATHS]
    named, others = np.sort(ranked[:MOST_NAMED]), ranked[MOST_NAMED:]
    y = _signed_log_axis(say("θⱼ (standardised)") if scaled else "θⱼ", heights[:, ranked], unit)
    faint = np.vstack([heights[:, others], np.full(len(others), np.nan)]).T.ravel()
    along = np.tile(np.append(places, np.nan), len(others))
    marks: list[Mark] = [Line(along, faint, color="muted", width=1, opacity=0.4, hover=None)]
    colors = tuple(PATH_COLORS[k % len(PATH_COLORS)] for k in range(len(named)))
    for j, color in zip(named.tolist(), colors, strict=True):
        free = chosen and not swept.priced[j + 1]
        path = Line(places, heights[:, j], color=color, width=2, hover=None)
        marks.append(replace(path, dash="dash") if free else path)
    labels = [names[j] for j in named]
    marks.append(
        Points(
            Each(np.repeat(places[:, None], len(named), axis=1)),
            Each(heights[:, named]),
            color=colors,
            group=np.arange(len(named)),
            size=8,
            hollow=Each(weights[:, named] == 0),
            hover=labels,
            value=Each(weights[:, named]),
        )
    )
    end = 0 if swept.over == "lam" else -1  # where the paths are furthest apart
    x, tags = _named_ends(x, y, places[end], heights[end, named], labels, colors)
    some = say("The largest {some} of {total} are named.", some=MOST_NAMED, total=len(names))
    note = sentences(
        say("Log scale."), say("Dashed: not penalised.") * chosen, some * (len(names) > MOST_NAMED)
    )
    return Panel(say("Weight of each term"), [*marks, *tags], x, y, note=note)


def _named_ends(
    x: Axis, y: Axis, place: float, heights: Array, names: list[str], colors: tuple[Color, ...]
) -> tuple[Axis, list[Mark]]:
    """Names in a column beyond one end of the paths, in their order, and an axis with room."""
    left, right = x.range
    room = 0.1 + 0.025 * max(map(len, names))
    slots = np.linspace(*y.range, 2 * len(names) + 1)[1::2][heights.argsort().argsort()]
    if x.log:
        column, ends = place / (right / left) ** 0.09, (left / (right / left) ** room, right)
    else:
        column, ends = place + 0.09 * (right - left), (left, right + room * (right - left))
    group = np.arange(len(names))
    text = Text(column, slots, names, color=colors, group=group, bold=True, hover=None)
    return replace(x, range=ends), [
        Segments(place, heights, column, slots, color=colors, group=group, width=1, dash="dot"),
        replace(text, align="right", dx=-0.2) if x.log else replace(text, align="left", dx=0.2),
    ]


def _signed_log_axis(label: str, heights: Array, unit: float) -> Axis:
    low, high = span(heights, [-1.5, 1.5])
    decades = int((high - low) / np.log(10)) + 1
    every = 1 + decades // 8
    sizes = unit * 10.0 ** np.arange(every - 1, decades, every)
    values = [0.0, *sizes.tolist(), *(-sizes).tolist()]
    ticks = [(float(np.arcsinh(2 * v / unit)), num(v)) for v in values]
    return Axis(label, (low, high), ticks=[tick for tick in ticks if low <= tick[0] <= high])
