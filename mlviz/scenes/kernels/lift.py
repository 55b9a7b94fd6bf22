"""Points rising onto a paraboloid, until a plane can part them."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.svm import LAST, SVM
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing import along, svm_report
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.kernels.features import through
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.kernels import BUDGET
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import percent

RISING, CUTTING = 30, 12  # frames
FRAMES = np.arange(RISING + CUTTING + 1)
RAISED = (FRAMES / RISING).clip(0, 1)
LOWERED = ((FRAMES - RISING) / CUTTING).clip(0, 1)


def lift(s: Settings, data: Dataset) -> Scene:
    """A linear SVM on φ(x) = (x, ‖x‖²), with x measured from the training mean."""
    scaler = Scaler(data.train.X.mean(axis=0), fit_scaler(data.train.X, s.scale).deviation)

    def phi(X: Array) -> Array:
        return kernels.lift(scaler(X))

    lifted = replace(data, X=phi(data.X), features=(*data.features, "height"))
    model, floor = SVM(c=s.c, budget=BUDGET / 2), replace(data, X=scaler(data.X))
    flat, fit = training.fit_each([(model, floor.train), (model, lifted.train)])
    plane, theta = Plane(data, resolution=61, aspect=0.8), fit.learned.thetas(LAST)[0]
    inputs = phi(plane.grid)
    scores = theta[0] + inputs @ theta[1:]
    cut = np.where(abs(theta[-1]) > 0, inputs[:, -1] - scores / theta[-1], np.nan)
    done = Each(LOWERED == 1)
    under = [
        plane.field(scores, low=-2.5, high=2.5, opacity=0.34, shown=done, hover=None),
        plane.boundary(scores, width=3, color="best", shown=done, label=say("the cut")),
    ]
    before, result = flat.learned.last.errors, svm_report.result_of(fit, lifted)
    first = say_count(
        "On the floor, the SVM's straight line makes {n:,} training error.",
        "On the floor, the SVM's straight line makes {n:,} training errors.",
        before,
    )
    last = say_count(
        "The plane makes {n:,} training error, where the line made {before:,}.",
        "The plane makes {n:,} training errors, where the line made {before:,}.",
        fit.learned.last.errors,
        before=before,
    )
    on_data = through(phi, fit, data.train)
    above = plane.panel(say("From above"), under)
    seen = say("Its cut, seen from above, is the boundary.")
    if along.wanted(s.axes, data):
        edge_on = along.Along(data, on_data.scores, "f(x)")
        above, seen = edge_on.panel(say("The plane, edge on"), color="best"), ""
    captions = [
        first,
        *[say("Each point rises to its squared distance from the mean.")] * RISING,
        *[say("An ordinary linear SVM, trained on the lifted points, is a plane.")] * (CUTTING - 1),
        sentences(last, seen, svm_report.held_out(result.get("heldout_accuracy"))),
    ]
    labels = [
        say("lifted {share}", share=percent(round(share, 2))) for share in RAISED[: RISING + 1]
    ]
    space = _space(plane, lifted.X[:, -1], cut, scores, s.scale)
    return Scene(
        [space, above],
        "00011",
        Timeline("stage", FRAMES.tolist(), [*labels, *[say("the plane")] * CUTTING]),
        captions,
        result=result | {"flat_accuracy": 1 - before / fit.train.m},
        history={"stage": FRAMES, "lifted": RAISED, "plane_lowered": LOWERED},
        notice=svm_report.notice_of(fit, can_scale=not s.scale),
        fit=on_data,
    )


def _space(plane: Plane, heights: Array, cut: Array, scores: Array, scaled: bool) -> Panel:
    """`cut` is the plane's height over each place of the grid."""
    data, drawn, ranges = plane.data, plane.drawn, (plane.x.range, plane.y.range)
    top = span(heights, [0], pad=0.1)[1]
    sheet = plane.square(cut)[::6, ::6].clip(-20 * top, 20 * top)
    above = max(top - np.nanmedian(np.r_[sheet.ravel(), top]), 0) * (1 - LOWERED)
    x, y = level_lines(plane.square(scores), *ranges, 0.0)
    corner, across, up = cut[0], cut[plane.resolution - 1], cut[-plane.resolution]
    u, v = ((at - low) / (high - low) for at, (low, high) in zip((x, y), ranges, strict=True))
    ring = corner + u * (across - corner) + v * (up - corner)
    done = Each(LOWERED == 1)
    marks: list[Mark] = [
        Surface(
            Each(sheet + above[:, None, None]),
            *ranges,
            color="best",
            low=-9 * top,
            high=4 * top,
            opacity=0.45,
            shown=Each(LOWERED > 0),
        ),
        Points(
            plane.places[drawn, 0],
            plane.places[drawn, 1],
            Each(np.outer(RAISED, heights[drawn])),
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=data.y[drawn],
            hollow=data.held[drawn],
        ),
        Line(x, y, ring, color="best", width=3, shown=done, hover=None),
        Line(x, y, 0, color="muted", dash="dash", width=1.5, shown=done, hover=None),
    ]
    z = Axis(say("‖x − mean‖², standardised") if scaled else say("‖x − mean‖²"), (0, top))
    return Panel(say("Lifted"), marks, plane.x, plane.y, z, note=plane.note, camera=(-30, 7))
