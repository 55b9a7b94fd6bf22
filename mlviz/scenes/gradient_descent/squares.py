"""The cost as the area of a square on each residual, and why its ½ does no harm."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.frames import Frames, over_steps
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_costs
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.cost_map import theta_label
from mlviz.scenes.drawing.findings import notice_of_short_run
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import training_rows, with_start_line
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.scenes.gradient_descent.views import contour_panel
from mlviz.words import say, sentences
from mlviz.words.sums import worked

MOST_SQUARES = 30
ASPECT = 1.35


def squares(s: Settings, data: Dataset) -> Scene:
    """Show each example's squared error as a square, while the line is fitted."""
    frames = over_steps(s.ridge(), data)
    landscape = frames.fit.learned.landscape
    panels = [_squares_panel(frames), _halving_panel(s, frames), contour_panel(s, frames, aspect=2)]
    twice_m = 2 * len(landscape.y)
    captions = []
    for cost in tidy_costs(frames.costs, landscape.y).tolist():
        division = worked(f"{{}} ÷ {twice_m:,}", lambda area: area / twice_m, [twice_m * cost])
        captions.append(say("J = total area of the squares ÷ 2m = {sum}.", sum=division))
    return scene_of(
        frames,
        panels,
        captions=captions,
        with_scores=False,
        result=landscape.summary,
        notice=notice_of_short_run,
    )


def _squares_panel(frames: Frames) -> Panel:
    """Draw the squares on equal axes. Where x is in quite other units, they are rectangles."""
    plane = Plane(frames.data)
    panel = plane.panel(say("Data and hypothesis"))
    panel = with_start_line(panel, plane, frames.fit.learned.landscape, frames.places)
    rows, note = training_rows(plane, MOST_SQUARES)

    width = float(np.ptp(panel.x.range))
    height = float(np.ptp(panel.y.range))
    if 0.25 < width / height < 4:
        middle = float(np.mean(panel.x.range))
        half = max(width, ASPECT * height) / 2
        panel = replace(panel, x=replace(panel.x, range=(middle - half, middle + half)), equal=True)
        x_per_y = 1.0
    else:
        note = sentences(note, say("Both sides of a square are in the units of y."))
        x_per_y = width / height / ASPECT

    x, y = plane.places[rows].T
    predictions = frames.scores(frames.data.X[rows])
    ends = np.array(panel.x.range)
    line = frames.scores(plane.inputs_at(ends))
    # Each square lies on the side of its residual that the line does not cross.
    towards = np.where(np.diff(line) < 0, 1, -1)
    far_side = x + towards * x_per_y * (y - predictions)
    boxes = Boxes(x, y, Each(far_side), Each(predictions), color="alert", hover=None)
    marks = [
        replace(boxes, opacity=min(0.15, 1.3 / len(rows)), label=say("squared residual")),
        replace(boxes, opacity=0.35, hollow=True),
        Segments(x, y, x, Each(predictions), color="alert", width=2, hover=say("residual")),
        Line(ends, Each(line), color="model", width=3.5, label="h(x)", pinnable=True),
        *panel.marks,
    ]
    return replace(panel, marks=marks, note=sentences(note, panel.note))


def _halving_panel(s: Settings, frames: Frames) -> Panel:
    """Draw the cost along θ₁, with and without its ½. The other θⱼ are as they are at the frame."""
    descent: Descent = frames.fit.learned
    landscape = descent.landscape
    thetas = descent.thetas[frames.records]
    costs = frames.costs
    theta1 = thetas[:, 1]

    # Along θ₁ the cost is a parabola, which its value, slope and curvature at θ settle.
    curvature = landscape.cost.curvature([1]).item() or 1.0
    lowest_theta1 = theta1 - landscape.cost.gradients(thetas)[:, 1] / curvature
    lowest_cost = np.maximum(costs - curvature * (theta1 - lowest_theta1) ** 2 / 2, 0)
    cost_at_0, _ = landscape.cost(np.zeros_like(landscape.start))
    top = 2.3 * max(costs[0], cost_at_0) or 1.0
    offsets = np.linspace(-1, 1, 41) * np.sqrt(2 * top / curvature)
    across = Each(lowest_theta1[:, None] + offsets)
    parabolas = lowest_cost[:, None] + curvature * offsets**2 / 2

    def curve(factor: int, color: Color, label: str) -> list[Mark]:
        return [
            Line(across, Each(factor * parabolas), color=color, label=label, hover=None),
            Points(Each(theta1), Each(factor * costs), color=color, size=11),
        ]

    lowest = Each(lowest_theta1)
    marks = [
        Segments(lowest, 0, lowest, top, color="best", dash="dash", width=2),
        *curve(2, "class0", say("without the ½")),
        *curve(1, "model", say("J, with it")),
    ]
    x = Axis(theta_label(1, s.scale), span(theta1[0], landscape.optimum[1] + 0.8 * offsets))
    return Panel(say("The same minimum"), marks, x, Axis(say("cost"), (0, top)))
