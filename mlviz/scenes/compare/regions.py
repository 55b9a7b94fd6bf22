"""A model's two regions on the data, one fit a frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.player.marks import Color, Each, Mark
from mlviz.player.scene import Panel
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say


def scores_of(fits: Sequence[Fit[Any]], X: Array) -> Array:
    return np.array([fit.scores(X) for fit in fits], dtype=float)


def regions_panel(
    title: str | Each,
    plane: Plane,
    fits: Sequence[Fit[Any]],
    opacity: Array,
    axes: str,
    color: Color = "ink",
    under: Sequence[Mark] = (),
    **look: Any,
) -> Panel:
    """`opacity` is (frames, drawn rows). `under` is left out of the view along w."""
    look["opacity"] = Each(opacity)
    if along.wanted(axes, plane.data):
        seen = along.Along(
            plane.data, lambda X: _in_common_units(scores_of(fits, X)), say("score, scaled")
        )
        panel = seen.panel(title, color=color)
        points = plane.points(at=_each(*seen.places(plane.data.X[plane.drawn])), **look)
        return replace(panel, marks=[*panel.marks[:3], *points])
    scores = scores_of(fits, plane.grid)
    # A ramp one cell wide each way, so that the colours meet on the boundary and not in steps.
    slopes = np.hypot(*np.gradient(plane.square(scores), axis=(1, 2)))
    steps = slopes.reshape(scores.shape) + 1e-300
    sides = plane.field(
        np.round((scores / steps).clip(-1, 1), 1), low=-1, high=1, opacity=0.22, hover=None
    )
    boundary = plane.boundary(scores, color=color, width=4)
    return plane.panel(title, [sides, *under], [boundary], **look)


def _in_common_units(scores: Array) -> Array:
    return np.asarray(scores / (abs(scores).max(axis=1, keepdims=True) + 1e-300))


def _each(across: Array, up: Array) -> tuple[Each, Array]:
    return Each(across), up
