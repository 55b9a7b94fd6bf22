"""A regression on its data, with a residual from each training point to its prediction."""

from collections.abc import Callable

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Segments
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.plane import Plane

MOST_RESIDUALS = 120

Predict = Callable[[Array], Array]
"""Rows of features -> predictions: (rows,) for one model, or (frames, rows)."""


def curve_panel(data: Dataset, moving: Predict, best: Predict, vertices: int = 160) -> Panel:
    """y over the first feature. Two vertices are enough for a straight line."""
    plane = Plane(data)
    sweep = plane.sweep(vertices)
    rows = plane.drawn[~data.held[plane.drawn]]
    note = f"Residuals of {MOST_RESIDUALS} points." if len(rows) > MOST_RESIDUALS else ""
    rows = rows[:MOST_RESIDUALS]
    x, y = plane.places[rows].T
    along, predicted = np.linspace(*plane.x.range, vertices), Each(moving(data.X[rows]))
    under = [
        Line(along, best(sweep), color="best", dash="dash", width=2, label="best"),
        Segments(x, y, x, predicted, color="alert", opacity=0.55, label="residual"),
    ]
    line = Line(along, Each(moving(sweep)), color="model", width=3.5, label="h(x)", pinnable=True)
    return plane.panel("Data", under, [line], note)
