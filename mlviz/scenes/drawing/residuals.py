"""A descent on its data: each residual, the best fit, and a starting line that can be dragged."""

from dataclasses import replace

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.landscape import Landscape
from mlviz.player.marks import Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Action, Changes, Panel
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

MOST_RESIDUALS = 120
FURTHEST = 5  # windows' heights: a start further from the data would leave it too small to see


def training_rows(plane: Plane, most: int = MOST_RESIDUALS) -> tuple[Array, str]:
    """Pick the examples whose residuals are drawn, with a note if more than those are in sight."""
    rows = plane.drawn[~plane.data.held[plane.drawn]]
    if len(rows) <= most:
        return rows, ""
    return rows[:most], say("The residuals of {n} examples are drawn.", n=most)


def residuals_panel(frames: Frames, landscape: Landscape) -> Panel:
    """Draw the data and the hypothesis. With one feature, add the residuals and the best fit."""
    picture = DataPicture(frames)
    title = say("Data and hypothesis")
    if frames.data.n > 1:
        return picture.panel(title)

    rows, note = training_rows(picture.plane)
    x, y = picture.plane.places[rows].T
    predictions = Each(frames.scores(frames.data.X[rows]))
    residuals = Segments(x, y, x, predictions, color="alert", opacity=0.55, label=say("residual"))
    inputs = picture.curve_inputs
    copies = landscape.exact.train.n  # the model may have been given its one feature twice
    heights = landscape.exact.scores(inputs.repeat(copies, axis=1))
    best = Line(inputs[:, 0], heights, color="best", dash="dash", width=2, spoiler=True)
    under = [replace(best, label=say("best fit")), residuals]
    panel = picture.panel(title, under, [picture.curve()], note, model=[])
    if len(landscape.start) > 2:
        return panel
    return with_start_line(panel, picture.plane, landscape, frames.places)


def with_start_line(panel: Panel, plane: Plane, landscape: Landscape, steps: Array) -> Panel:
    """Bring the line that descent starts from into the picture, with two handles to move it by."""
    left, right = plane.x.range
    start = landscape.scaler.to_own_units(landscape.start)
    terms = landscape.exact.learned.terms
    at_edges = terms.raw(plane.sweep(2)) @ start
    handles_x = left + (right - left) * np.array([0.15, 0.85])
    at_handles = terms.raw(plane.inputs_at(handles_x))
    heights = at_handles @ start

    window = _window_for(plane, heights)
    inside = window[0] + np.ptp(window) * np.array([0.02, 0.98])
    handles_y = np.clip(heights, *inside)

    def move(x: float, y: float, handle: int) -> Changes:
        if handle < 0:
            return {}
        wanted = handles_y.copy()
        wanted[handle] = snap(float(np.clip(y, *inside)), np.ptp(window))
        theta = start.copy()
        theta[:2] += np.linalg.solve(at_handles[:, :2], wanted - heights)
        return {"start": [float(f"{value:.7g}") for value in theta]}

    name = say("start")
    has_moved = Each(steps > 0)
    tag = Text(handles_x[1], handles_y[1], name, color="muted", align="right", dx=-0.8, dy=0.7)
    marks: list[Mark] = [
        Line([left, right], at_edges, color="muted", dash="dot", width=2, shown=has_moved),
        *panel.marks,
        Points(handles_x, handles_y, color="model", hollow=True, size=16, handles=True, hover=name),
        replace(tag, shown=has_moved),
    ]
    note = panel.note
    if len(_near(plane, heights)) < 2:
        note = sentences(note, say("The line starts far outside the picture."))
    return replace(
        panel,
        marks=marks,
        y=replace(panel.y, range=window),
        note=note,
        action=Action(say("Drag a ring to fit the line by hand."), move, at=0),
    )


def _window_for(plane: Plane, heights: Array) -> tuple[float, float]:
    """Widen the range of y to hold 0, and then these heights, as far as they are near."""
    low, high = span(plane.y.range, _near(plane, np.zeros(1)), pad=0.04)
    outside = _near(plane, heights[(heights < low) | (heights > high)])
    if not outside.size:
        return low, high
    return span([low, high], outside, pad=0.04)


def _near(plane: Plane, heights: Array) -> Array:
    """Keep the heights that could be in sight and leave the data large enough to see."""
    low, high = plane.y.range
    reach = FURTHEST * (high - low)
    return np.asarray(heights[(low - reach < heights) & (heights < high + reach)])
