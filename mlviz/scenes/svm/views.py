"""The views over the solver's steps, over C and over σ."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.svm import report
from mlviz.scenes.svm.picture import Picture
from mlviz.scenes.svm.series import Series, over_c, over_sigma, over_steps
from mlviz.scenes.svm.settings import KERNELS, Settings
from mlviz.words.numbers import num, percent, subscript

MAIN_AND_TWO = "00000111/00000222"
MOVES = {
    "start": "Every α starts at 0.",
    "exact": "All the α between 0 and C move at once.",
    "warm": "Newton's method places nearly every α at once.",
    "block": "SMO works on the rows most likely to move.",
}


def training(s: Settings, data: Dataset) -> Scene:
    series = over_steps(s, data)
    picture = Picture(series)
    panels = [picture.panel(_pair(picture)), _gap_panel(series), picture.weights_panel()]
    return _scene(series, panels, MAIN_AND_TWO, _step_captions(series))


def surface(s: Settings, data: Dataset) -> Scene:
    series = over_steps(s, data, frames=24)
    picture = Picture(series, aspect=1.4, resolution=41)
    panels = [picture.surface_panel(), picture.panel(), _gap_panel(series)]
    return _scene(series, panels, "0000111/0000111/0000222", _step_captions(series))


def by_c(s: Settings, data: Dataset) -> Scene:
    series = over_c(s, data)
    width = _chart(series, "Margin width", "2/‖w‖", Curve(series.each("width"), x=series.values))
    return _path_scene(series, Picture(series), width)


def by_sigma(s: Settings, data: Dataset) -> Scene:
    series = over_sigma(s.model_copy(update={"kernel": "gaussian"}), data)
    vectors = Curve([len(solution.support) for solution in series.solutions], x=series.values)
    chart = _chart(series, "Support vectors", axis_for("rows", vectors.values, zero=True), vectors)
    scene = _path_scene(series, Picture(series, resolution=48), chart)
    return replace(scene, notice=scene.notice or other_kernel(s, "gaussian"))


def hinge(s: Settings, data: Dataset) -> Scene:
    series = over_c(s, data)
    picture, cost = Picture(series, aspect=1.04), series.each("cost")
    parts = [
        Curve(series.each("loss"), "C × slack", "alert", series.values),
        Curve(series.each("norm"), "½‖w‖²", "ink", series.values),
        Curve(cost, "sum", "model", series.values),
    ]
    y = axis_for("cost", cost, series.each("norm").clip(cost.min() / 30), log=True)
    panels = [picture.panel(), picture.hinge_panel(), _chart(series, "Objective", y, *parts)]
    captions = [
        f"C = {num(C)}, or λ = 1/C = {num(1 / C)}: C × slack + ½‖w‖² = {num(C)} × "
        f"{num(one.loss / C)} + {num(one.norm)} = {num(one.cost)}.{report.early(fit)}"
        for C, one, fit in zip(series.values, series.solutions, series.fits, strict=True)
    ]
    return _scene(series, panels, "01/01/01/02/02", captions)


def other_kernel(s: Settings, used: str) -> Notice | None:
    """For a view that has only one kernel."""
    if s.kernel == used:
        return None
    text = f"This view always uses the {used.replace('gauss', 'Gauss')} kernel."
    fix = Fix(f"Train with {KERNELS[s.kernel]}", {"view": "training", "kernel": s.kernel})
    return Notice(text, [fix], alert=False)


def _scene(series: Series, panels: list[Panel], layout: str, captions: list[str]) -> Scene:
    s, fit = series.s, series.fit
    if series.fits:
        name = "c" if series.timeline.name == "C" else "sigma"
        history = report.history_of(name, series.values, series.solutions)
    else:
        history = report.history_of("step", np.arange(fit.steps + 1), fit.solutions)
    result = report.result_of(series.machine, fit, series.data, s.kernel == "linear")
    if "heldout_accuracy" in result and not series.fits:
        captions[-1] += f" Held out: {percent(result['heldout_accuracy'])} right."
    notice = report.notice_of(s, fit, s.steps)
    return Scene(
        panels, layout, series.timeline, captions, result=result, history=history, notice=notice
    )


def _path_scene(series: Series, picture: Picture, chart: Panel) -> Scene:
    data, name = series.data, series.timeline.name
    right = {"training": 1 - series.each("errors") / len(series.machine.y)}
    curves = [Curve(100 * right["training"], "training", x=series.values)]
    held = [""] * len(series.values)
    if data.held.any():
        whole = len(picture.rows) == data.m
        scores = picture.scores[:, data.held] if whole else series.scores(data.heldout.X)
        right["heldout"] = report.accuracy(scores, data.heldout.y)
        curves.append(Curve(100 * right["heldout"], "held out", "heldout", series.values))
        held = [f"; held out, {percent(share)} right" for share in right["heldout"]]
    lowest = min(80, 100 * min(shares.min() for shares in right.values()))
    accuracy = _chart(series, "Accuracy", Axis("% right", (lowest // 10 * 10 - 2, 102)), *curves)
    captions = [
        f"{name} = {num(value)}: {report.summary(fit.last)}{words}.{report.early(fit)}"
        for value, fit, words in zip(series.values, series.fits, held, strict=True)
    ]
    scene = _scene(series, [picture.panel(), accuracy, chart], MAIN_AND_TWO, captions)
    columns = {f"{rows}_accuracy": shares for rows, shares in right.items()}
    return replace(scene, history={**scene.history, **columns})


def _chart(series: Series, title: str, y: str | Axis, *curves: Curve) -> Panel:
    x = axis_for(series.timeline.name, series.values, log=True)
    return curves_panel(title, curves, series.values, x, y)


def _gap_panel(series: Series) -> Panel:
    costs, bounds = np.array([(one.cost, one.bound) for one in series.fit.solutions]).T
    curves = [Curve(costs, "cost"), Curve(bounds, "dual", "best")]
    gap = Line(
        Each(series.values),
        Each(np.column_stack([series.each("cost"), series.each("bound")])),
        color="alert",
        label="gap",
    )
    y = axis_for("objective", costs, bounds[1:], log=None)
    return curves_panel("Duality", curves, series.values, y=y, under=[gap])


def _pair(picture: Picture) -> tuple[Mark, ...]:
    """The two points whose weights the step changed. The last frame is left clear."""
    places = picture.plane.places[~picture.data.held]
    ends: Array = np.full((len(picture.series.solutions), 2, 2), np.nan)
    for end, solution in zip(ends[:-1], picture.series.solutions, strict=False):
        if solution.move.rows:
            end[:] = places[list(solution.move.rows)]
    x, y = Each(ends[..., 0]), Each(ends[..., 1])
    return (
        Line(x, y, color="model", width=2, dash="dot", hover=None),
        Points(
            x, y, color="model", hollow=True, shape="diamond", size=28, label="pair", hover=None
        ),
    )


def _step_captions(series: Series) -> list[str]:
    names = np.flatnonzero(~series.data.held) + 1
    captions = [
        f"{_move(one, names)} Cost {num(one.cost)}, dual {num(one.bound)}, gap {num(one.gap, 3)}."
        f" Margin width {num(one.width, 3)}."
        for one in series.solutions[:-1]
    ]
    last = series.fit.last
    ending = "Converged" if series.fit.stop == "converged" else "Stopped early"
    gap = num(last.gap if last.gap > 1e-9 * last.cost else 0, 2)
    return [*captions, f"{ending}: cost {num(last.cost, 5)}, gap {gap}; {report.summary(last)}."]


def _move(solution: Solution, names: Array) -> str:
    if solution.move.kind != "pair":
        return MOVES[solution.move.kind]
    i, j = (subscript(names[row]) for row in solution.move.rows)
    return f"The pair α{i}, α{j} moves."
