"""The network beside what it predicts, and the space that its last hidden layer makes."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.errors import InputError
from mlviz.learn.network import with_bias_unit
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.wiring import in_layer
from mlviz.scenes.neural_network.diagram import MOST_SHOWN, RANGES, diagram, plane_of
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.panels import (
    decision_marks,
    loss_panel,
    prediction_panel,
    scene_of,
)
from mlviz.scenes.neural_network.settings import MOST_LAYERS, Settings

GRID_LINES = 7  # each way, carried into the hidden space
GRID_POINTS = 25  # on each of them


def network(s: Settings, data: Dataset) -> Scene:
    """A tall network takes the full height; otherwise the prediction does."""
    _check_classes(data)
    outcome = Outcome.of(s, data)
    tall = max(outcome.model.network.sizes) > MOST_SHOWN - 2
    plane = plane_of(data, 60, aspect=1.3 if tall else 0.98)
    panels = [
        diagram(outcome, *((565, 510) if tall else (505, 355))),
        prediction_panel(outcome, plane, "Output"),
        loss_panel(outcome),
    ]
    if tall:
        return scene_of(outcome, panels, "/".join(["000001111"] * 7 + ["000002222"] * 3))
    return scene_of(outcome, panels, "/".join(["01"] * 7 + ["21"] * 3))


def hidden(s: Settings, data: Dataset) -> Scene:
    _check_classes(data)
    note = ""
    if s.layers[-1:] != (2,):
        if len(s.layers) == MOST_LAYERS:
            raise InputError("layers: this view needs a last hidden layer of 2 units, to draw it.")
        s, note = s.model_copy(update={"layers": (*s.layers, 2)}), "A layer of 2 was added to draw."
    outcome = Outcome.of(s, data)
    plane = plane_of(data, 48, aspect=1.3)
    lines = _grid_lines(plane)
    before = prediction_panel(outcome, plane, "Inputs")
    guide = _guide(lines[..., 0], lines[..., 1])
    before = replace(before, marks=[before.marks[0], guide, *before.marks[1:]])
    panels = [_hidden_space(outcome, plane, lines, note), before, loss_panel(outcome)]
    return scene_of(outcome, panels, "/".join(["111100000"] * 7 + ["222200000"] * 3))


def _check_classes(data: Dataset) -> None:
    if len(data.classes) > MOST_CLASSES:
        raise InputError(
            f"This data has {len(data.classes)} classes, and at most {MOST_CLASSES} can be drawn. "
            "Choose a positive class, or see the Digits view."
        )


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
    return Line(xs, ys, color="muted", width=1, opacity=0.45, hover=None)


def _hidden_space(outcome: Outcome, plane: Plane, lines: Array, note: str) -> Panel:
    """The points and the grid at their last hidden activations, where the output is linear."""
    data, model, thetas = outcome.data, outcome.model, outcome.run.thetas
    rows = data.take(plane.drawn)
    X = model.feed(np.vstack([rows.X, plane.inputs_at(*lines.reshape(-1, 2).T)]))
    a = np.array([model.network.forward(theta, X)[0][-1][1:] for theta in thetas])
    reach = np.nan_to_num(a[..., : rows.m], posinf=0).max() or 1
    extent = RANGES.get(outcome.s.activation, (0.0, float(reach)))
    grain = 2.0 ** np.floor(np.log2(extent[1] - extent[0]) - 9)  # a pixel: it deflates far better
    a = np.round(a / grain) * grain
    layer = len(outcome.s.layers) + 1
    space = Plane(
        replace(
            rows,
            X=np.full((rows.m, 2), extent[0]),
            features=(in_layer("a", layer, 1), in_layer("a", layer, 2)),
            extent=np.array([extent] * 3, dtype=float),
        ),
        resolution=32 if model.classes == 2 else 64,
        equal=False,
    )
    scores = model.network.matrices(thetas)[-1] @ with_bias_unit(space.grid.T)
    points = space.points(legend=False, rows=None)[0]
    moved: dict[str, Any] = {"x": Each(a[:, 0, : rows.m]), "y": Each(a[:, 1, : rows.m])}
    grid = a[..., rows.m :].reshape(len(a), 2, *lines.shape[:2])
    field, *cuts = decision_marks(space, scores)
    marks: list[Mark] = [field, _guide(grid[:, 0], grid[:, 1]), *cuts, replace(points, **moved)]
    return Panel("The same points in the last hidden layer", marks, space.x, space.y, note=note)
