"""The panels beside the margin: who holds it, the dual weights, the hinge and the surface."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.learn.svm import hinge
from mlviz.player.marks import (
    CLASS_COLORS,
    CLASS_SHAPES,
    Boxes,
    Each,
    Line,
    Points,
    Segments,
    Surface,
    Text,
)
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.peaks import WIDENED, with_peaks
from mlviz.scenes.svm.picture import ON_MARGIN, Picture
from mlviz.scenes.svm.series import Series
from mlviz.words import say, sentences

MARGINS = (-2.0, 4.0)  # the values of y·f(x) that a chart shows


def roles_panel(picture: Picture) -> Panel:
    """How many training points have no weight, and how many of the rest are inside the margin."""
    series, train = picture.series, picture.series.fit.train
    if len(picture.rows) == series.data.m:
        inside = (picture.inside & (picture.alphas > 0)).sum(axis=1)
    else:
        rows = np.unique(np.concatenate([one.support for one in series.solutions]))
        short = (2 * train.y[rows] - 1) * series.scores(train.X[rows]) < 1 - ON_MARGIN
        pairs = zip(short, series.solutions, strict=True)
        inside = np.array([flags[rows.searchsorted(one.support)].sum() for flags, one in pairs])
    vectors = np.array([len(one.support) for one in series.solutions])
    counts = np.column_stack([vectors - inside, inside, train.m - vectors])
    names = say("on the edge"), say("inside"), say("the rest")
    y = -np.arange(3.0)
    marks = [
        Boxes(0, y - 0.3, Each(counts), y + 0.3, color=("best", "alert", "faint"), group=[0, 1, 2]),
        Text(
            Each(counts),
            y,
            Each([[f"{count:,}" for count in row] for row in counts.tolist()]),
            align="left",
            dx=0.4,
            size=1.25,
            bold=True,
        ),
    ]
    titles = [say("Support vectors: {n:,} of {m:,}", n=n, m=train.m) for n in vectors]
    across = Axis("", (0, 1.3 * train.m), ticks=[])
    up = Axis("", (-2.6, 0.6), ticks=list(zip(y.tolist(), names, strict=True)))
    return Panel(Each(titles), marks, across, up)


def cost_panel(series: Series) -> Panel:
    costs = series.fit.costs
    y = axis_for(say("cost"), costs, log=None, zero=True)
    return curves_panel(say("The cost, as the solver searches"), [Curve(costs)], series.values, y=y)


def gap_panel(series: Series) -> Panel:
    costs, bounds = np.array([(one.cost, one.bound) for one in series.fit.learned.solutions]).T
    curves = [Curve(costs, say("cost")), Curve(bounds, say("dual"), "best")]
    ends = np.column_stack([series.each("cost"), series.each("bound")])
    gap = Line(Each(series.values), Each(ends), color="alert", label=say("gap"))
    y = axis_for(say("cost"), costs, bounds[1:], log=None)
    return curves_panel(say("Duality"), curves, series.values, y=y, under=[gap])


def weights_panel(picture: Picture) -> Panel:
    """At the optimum every point is on one step: α = C inside the margin and 0 outside."""
    shares = picture.alphas / picture.series.model.c
    top = float(min(1, 1.3 * shares[-1].max()) or 1)
    step = Line([MARGINS[0], 1, 1, MARGINS[1]], [1, 1, 0, 0], color="best", label=say("optimum"))
    marks = [step, _by_margin(picture, shares.clip(0, top), "α/C")]
    return Panel(say("Dual weights"), marks, _margin_axis(), Axis("α/C", (-0.12 * top, 1.12 * top)))


def hinge_panel(picture: Picture) -> Panel:
    z = np.linspace(*MARGINS, 61)
    zones = [say("wrong side"), say("inside"), say("outside: free")]
    marks = [
        Segments([0, 1], -1, [0, 1], 4, color="faint", hover=None),
        Line(z, np.logaddexp(0, -z), color="muted", dash="dash", label=say("logistic")),
        Line(z, hinge(z), color="alert", width=3, label=say("hinge")),
        _by_margin(picture, hinge(picture.margins.clip(*MARGINS)), say("slack")),
        Text([-1, 0.5, 2.5], 3.05, zones, color="muted"),
    ]
    return Panel(say("Cost of a point"), marks, _margin_axis(), Axis(say("slack"), (-0.2, 3.3)))


def surface_panel(picture: Picture) -> Panel:
    plane, series, data = picture.plane, picture.series, picture.data
    stride = (
        1 if picture.narrower_than(2 / plane.resolution).any() else (plane.resolution - 1) // 20
    )
    heights = plane.square(picture.grid)[:, ::stride, ::stride]
    narrow = bool(picture.narrower_than(1 / plane.resolution).any()) and plane.two_features
    if narrow:
        places = plane.places[picture.support]
        peaks = series.scores(plane.inputs_at(*places.T))
        frames = zip(heights, peaks, series.each("bias"), strict=True)
        heights = np.array([with_peaks(m, plane.x, plane.y, places, p, b) for m, p, b in frames])
    top = float(np.clip(1.15 * abs(heights[-1]).max(), 1.5, 6))
    ranges, mesh = (plane.x.range, plane.y.range), _coarse(heights.clip(-9 * top, 9 * top))
    points = Points(
        plane.places[picture.rows, 0],
        plane.places[picture.rows, 1],
        Each(_coarse(picture.scores)),
        color=CLASS_COLORS,
        shape=CLASS_SHAPES,
        group=data.y[picture.rows],
        hollow=~picture.trained,
        size=picture.size,
    )
    shore = picture.boundary
    marks = [
        Surface(Each(mesh), *ranges, scale="signed", low=-1.3, high=1.3, opacity=0.85),
        points,
        Line(shore.x, shore.y, 0, width=3, label=say("boundary"), hover=None),
    ]
    note, z = sentences(say(WIDENED) * narrow, plane.note), Axis("f(x)", (-top, top))
    return Panel(
        say("The score as a height"), marks, plane.x, plane.y, z, note=note, camera=(-28, 30)
    )


def _by_margin(picture: Picture, heights: Array, label: str) -> Points:
    """The training points at their y·f(x); those beyond the chart are set on its edge."""
    trained = picture.trained
    return Points(
        Each(_coarse(picture.margins[:, trained].clip(*MARGINS))),
        Each(_coarse(heights[:, trained])),
        color=CLASS_COLORS,
        shape=CLASS_SHAPES,
        group=picture.data.y[picture.rows][trained],
        hover=label,
    )


def _margin_axis() -> Axis:
    ticks = [(-2.0, "≤ −2"), (-1.0, "−1"), *((float(k), str(k)) for k in range(4)), (4.0, "≥ 4")]
    return Axis("y·f(x)", (MARGINS[0] - 0.25, MARGINS[1] + 0.25), ticks=ticks)


def _coarse(values: Array) -> Array:
    """About three digits: finer than a pixel, and half the bytes."""
    return values.clip(-6e4, 6e4).astype(np.float16).astype(np.float32)
