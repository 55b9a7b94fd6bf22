"""The space that the last hidden layer makes, in which the output is a straight cut or line."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.network import with_bias_unit
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.neural_network.diagram import plane_of
from mlviz.scenes.neural_network.outcome import Outcome, check_drawable
from mlviz.scenes.neural_network.panels import (
    decision_marks,
    loss_panel,
    prediction_panel,
    scene_of,
)
from mlviz.scenes.neural_network.settings import Settings
from mlviz.words import say, say_count, sentences

GRID_LINES = 7  # each way, carried into the hidden space
GRID_POINTS = 25  # on each of them
GRAINS = 512  # across the picture: places are rounded to these, which deflates far better


def hidden(s: Settings, data: Dataset) -> Scene:
    check_drawable(data)
    outcome = Outcome.of(s, data)
    plane = plane_of(data, 48, aspect=1.3)
    before = prediction_panel(outcome, plane, say("Inputs"))
    lines = np.zeros((0, GRID_POINTS, 2))
    if plane.two_features and data.drawable and outcome.wired.shape.sizes[-2] > 1:
        lines = _grid_lines(plane)
        guide = _guide(lines[..., 0], lines[..., 1])
        before = replace(before, marks=[before.marks[0], guide, *before.marks[1:]])
    X = np.vstack([data.X[plane.drawn], plane.inputs_at(*lines.reshape(-1, 2).T)])
    a = _last_layer(outcome, X)
    after = _cut(outcome, plane, a) if data.classes else _line(outcome, plane, a)
    panels = [after, before, loss_panel(outcome)]
    return scene_of(outcome, panels, "/".join(["111100000"] * 7 + ["222200000"] * 3))


def _grid_lines(plane: Plane) -> Array:
    """Straight lines across the data, as places in the plane: (lines, points, 2)."""
    across, along = np.meshgrid(*(np.linspace(0, 1, n) for n in (GRID_LINES, GRID_POINTS)))
    shares = np.concatenate([np.dstack([across.T, along.T]), np.dstack([along.T, across.T])])
    low, high = plane.places.min(axis=0), plane.places.max(axis=0)
    return np.asarray(low + shares * (high - low))


def _guide(x: Array, y: Array) -> Line:
    """Lines from (lines, points) coordinates, or from one set of them a frame."""
    parted = (np.insert(v, v.shape[-1], np.nan, axis=-1).reshape(*v.shape[:-2], -1) for v in (x, y))
    xs, ys = (Each(v) if v.ndim == 2 else v for v in parted)
    return Line(xs, ys, color="muted", width=1, opacity=0.35, hover=None)


def _last_layer(outcome: Outcome, X: Array) -> Array:
    """What the output units are fed for raw rows, without the bias unit: (frames, units, rows)."""
    shape, fed = outcome.wired.shape, outcome.wired.feed(X)
    parts = []
    for thetas in outcome.learned.in_stacks(len(X)):
        a = shape.forward(thetas.astype(fed.dtype), fed)[0][-1][..., 1:, :]
        parts.append(np.broadcast_to(a, (len(thetas), *a.shape[-2:])))
    return np.asarray(np.nan_to_num(np.concatenate(parts).astype(float)).clip(-1e100, 1e100))


def _title(outcome: Outcome) -> str:
    if not outcome.s.layers:
        return say("With no hidden layer, the output sees the inputs")
    return say_count(
        "The same points in the last hidden layer: {n} unit",
        "The same points in the last hidden layer: {n} units",
        outcome.s.layers[-1],
    )


def _snapped(values: Array, axis: Axis) -> Array:
    low, high = axis.range
    grain = 2.0 ** np.floor(np.log2((high - low) / GRAINS))
    kept = values.clip(2 * low - high, 2 * high - low)
    return np.asarray(np.sign(kept) * np.ceil(np.abs(kept) / grain) * grain)


def _line(outcome: Outcome, plane: Plane, a: Array) -> Panel:
    """For a number: y against the output's weighted sum, on which the prediction is straight."""
    Theta = outcome.wired.shape.matrices(outcome.learned.thetas)[-1]
    h = outcome.wired.predictions(Theta @ with_bias_unit(a))
    x = Axis(say("the output's weighted sum of the units"), plane.y.range)
    marks: list[Mark] = [
        Line(x.range, x.range, color="model", width=3.5, label="h(x)"),
        *plane.points(at=(Each(_snapped(h, x)), plane.places[plane.drawn, 1]), rows=None),
    ]
    return Panel(_title(outcome), marks, x, plane.y, note=plane.sampling)


