"""The cost as the area of a square on each residual, and why its ½ does no harm."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.ridge import Descent
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import span, thin
from mlviz.scenes.drawing.cost_map import theta_label
from mlviz.scenes.drawing.descent_report import ending, tidy_costs
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import model_line, training_rows, with_start_line
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.scenes.gradient_descent.views import map_panel, scene_of
from mlviz.words import say, sentences
from mlviz.words.sums import worked

FRAMES = 60
MOST_SQUARES = 30
ASPECT = 1.35


def squares(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(s.ridge(), data.train)
    shown, m = thin(fit.learned.run.steps, FRAMES), fit.train.m
    panels = [
        _squares_panel(fit, data, shown),
        _halving_panel(s, fit, shown),
        map_panel(s, fit, shown, 2),
    ]
    form = say("J = total area of the squares ÷ 2m = {sum}.")
    captions = [
        form.format(sum=worked(f"{{}} ÷ {2 * m:,}", lambda area: area / (2 * m), [2 * m * cost]))
        for cost in tidy_costs(fit.costs[shown], fit.train.y)
    ]
    captions[-1] = sentences(captions[-1], ending(fit.learned.run))
    return scene_of(fit, shown, panels, "00011/00022", captions)


def _squares_panel(fit: Fit[Descent], data: Dataset, shown: Array) -> Panel:
    """A square looks square on equal axes. Where x is in other units, it is a rectangle."""
    plane, lines = Plane(data), fit.learned.at(shown)
    inputs, (rows, note) = plane.sweep(2), training_rows(plane, MOST_SQUARES)
    frame = with_start_line(plane.panel(""), plane, fit.learned.land, shown)
    wide, high = float(np.ptp(frame.x.range)), float(np.ptp(frame.y.range))
    equal = 0.25 < wide / high < 4
    across = 1 if equal else wide / high / ASPECT
    (x, y), predicted = plane.places[rows].T, lines.scores(data.X[rows])
    # Each square lies on the side of its residual that the line does not cross.
    side = np.where(lines.own[:, 1:2] < 0, across, -across) * (y - predicted)
    corners = x, y, Each(x + side), Each(predicted)
    under = [
        Boxes(
            *corners,
            color="alert",
            opacity=min(0.15, 1.3 / len(rows)),
            label=say("squared residual"),
            hover=None,
        ),
        Boxes(*corners, color="alert", opacity=0.35, hollow=True, hover=None),
        Segments(x, y, x, Each(predicted), color="alert", width=2, hover=say("residual")),
    ]
    window = frame.x
    if equal:
        middle, half = np.mean(window.range), max(wide, ASPECT * high) / 2
        window = replace(window, range=(float(middle - half), float(middle + half)))
        inputs = plane.inputs_at(np.array(window.range))
    else:
        note = sentences(note, say("Both sides of a square are in the units of y."))
    panel = plane.panel(say("Data"), under, [model_line(inputs, lines.scores(inputs))], note)
    return replace(with_start_line(panel, plane, fit.learned.land, shown), x=window, equal=equal)


def _halving_panel(s: Settings, fit: Fit[Descent], shown: Array) -> Panel:
    """The cost along θ₁, with the other θⱼ as they are at the frame."""
    land, thetas = fit.learned.land, fit.learned.thetas[shown]
    bend, now, costs = land.cost.curvature([1]).item() or 1.0, thetas[:, 1], fit.costs[shown]
    lowest = now - land.cost.gradients(thetas)[:, 1] / bend
    floor = np.maximum(costs - bend * (now - lowest) ** 2 / 2, 0)
    top = 2.3 * max(costs[0], land.cost(0 * land.start)[0]) or 1.0
    away = np.linspace(-1, 1, 41) * np.sqrt(2 * top / bend)
    along, halved = lowest[:, None] + away, floor[:, None] + bend * away**2 / 2
    curves: list[tuple[int, Color, str]] = [
        (2, "class0", say("without the ½")),
        (1, "model", say("J, with it")),
    ]
    marks: list[Mark] = [
        Segments(Each(lowest), 0, Each(lowest), top, color="best", dash="dash", width=2)
    ]
    for times, color, name in curves:
        marks.append(Line(Each(along), Each(times * halved), color=color, label=name, hover=None))
        marks.append(Points(Each(now), Each(times * costs), color=color, size=11))
    ends = span(now[0], land.optimum[1] + 0.8 * away)
    x, y = Axis(theta_label(1, s.scale), ends), Axis(say("cost"), (0, top))
    return Panel(say("The same lowest θ₁"), marks, x, y)
