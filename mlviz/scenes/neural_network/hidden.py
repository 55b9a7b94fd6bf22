"""The space of the last hidden layer, in which the decision boundary or the fit is straight."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.hidden_space import HiddenPlane, hidden_planes, planes_decide
from mlviz.player.marks import Each, Line, Mark, Numbers
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.projection import rounded_from_zero
from mlviz.scenes.neural_network.settings import Settings
from mlviz.scenes.neural_network.training import (
    loss_panel,
    plane_of,
    train,
    training_scene,
)
from mlviz.words import say, say_count, sentences

GRID_LINES = 7  # each way, carried into the hidden space
GRID_POINTS = 25  # on each of them
GRAINS = 512  # across the picture: places are rounded to these, which deflates far better
SCATTER = 0.7548776662  # its multiples, less their whole parts, spread evenly from 0 to 1


def hidden(s: Settings, data: Dataset) -> Scene:
    """Draw the examples as the last hidden layer places them, beside the inputs."""
    frames = train(s, data)
    plane = plane_of(data, 48, aspect=1.3)
    units = frames.fit.learned.wired.shape.sizes[-2]
    grid = np.zeros((2, 0))
    guides = []
    if plane.two_features and data.drawable and units > 1:
        grid = _grid_lines(plane)
        guides.append(_guide(_parted(grid[0]), _parted(grid[1])))
    inputs = DataPicture(frames, plane=plane, score_name=say("output's z"))
    if data.classes:
        space = _classes_panel(_title(s), frames, plane, grid)
    else:
        space = _regression_panel(_title(s), inputs)
    plain = inputs.panel(say("Inputs"), under=guides)
    panels = [space, plain, loss_panel(s, frames)]
    return training_scene(s, frames, panels, "/".join(["111100000"] * 7 + ["222200000"] * 3))


def _title(s: Settings) -> str:
    if not s.layers:
        return say("With no hidden layer, the output sees the inputs")
    return say_count(
        "The same examples in the last hidden layer: {n} unit",
        "The same examples in the last hidden layer: {n} units",
        s.layers[-1],
    )


def _grid_lines(plane: Plane) -> Array:
    """Lay straight lines across the data: x and y of their points, one line after another."""
    which_line = np.repeat(np.linspace(0, 1, GRID_LINES), GRID_POINTS)
    along_it = np.tile(np.linspace(0, 1, GRID_POINTS), GRID_LINES)
    upright = np.column_stack([which_line, along_it])
    level = np.column_stack([along_it, which_line])
    low = plane.places.min(axis=0)
    high = plane.places.max(axis=0)
    return np.asarray(low + np.vstack([upright, level]) * (high - low)).T


def _parted(coordinates: Array) -> Array:
    """Put a gap after each line of the grid, along the last axis."""
    ends = np.arange(GRID_POINTS, coordinates.shape[-1], GRID_POINTS)
    return np.insert(coordinates, ends, np.nan, axis=-1)


def _guide(x: Numbers, y: Numbers) -> Line:
    return Line(x, y, color="muted", width=1, opacity=0.35, hover=None)


def _snapped(values: Array, axis: Axis) -> Array:
    """Keep values near the window, and round them away from 0, so that none changes side."""
    low, high = axis.range
    kept = np.nan_to_num(values).clip(2 * low - high, 2 * high - low)
    return rounded_from_zero(kept, (high - low) / GRAINS)


def _regression_panel(title: str, inputs: DataPicture) -> Panel:
    """Draw y against the output's weighted sum, on which the prediction is a straight line."""
    plane = inputs.plane
    x = Axis(say("the output's weighted sum of the units"), plane.y.range)
    sums = Each(_snapped(inputs.drawn_scores, x))
    marks: list[Mark] = [
        Line(x.range, x.range, color="model", width=3.5, label="h(x)"),
        *plane.points(at=(sums, plane.places[plane.drawn, 1]), rows=None),
    ]
    return Panel(title, marks, x, plane.y, note=plane.sampling)


def _classes_panel(title: str, frames: Frames, plane: Plane, grid: Array) -> Panel:
    """Draw the examples and the grid in a plane of the layer, stretched to fill the picture."""
    data = frames.data
    m = len(plane.drawn)
    units = frames.fit.learned.wired.shape.sizes[-2]
    X = np.vstack([data.X[plane.drawn], plane.inputs_at(*grid)])
    planes = hidden_planes(frames.fit.learned, frames.records, X, m)
    space = _square_window(data)
    x = _snapped(np.array([each.places[0] for each in planes]), space.x)
    y = _snapped(np.array([each.places[1] for each in planes]), space.y)
    if units == 1:
        y[:] = 2 * (data.rows[plane.drawn] * SCATTER % 1) - 1

    notes = [say("Turned and stretched to fill the picture.")]
    marks: list[Mark] = []
    if planes_decide(units, len(data.classes)):
        marks += _decisions(space, planes)
    else:
        notes.append(
            say("The decision boundaries need more than two directions, so are not drawn.")
        )
    if grid.size:
        marks.append(_guide(Each(_parted(x[:, m:])), Each(_parted(y[:, m:]))))
    marks += plane.points(legend=False, at=(Each(x[:, :m]), Each(y[:, :m])), rows=None)

    across, up = _axis_labels(units, len(data.classes))
    x_axis = Axis(across, space.x.range, ticks=[])
    y_axis = Axis(up, space.y.range, ticks=[])
    return Panel(title, marks, x_axis, y_axis, note=sentences(*notes, plane.sampling))


def _square_window(data: Dataset) -> Plane:
    """Make a plane that holds −1 to 1 each way."""
    origin = Dataset.of(np.zeros((1, 2)), [0], classes=data.classes)
    extent = np.array([[-1.0, 1.0]] * 3)
    resolution = 24 if len(data.classes) == 2 else 56
    return Plane(replace(origin, extent=extent), resolution, equal=False)


def _decisions(space: Plane, planes: list[HiddenPlane]) -> list[Mark]:
    """Shade the plane by what the output layer makes of each place in it."""
    scores = np.array([each.scores_at(space.grid.T) for each in planes])
    if scores.shape[1] > 1:
        winners = scores.argmax(axis=1)
        regions = space.field(winners, scale="regions", hover=None)
        return [regions, space.borders(winners, scores.transpose(0, 2, 1))]
    z = scores[:, 0]
    return [
        space.field(sigmoid(z), hover=say("probability")),
        space.boundary(z, width=3, label=say("decision boundary")),
    ]


def _axis_labels(units: int, classes: int) -> tuple[str, str]:
    if units == 1:
        return say("the unit's output"), say("spread out, to be seen")
    if classes == 2:
        return say("along the output's weights"), say("across the output's weights")
    return say("first direction"), say("second direction")