def _directions(W: Array, a: Array) -> Array:
    """Two perpendicular unit vectors a frame, (frames, 2, units), that turn smoothly.

    With one output, the first is along its weights W and the second is the widest spread left.
    With several, they span the plane that holds most of the differences between their weights.
    """
    if W.shape[1] > 1:
        planes = np.linalg.svd(W - W.mean(axis=1, keepdims=True), full_matrices=False)[2][:, :2]
        U, _, V = np.linalg.svd(planes[-1] @ planes.transpose(0, 2, 1))
        return np.asarray(U @ V @ planes)
    first = _unit(np.where(W.any(axis=2, keepdims=True), W, 1))
    centred = a[-1] - a[-1].mean(axis=1, keepdims=True)
    left = centred - first[-1].T @ (first[-1] @ centred)
    widest = np.linalg.eigh(left @ left.T)[1][:, -1]
    widest *= np.sign(widest[np.abs(widest).argmax()])
    second = _unit(widest - (first @ widest)[..., None] * first)
    return np.concatenate([first, second], axis=1)


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _cut(outcome: Outcome, plane: Plane, a: Array) -> Panel:
    """The points and the grid in a plane of the layer, each frame stretched to fill the picture."""
    m, units, classes = len(plane.drawn), a.shape[1], outcome.wired.classes
    Theta = np.nan_to_num(outcome.wired.shape.matrices(outcome.learned.thetas)[-1])
    W = Theta[..., 1:].clip(-1e100, 1e100)
    ways = _directions(W, a[..., :m]) if units > 1 else np.zeros((len(a), 2, 1)) + np.c_[[1, 0]]
    places = ways @ a
    low, high = (end(places[..., :m], axis=2, keepdims=True) for end in (np.min, np.max))
    middle, half = (low + high) / 2, np.where(high - low > 1e-6, (high - low) / 2, 1)
    places = (places - middle) / half
    if units == 1:
        places[:, 1] = 2 * (outcome.data.rows[plane.drawn] * 0.7548776662 % 1) - 1
    window = np.array([[-1.0, 1]] * 3)
    corners = Dataset.of(np.zeros((1, 2)), [0], classes=outcome.data.classes)
    space = Plane(replace(corners, extent=window), 24 if classes == 2 else 56, equal=False)
    x, y = Each(_snapped(places[:, 0, :m], space.x)), Each(_snapped(places[:, 1, :m], space.y))
    marks, exact = list[Mark](), classes <= 3 or units <= 2
    if exact:  # no other direction of the layer changes which output wins
        on_grid = ways.transpose(0, 2, 1) @ (middle + half * space.grid.T)
        marks += decision_marks(space, Theta @ with_bias_unit(on_grid))
    if places.shape[2] > m:
        grid = _snapped(places[..., m:], space.x).reshape(len(a), 2, -1, GRID_POINTS)
        marks.insert(exact, _guide(grid[:, 0], grid[:, 1]))
    marks += plane.points(legend=False, at=(x, y), rows=None)
    across = say("along the output's weights")
    up = say("across the output's weights") if classes == 2 else say("along the outputs' weights")
    if units == 1:
        across, up = say("the unit's output"), say("spread out, to be seen")
    note = sentences(
        say("Turned and stretched to fill the picture."),
        "" if exact else say("The cuts need more than two directions, and are not drawn."),
        plane.sampling,
    )
    axes = Axis(across, space.x.range, ticks=[]), Axis(up, space.y.range, ticks=[])
    return Panel(_title(outcome), marks, *axes, note=note)
