"""The gradient up close: at a right angle to the contour, and the mean of an arrow an example."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.run import Array, Objective
from mlviz.models import training
from mlviz.models.landscape import Landscape
from mlviz.player.marks import Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.drawing.cost_map import ellipses
from mlviz.scenes.drawing.descent_report import tidy
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.scenes.gradient_descent.views import map_panel, rates_at, scene_of, slopes_at
from mlviz.words import say, sentences
from mlviz.words.numbers import vector

FRAMES = 40
LONG = 0.22  # the opening play stops before the mean is shorter than this, beside the longest arrow
MOST_ARROWS = 40


def gradient(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(s.ridge(), data.train)
    land, run = fit.learned.land, fit.learned.run
    shown = thin(run.steps, FRAMES)
    thetas, alphas = run.thetas[shown], rates_at(s, shown)
    slopes = slopes_at(fit, shown)
    together = -alphas[:, None] * slopes
    in_turn = [
        linear.one_at_a_time_step(_over_first_two(land.cost, theta), theta[:2], alpha) - theta[:2]
        for theta, alpha in zip(thetas, alphas, strict=True)
    ]
    apart = tidy(np.array(in_turn), land.X[:, :2], land.y)
    close_up, means = _close_up(land, thetas, alphas, together[:, :2])
    panels = [
        close_up,
        map_panel(s, fit, shown, 2),
        _two_steps(together[:, :2], apart[:, :2]),
    ]
    form = say("∇J = {slope}. The step −α∇J is {step}; one θⱼ at a time it would be {other}.")
    captions = [
        form.format(slope=vector(g, most=2), step=vector(a, most=2), other=vector(b, most=2))
        for g, a, b in zip(slopes.tolist(), together.tolist(), apart.tolist(), strict=True)
    ]
    scene = scene_of(fit, shown, panels, "00011/00022", captions)
    rest = int(np.logical_and.accumulate(means[1:] >= LONG).sum())
    return replace(scene, timeline=replace(scene.timeline, rest=rest))


def _over_first_two(cost: Objective, theta: Array) -> Objective:
    """Return the cost as a function of θ₀ and θ₁, with the other θⱼ held as they are."""

    def sliced(first_two: Array) -> tuple[float, Array]:
        value, gradient = cost(np.append(first_two, theta[2:]))
        return value, gradient[:2]

    return sliced


def _close_up(land: Landscape, thetas: Array, alphas: Array, steps: Array) -> tuple[Panel, Array]:
    """The panel, and the mean's length in each frame. θ is at 0, and the longest arrow is 1."""
    m, width = land.X.shape
    rows = np.linspace(0, m - 1, min(m, MOST_ARROWS)).astype(int)
    X, y = land.X[rows], land.y[rows]
    pulls = np.array([linear.example_gradients(theta, X, y)[:, :2] for theta in thetas])
    pulls *= -alphas[:, None, None]
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    unit = np.maximum(np.linalg.norm(pulls, axis=2).max(axis=1, keepdims=True), lengths)
    unit[unit == 0] = 1
    pulls, step, down = pulls / unit[..., None], steps / unit, steps / lengths
    along = down[:, ::-1] * [-1, 1]
    corner = 0.14 * np.stack([down, down + along, along], axis=1)
    marks: list[Mark] = [
        *_contours(land.cost.curvature([0, 1]), -steps / alphas[:, None], unit),
        Segments(0, 0, *_xy(1.15 * down), color="model", dash="dot", hover=say("downhill")),
        Line(*_xy(corner), width=1.5, hover=None),
        Segments(
            0, 0, *_xy(pulls), color="alert", opacity=0.6, arrow=True, label=say("one example")
        ),
        Segments(0, 0, *_xy(step), color="model", width=5, arrow=True, label=say("their mean")),
        Segments(0, 0, *_xy(-step), color="class0", width=4, arrow=True, label=say("α∇J, uphill")),
        Points(0, 0, size=11, hover="θ"),
        *_compass(-1.45, -1.02),
    ]
    note = sentences(
        say("A close-up of the cost map, centred on θ."),
        say("The arrows of {n} examples are drawn.", n=MOST_ARROWS) * (m > MOST_ARROWS),
        say("The other θⱼ are held as they are.") * (width > 2),
    )
    x, y_axis = Axis("", (-1.5, 1.5)), Axis("", (-1.08, 1.08))
    panel = Panel(say("Pulls on θ"), marks, x, y_axis, axes=False, equal=True, note=note)
    return panel, (lengths / unit).ravel()


def _contours(curvature: Array, slopes: Array, unit: Array) -> list[Mark]:
    """The contour through θ and some others, on the slice through θ, in magnified units."""
    centres = -slopes @ np.linalg.pinv(curvature) / unit
    rises = ((centres @ curvature) * centres).sum(axis=1, keepdims=True) / 2
    others = ellipses(centres, curvature, rises * [0.1, 0.45, 1.8, 2.9], 48)
    # An ellipse is a stretched circle. Its vertices are densest at θ, and one is exactly there.
    bends, axes = np.linalg.eigh(curvature)
    roots = np.sqrt(np.maximum(bends, 1e-14 * bends[1]))
    on_circle = (-centres @ axes * roots) @ [1, 1j]
    turned = on_circle[:, None] * np.exp(1j * np.pi * np.linspace(-1, 1, 121) ** 3)
    through = centres[:, None] + np.stack([turned.real, turned.imag], axis=-1) / roots @ axes.T
    return [
        Line(Each(others[0]), Each(others[1]), color="muted", opacity=0.5, width=1, hover=None),
        Line(*_xy(through), width=2, label=say("equal cost"), hover=None),
    ]


def _two_steps(together: Array, apart: Array) -> Panel:
    """Both from θ, magnified alike. They share the move of θ₀ and differ in that of θ₁."""
    ends = np.stack([0 * together, together, apart], axis=1)
    unit = (np.ptp(ends, axis=1) / [2, 1]).max(axis=1)[:, None, None]
    ends -= (ends.min(axis=1, keepdims=True) + ends.max(axis=1, keepdims=True)) / 2
    now, both, last = (ends / np.where(unit > 0, unit, 1)).transpose(1, 0, 2)
    turn, name = np.c_[last[:, 0], now[:, 1]], say("θ₀, then θ₁")
    marks: list[Mark] = [
        Segments(*_xy(now), *_xy(turn), color="heldout", width=3, dash="dash"),
        Segments(*_xy(turn), *_xy(last), color="heldout", width=3, arrow=True, label=name),
        Segments(*_xy(now), *_xy(both), color="model", width=4, arrow=True, label=say("at once")),
        Points(*_xy(now), size=11, hover="θ"),
    ]
    x, y = Axis("", (-1.25, 1.25)), Axis("", (-0.6, 0.6))
    return Panel(say("Two ways to step"), marks, x, y, axes=False, equal=True)


def _xy(places: Array) -> tuple[Each, Each]:
    return Each(places[..., 0]), Each(places[..., 1])


def _compass(x: float, y: float, length: float = 0.25) -> list[Mark]:
    tips = [x + length, x], [y, y + length]
    return [
        Segments(x, y, *tips, color="muted", arrow=True, hover=None),
        Text(*tips, ["θ₀", "θ₁"], color="muted", align="left", dx=0.3, dy=0.3, hover=None),
    ]
