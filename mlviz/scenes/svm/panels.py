"""The panels beside the margin: the support vectors, their weights, the hinge and the surface."""

from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.learn.svm import hinge
from mlviz.models.frames import Frames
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
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.peaks import WIDENED, with_peaks
from mlviz.scenes.svm.picture import ROLE_COLORS, MarginPicture, roles_of
from mlviz.scenes.svm.series import solutions_of
from mlviz.words import say, sentences

LEAST_MARGIN = -2.0  # the values of y·f(x) that a chart shows
GREATEST_MARGIN = 4.0


def roles_panel(frames: Frames) -> Panel:
    """Count the examples with α > 0 on, inside and outside the margin, and those with α = 0."""
    train = frames.fit.train
    solutions = solutions_of(frames)
    weighted = np.unique(np.concatenate([solution.support for solution in solutions]))
    roles = roles_of((2 * train.y[weighted] - 1) * frames.scores(train.X[weighted]))
    counts = np.zeros((len(frames), 4), dtype=int)
    for k, solution in enumerate(solutions):
        counts[k, :3] = np.bincount(roles[k, weighted.searchsorted(solution.support)], minlength=3)
        counts[k, 3] = train.m - len(solution.support)
    names = [say("on the margin"), say("inside"), say("α > 0, outside"), say("α = 0, the rest")]
    y = -np.arange(4.0)
    written = [[f"{count:,}" for count in row] for row in counts.tolist()]
    marks = [
        Boxes(0, y - 0.3, Each(counts), y + 0.3, color=(*ROLE_COLORS, "faint"), group=[0, 1, 2, 3]),
        Text(Each(counts), y, Each(written), align="left", dx=0.4, size=1.25, bold=True),
    ]
    titles = [
        say("Support vectors: {n:,} of {m:,}", n=len(solution.support), m=train.m)
        for solution in solutions
    ]
    across = Axis("", (0, 1.3 * train.m), ticks=[])
    up = Axis("", (-3.6, 0.6), ticks=list(zip(y.tolist(), names, strict=True)))
    return Panel(Each(titles), marks, across, up)


def gap_panel(frames: Frames) -> Panel:
    """Draw the cost falling and its dual rising, with the duality gap between them."""
    fit = frames.fit
    duals = np.array([solution.bound for solution in fit.learned.solutions])
    curves = [
        Curve(fit.costs, say("cost"), x=fit.steps),
        Curve(duals, say("dual"), "best", x=fit.steps),
    ]
    ends = np.array([(solution.cost, solution.bound) for solution in solutions_of(frames)])
    gap = Line(Each(frames.places), Each(ends), color="alert", label=say("gap"))
    y = axis_for(say("cost"), fit.costs, duals[1:], log=None)
    return timeline_panel(frames, say("Duality gap"), curves, y, under=[gap])


def weights_panel(picture: MarginPicture) -> Panel:
    """Draw α against y·f(x). At the optimum it is C inside the margin, and 0 outside."""
    shares = picture.alphas / picture.model.c
    top = float(min(1, 1.3 * shares[-1].max()) or 1)
    step = Line([LEAST_MARGIN, 1, 1, GREATEST_MARGIN], [1, 1, 0, 0], color="best")
    marks = [replace(step, label=say("optimum")), _by_margin(picture, shares.clip(0, top), "α/C")]
    return Panel(say("Dual weights"), marks, _margin_axis(), Axis("α/C", (-0.12 * top, 1.12 * top)))


def hinge_panel(picture: MarginPicture) -> Panel:
    """Draw each example on the hinge loss, beside the log loss of logistic regression."""
    z = np.linspace(LEAST_MARGIN, GREATEST_MARGIN, 61)
    losses = hinge(picture.margins.clip(LEAST_MARGIN, GREATEST_MARGIN))
    zones = [say("misclassified"), say("inside"), say("outside: no loss")]
    marks = [
        Segments([0, 1], -1, [0, 1], 4, color="faint", hover=None),
        Line(z, np.logaddexp(0, -z), color="muted", dash="dash", label=say("log loss")),
        Line(z, hinge(z), color="alert", width=3, label=say("hinge loss")),
        _by_margin(picture, losses, say("slack")),
        Text([-1, 0.5, 2.5], 3.05, zones, color="muted"),
    ]
    return Panel(say("Loss of one example"), marks, _margin_axis(), Axis(say("loss"), (-0.2, 3.3)))


def surface_panel(picture: MarginPicture) -> Panel:
    """Draw the score f(x) as a height. The decision boundary is where it crosses 0."""
    plane = picture.plane
    frames = picture.frames
    stride = (plane.resolution - 1) // 20
    if picture.narrower_than(2 / plane.resolution).any():
        stride = 1
    heights = plane.square(picture.picture.grid_scores)[:, ::stride, ::stride]
    note = plane.note
    if picture.narrower_than(1 / plane.resolution).any() and plane.two_features:
        places = plane.places[picture.support]
        peaks = frames.scores(plane.inputs_at(*places.T))
        heights = heights.copy()
        for k, solution in enumerate(solutions_of(frames)):
            heights[k] = with_peaks(heights[k], plane.x, plane.y, places, peaks[k], solution.bias)
        note = sentences(say(WIDENED), note)
    top = float(np.clip(1.15 * np.abs(heights[-1]).max(), 1.5, 6))
    mesh = Each(_coarse(heights.clip(-9 * top, 9 * top)))
    examples = Points(
        plane.places[picture.drawn, 0],
        plane.places[picture.drawn, 1],
        Each(_coarse(picture.picture.drawn_scores)),
        color=CLASS_COLORS,
        shape=CLASS_SHAPES,
        group=frames.data.y[picture.drawn],
        hollow=~picture.is_trained_on,
        size=picture.point_size,
    )
    marks = [
        Surface(
            mesh, plane.x.range, plane.y.range, scale="signed", low=-1.3, high=1.3, opacity=0.85
        ),
        examples,
        replace(picture.boundary, z=0, label=say("decision boundary"), pinnable=False),
    ]
    z = Axis("f(x)", (-top, top))
    title = say("The score as a height")
    return Panel(title, marks, plane.x, plane.y, z, note=note, camera=(-28, 30))


def _by_margin(picture: MarginPicture, heights: Array, label: str) -> Points:
    """Place the training examples at their y·f(x). Those beyond the chart go on its edge."""
    trained = picture.is_trained_on
    return Points(
        Each(_coarse(picture.margins[:, trained].clip(LEAST_MARGIN, GREATEST_MARGIN))),
        Each(_coarse(heights[:, trained])),
        color=CLASS_COLORS,
        shape=CLASS_SHAPES,
        group=picture.frames.data.y[picture.drawn][trained],
        hover=label,
    )


def _margin_axis() -> Axis:
    ticks = [(-2.0, "≤ −2"), (-1.0, "−1"), *((float(k), str(k)) for k in range(4)), (4.0, "≥ 4")]
    return Axis("y·f(x)", (LEAST_MARGIN - 0.25, GREATEST_MARGIN + 0.25), ticks=ticks)


def _coarse(values: Array) -> Array:
    """Round to about three digits, which is finer than a pixel and halves the bytes."""
    return values.clip(-6e4, 6e4).astype(np.float16).astype(np.float32)
