"""What the views that turn w by hand share: two features, and the model that a w makes."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.narrowed import first_features
from mlviz.models.perceptron import Perceptron
from mlviz.player.marks import Each, Mark, Points
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.accuracy import held_out_accuracy
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

MOST_RINGED = 150


def in_a_plane(data: Dataset) -> Dataset:
    """The first two features. A single one is laid along the first axis."""
    if data.n >= 2:
        return first_features(data, 2)
    return replace(
        data,
        X=np.column_stack([data.X, np.zeros(data.m)]),
        features=(*data.features, ""),
        extent=np.insert(data.extent, 1, np.ptp(data.extent[0]) * np.array([-0.3, 0.3]), axis=0),
    )


def as_drawn(panel: Panel, data: Dataset) -> Panel:
    """A panel of `in_a_plane(data)`, which is the data itself only if that has two features."""
    if data.n == 2:
        return panel
    note = say("Only the first two features are used.") if data.n > 2 else ""
    return replace(panel, note=sentences(note, panel.note), editable=False, row_at=None)


def fit_of(w: Array, data: Dataset) -> Fit[Any]:
    """The perceptron that has this w in the plane, and no weight on any other feature."""
    whole = np.append(w, np.zeros(data.n))[: data.n + 1]
    return Perceptron(steps=0, start=(*whole,), prove=False).fit(data.train)


def wrong_rings(plane: Plane, weights: Array) -> list[Mark]:
    """Round the training rows that each frame's w gets wrong, if there are few enough to tell."""
    data = plane.data
    if len(rows := plane.drawn[~data.held[plane.drawn]]) > MOST_RINGED:
        return []
    scores = weights[:, :1] + weights[:, 1:] @ data.X[rows].T
    sizes, (x, y) = Each(19 * ((2 * data.y[rows] - 1) * scores <= 0)), plane.places[rows].T
    return [Points(x, y, color="alert", size=sizes, hollow=True, hover=None, label=say("wrong"))]


def held_out_scores(weights: Array, flat: Dataset) -> list[str]:
    """A sentence for each w, or nothing if no rows are held out."""
    if not (rows := flat.heldout).m:
        return [""] * len(weights)
    shares = (np.mean((w[0] + rows.X @ w[1:] > 0) == rows.y) for w in weights)
    return [held_out_accuracy(share) for share in shares]
