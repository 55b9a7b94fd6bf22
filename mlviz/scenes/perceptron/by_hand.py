"""What the views that turn w by hand share: two features, and frames of weights that are given."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, of_records
from mlviz.models.mapped import only_columns
from mlviz.models.perceptron import with_weights
from mlviz.player.marks import Mark
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.plane import Plane, rings
from mlviz.words import say, sentences

MOST_RINGED = 150


def in_a_plane(data: Dataset) -> Dataset:
    """Return the first two features. A single one is laid along the first axis."""
    if data.n >= 2:
        return only_columns(data, [0, 1])
    second_range = np.ptp(data.extent[0]) * np.array([-0.3, 0.3])
    return replace(
        data,
        X=np.column_stack([data.X, np.zeros(data.m)]),
        features=(*data.features, ""),
        extent=np.insert(data.extent, 1, second_range, axis=0),
    )


def frames_of(weights: Array, data: Dataset, over: str, places: Array, rest: int) -> Frames:
    """Make a frame for each (w₀, w₁, w₂), with no weight on any other feature."""
    padded = np.pad(weights, [(0, 0), (0, data.n)])[:, : data.n + 1]
    fit = with_weights(padded, data.train)
    return of_records(fit, np.arange(len(weights)), places, data, rest, over)


def for_all_features(panel: Panel, data: Dataset) -> Panel:
    """Adapt a panel of `in_a_plane(data)`, which is the data itself only with two features."""
    if data.n == 2:
        return panel
    note = say("Only the first two features are used.") if data.n > 2 else ""
    return replace(panel, note=sentences(note, panel.note), editable=False, row_at=None)


def mistake_rings(plane: Plane, weights: Array) -> list[Mark]:
    """Ring the training examples with y·wᵀx ≤ 0 at each frame, if they are few enough to see."""
    data = plane.data
    examples = plane.drawn[~data.held[plane.drawn]]
    if len(examples) > MOST_RINGED:
        return []
    margins = (2 * data.y[examples] - 1) * (weights @ with_bias(data.X[examples]).T)
    x, y = plane.places[examples].T
    return [rings((x, y), margins <= 0, say("mistake"))]
