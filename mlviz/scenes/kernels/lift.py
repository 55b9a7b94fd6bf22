"""Points rising onto a paraboloid, until a plane can part them."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.kernels.settings import Settings
from mlviz.scenes.svm import report
from mlviz.scenes.svm.model import Machine
from mlviz.words.numbers import count, percent

RISING, CUTTING = 30, 12  # frames
FRAMES = np.arange(RISING + CUTTING + 1)
RAISED = (FRAMES / RISING).clip(0, 1)
LOWERED = ((FRAMES - RISING) / CUTTING).clip(0, 1)


def lift(s: Settings, data: Dataset) -> Scene:
    """A linear SVM on φ(x) = (x, ‖x‖²), with x measured from the training mean."""
    scaler = Scaler(data.train.X.mean(axis=0), fit_scaler(data.train.X, s.scale).deviation)
    lifted = replace(data, X=kernels.lift(scaler(data.X)), features=(*data.features, "height"))
    linear = s.model_copy(update={"kernel": "linear", "scale": False})
    flat, machine = (
        Machine.of(linear, rows.train, fits=2) for rows in (replace(data, X=scaler(data.X)), lifted)
    )
    before, fit = flat.solve(s.c).last, machine.solve(s.c)
    plane, theta = Plane(data, resolution=61, aspect=0.8), machine.theta(fit.last)
    inputs = kernels.lift(scaler(plane.grid))
    scores = theta[0] + inputs @ theta[1:]
    cut = np.where(abs(theta[-1]) > 0, inputs[:, -1] - scores / theta[-1], np.nan)
    done = Each(LOWERED == 1)
    under = [
        plane.field(scores, low=-2.5, high=2.5, opacity=0.34, shown=done, hover=None),
        plane.boundary(scores, width=3, color="best", shown=done, label="the cut"),
    ]
    captions = [
        f"On the floor, the SVM's straight line makes {count(before.errors, 'training error')}.",
        *["Each point rises to its squared distance from the mean."] * RISING,
        *["An ordinary linear SVM, trained on the lifted points, is a plane."] * (CUTTING - 1),
        f"The plane makes {count(fit.last.errors, 'training error')}, where the line made "
        f"{before.errors:,}. Its cut, seen from above, is the boundary.",
    ]
    labels = [f"lifted {percent(round(share, 2))}" for share in RAISED[: RISING + 1]]
    return Scene(
        [_space(plane, lifted.X[:, -1], cut, scores, s.scale), plane.panel("From above", under)],
        "00011",
        Timeline("stage", FRAMES.tolist(), [*labels, *["the plane"] * CUTTING]),
        captions,
        result=report.result_of(machine, fit, lifted, linear=False)
        | {"flat_accuracy": 1 - before.errors / len(flat.y)},
        history={"stage": FRAMES, "lifted": RAISED, "plane_lowered": LOWERED},
        notice=report.notice_of(s, fit),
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
    z = Axis("‖x − mean‖²" + " (scaled)" * scaled, (0, top))
    return Panel("Lifted", marks, plane.x, plane.y, z, note=plane.note, camera=(-30, 7))
