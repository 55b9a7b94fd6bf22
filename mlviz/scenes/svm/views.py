"""The views over the solver's steps, over C and over σ."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.svm import panels, report
from mlviz.scenes.svm.picture import Picture
from mlviz.scenes.svm.series import Series, over_c, over_sigma, over_steps
from mlviz.scenes.svm.settings import Settings
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, subscript
from mlviz.words.sums import worked

MAIN_AND_TWO = "00000111/00000222"
MOVES = {
    "start": later("Every α starts at 0."),
    "exact": later("All the α between 0 and C move at once."),
    "warm": later("Newton's method places nearly every α at once."),
    "block": later("SMO works on the rows most likely to move."),
}


def training(s: Settings, data: Dataset) -> Scene:
    series = over_steps(s, data)
    picture = Picture(series, s.axes)
    beside = [panels.roles_panel(picture), panels.cost_panel(series)]
    return report.scene_of(picture, [picture.panel(), *beside], MAIN_AND_TWO, _progress(series))


def surface(s: Settings, data: Dataset) -> Scene:
    series = over_steps(s, data, frames=20)
    picture = Picture(series, s.axes, aspect=1.0, resolution=41)
    both = [panels.surface_panel(picture), picture.panel()]
    return report.scene_of(picture, both, "00011", _progress(series))


def dual(s: Settings, data: Dataset) -> Scene:
    series = over_steps(s, data)
    picture = Picture(series, s.axes)
    shares = picture.alphas / np.maximum(picture.alphas.max(axis=1, keepdims=True), 1e-300)
    sizes = np.ceil(picture.size * (0.8 + 0.6 * np.sqrt(shares))).astype(np.uint8)
    main = picture.panel(_pair(picture), sizes, say("A point's size shows its weight α."))
    names = np.flatnonzero(~data.held) + 1
    captions = [sentences(_move(one, names), _gap(one)) for one in series.solutions[:-1]]
    last, done = series.solutions[-1], series.fit.stop == "converged"
    met = say("The cost has met its dual at {cost}, so nothing is better.", cost=num(last.cost))
    captions.append(met if done else sentences(report.early(series.fit), _gap(last)))
    beside = [panels.gap_panel(series), panels.weights_panel(picture)]
    return report.scene_of(picture, [main, *beside], MAIN_AND_TWO, captions)


def by_c(s: Settings, data: Dataset) -> Scene:
    series = over_c(s, data)
    width = Curve(series.each("width"), x=series.values)
    chart = _chart(series, say("Margin width"), "2/‖w‖", width)
    return _path_scene(Picture(series, s.axes), chart)


def by_sigma(s: Settings, data: Dataset) -> Scene:
    series = over_sigma(s, data)
    vectors = Curve([len(solution.support) for solution in series.solutions], x=series.values)
    rows = axis_for(say("number of rows"), [series.fit.train.m], zero=True)
    chart = _chart(series, say("Support vectors"), rows, vectors)
    return _path_scene(Picture(series, s.axes, resolution=48), chart)


def hinge(s: Settings, data: Dataset) -> Scene:
    series = over_c(s, data)
    picture, cost = Picture(series, s.axes, aspect=1.04), series.each("cost")
    parts = [
        Curve(series.each("loss"), say("C × slack"), "alert", series.values),
        Curve(series.each("norm"), "½‖w‖²", "ink", series.values),
        Curve(cost, say("sum"), "model", series.values),
    ]
    y = axis_for(say("cost"), cost, series.each("norm").clip(cost.min() / 30), log=True)
    beside = [panels.hinge_panel(picture), _chart(series, say("Total cost"), y, *parts)]
    captions = [
        sentences(
            say(
                "C × slack + ½‖w‖² = {sum}.",
                sum=worked("{} × {} + {}", lambda c, a, b: c * a + b, (C, one.loss / C, one.norm)),
            ),
            report.early(fit),
        )
        for C, one, fit in zip(series.values, series.solutions, series.fits, strict=True)
    ]
    return report.scene_of(picture, [picture.panel(), *beside], "01/01/01/02/02", captions)


def _path_scene(picture: Picture, chart: Panel) -> Scene:
    series, right = picture.series, picture.accuracies
    curves = [Curve(100 * right["training"], say("training"), x=series.values)]
    if "heldout" in right:
        curves.append(Curve(100 * right["heldout"], say("held out"), "heldout", series.values))
    lowest = min(80, 100 * min(shares.min() for shares in right.values()))
    y = Axis(say("% right"), (lowest // 10 * 10 - 2, 102))
    beside = [_chart(series, say("Accuracy"), y, *curves), chart]
    captions = [report.summary(fit) for fit in series.fits]
    return report.scene_of(picture, [picture.panel(), *beside], MAIN_AND_TWO, captions)


def _chart(series: Series, title: str, y: str | Axis, *curves: Curve) -> Panel:
    x = axis_for(series.timeline.name, series.stops, log=True)
    return curves_panel(title, curves, series.values, x, y, whole=True)


def _progress(series: Series) -> list[str]:
    def searching(one: Solution) -> str:
        if not len(one.support):
            return say("At the start no point has any weight, so there is no boundary yet.")
        return say_count(
            "Still searching: {n:,} point has a weight so far, and the cost is {cost}.",
            "Still searching: {n:,} points have a weight so far, and the cost is {cost}.",
            len(one.support),
            cost=num(one.cost),
        )

    return [*map(searching, series.solutions[:-1]), report.summary(series.fit)]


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
            x,
            y,
            color="model",
            hollow=True,
            shape="diamond",
            size=28,
            label=say("pair"),
            hover=None,
        ),
    )


def _move(solution: Solution, names: Array) -> str:
    if solution.move.kind != "pair":
        return say(MOVES[solution.move.kind])
    i, j = (subscript(names[row]) for row in solution.move.rows)
    return say("The pair α{i}, α{j} moves.", i=i, j=j)


def _gap(one: Solution) -> str:
    if one.gap <= 1e-7 * one.cost:
        return say("The cost and its dual agree, at {cost}.", cost=num(one.cost))
    gap = worked("{} − {}", lambda cost, bound: cost - bound, (one.cost, one.bound), 3)
    return say("Cost − dual = {gap}.", gap=gap)
