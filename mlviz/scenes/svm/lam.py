"""C on the slack, or λ = 1/C on the weights: two solves that end at one boundary."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.svm import hinge
from mlviz.models import training
from mlviz.models.svm import LAST, SVM
from mlviz.player.marks import Color, Each, Line, Points, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.progress import in_turn
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import axis_for
from mlviz.scenes.svm import report
from mlviz.scenes.svm.picture import Picture
from mlviz.scenes.svm.series import Series, over_c
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.kernels import BUDGET
from mlviz.words import say, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import worked

C_VALUES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0]


def c_and_lambda(s: Settings, data: Dataset) -> Scene:
    series = over_c(s.model_copy(update={"kernel": "linear"}), data, C_VALUES)
    picture, machine = Picture(series, s.axes, aspect=1.25), series.fit.learned
    weights, costs = with_lambda(series)
    twin = halfplanes.line(
        picture.plane,
        machine.scaler.to_own_units(weights),
        color="model",
        dash="dash",
        width=7,
        label=say("boundary found with λ"),
    )
    tables, captions = [], []
    for C, fit, one, other, cost in zip(
        series.values, series.fits, series.weights(), weights, costs, strict=True
    ):
        rows = [
            [say("price of slack"), num(C, 3), "1"],
            [say("price of ½‖w‖²"), "1", num(1 / C, 3)],
            [say("least cost"), num(fit.costs[-1]), num(cost)],
            [say("margin width"), *(num(2 / np.linalg.norm(w[1:]), 3) for w in (one, other))],
        ]
        tables.append([["", f"C = {num(C, 3)}", f"λ = {num(1 / C, 3)}"], *rows])
        same = say(
            "One cost is C times the other, {product}, so the same boundary is best for both.",
            product=worked("{} × {}", lambda c, a: c * a, (C, cost)),
        )
        captions.append(sentences(same, report.early(fit)))
    table = Table(Each(tables), lit=[(4, -1)], size=1.2)
    panels = [
        picture.panel([twin]),
        Panel(say("Two ways to write the cost"), [table], axes=False),
        _valley(say("Cost with C"), "ink", series, series.weights(), series.values, 1),
        _valley(say("Cost with λ"), "model", series, weights, 1, 1 / series.values),
    ]
    scene = report.scene_of(picture, panels, "0000001111/0000002233", captions)
    theta = machine.scaler.to_own_units(weights[series.rest])
    return replace(scene, result={**scene.result, "lambda_theta": theta})


def _valley(
    title: str,
    color: Color,
    series: Series,
    weights: Array,
    slack: Array | float,
    size: Array | float,
) -> Panel:
    """The cost as b and w are shrunk or stretched from their optimum, which changes the width."""
    machine, stretch = series.fit.learned, np.geomspace(0.25, 4, 25)[:, None]
    margins = machine.y * (weights[:, :1] + weights[:, 1:] @ machine.X.T)
    lengths = np.linalg.norm(weights[:, 1:], axis=1)
    slacks = np.array([hinge(t * margins).sum(axis=1) for t in stretch])
    costs = (slack * slacks + size * (stretch * lengths) ** 2 / 2).T
    widths = np.where(lengths > 0, 2 / (stretch * lengths), np.nan).T
    heights = costs / costs.min(axis=1, keepdims=True)
    marks = [
        Line(Each(widths), Each(heights.clip(0, 9)), color=color),
        Points(Each(widths[:, len(stretch) // 2]), 1, color=color, size=12),
    ]
    x = axis_for(say("margin width"), widths[:, 4:-4], log=True)
    return Panel(title, marks, x, Axis(say("times its least"), (0.9, 2)))


def with_lambda(series: Series) -> tuple[Array, Array]:
    """At each frame, the b and w that minimise slack + λ·½‖w‖², and that least cost.

    With v = w√λ it is slack + ½‖v‖² on the features x/√λ: a solve of its own, with C = 1.
    """
    train, X, roots = series.fit.train, series.fit.learned.X, np.sqrt(1 / series.values)
    model = SVM(steps=series.model.steps, budget=BUDGET / 2 / len(roots))
    training.afford(len(roots) * training.work_of(model, train))

    def solve(root: float) -> Array:
        fit = model.fit(replace(train, X=X / root))
        b, *v = fit.learned.thetas(LAST)[0]
        return np.asarray(np.r_[fit.costs[-1], b, np.divide(v, root)])

    found = np.array(in_turn(roots.tolist(), solve))
    return found[:, 1:], found[:, 0]
