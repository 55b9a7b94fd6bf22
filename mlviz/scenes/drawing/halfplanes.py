"""A linear classifier in a Plane, drawn exactly: its line, and the side that it calls positive."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Points
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say

REACH = 6.0  # how far lines and tints go, in half-widths of the window
GRIP_CIRCLE = 0.7  # the radius on which the turning handles lie, likewise


def in_plane(plane: Plane, weights: Array) -> Array:
    """Turn w in the data's units into (c, a, b), such that the score is c + au + bv.

    u and v run from −1 to 1 across and up the window.
    """
    x, y = from_window(plane, np.array([0, 1, 0]), np.array([0, 0, 1]))
    middle, right, top = with_bias(plane.inputs_at(x, y))
    return np.asarray(weights @ np.column_stack([middle, right - middle, top - middle]))


def from_window(plane: Plane, u: Array, v: Array) -> tuple[Array, Array]:
    """Turn the window's u and v into the plane's own x and y."""
    left, right = plane.x.range
    low, high = plane.y.range
    return left + (right - left) / 2 * (1 + u), low + (high - low) / 2 * (1 + v)


def line(plane: Plane, weights: Array, **style: Any) -> Line:
    """Draw where the score is 0, for one w or for one a frame. Nothing is drawn for w = 0."""
    x, y = _corners(plane, weights)
    if x.ndim == 1:
        return Line(x[:2], y[:2], hover=None, **style)
    return Line(Each(x[:, :2]), Each(y[:, :2]), hover=None, **style)


def side(plane: Plane, weights: Array, color: Color) -> Line:
    """Tint where the score is above 0, for one w a frame."""
    x, y = _corners(plane, weights)
    return Line(Each(x), Each(y), color=color, fill="tint", width=0, hover=None)


def sides(plane: Plane, weights: Array) -> list[Line]:
    """Tint each side of the boundary in the colour of its class, for one w a frame."""
    return [side(plane, -weights, "class0"), side(plane, weights, "class1")]


def _corners(plane: Plane, weights: Array) -> tuple[Array, Array]:
    """Return a large rectangle on the positive side, whose first edge is the boundary."""
    c, a, b = in_plane(plane, weights).T[..., None]
    steepness = np.hypot(a, b)
    normal_u = np.where(steepness > 0, a / steepness, 1)
    normal_v = np.where(steepness > 0, b / steepness, 0)
    offset = np.clip(-c / steepness, -REACH, REACH)  # of the boundary from the window's middle
    outwards = offset + 2 * REACH * np.array([0, 0, 1, 1])
    sideways = REACH * np.array([-1, 1, 1, -1])
    u = outwards * normal_u - sideways * normal_v
    v = outwards * normal_v + sideways * normal_u
    return from_window(plane, u, v)


def grips(plane: Plane, w: Array) -> tuple[Points, Callable[[float, float, int], list[float]]]:
    """Return handles on the boundary of w, and a function that gives the w after a drag.

    The middle handle slides the line. The other two lie on a circle, so that while one turns the
    line, the other stays where it is. Places are u + iv, so that times i is a quarter turn.
    """
    left, right = plane.x.range
    low, high = plane.y.range
    half_width = (right - left) / 2
    half_height = (high - low) / 2
    c, a, b = in_plane(plane, w).tolist()
    steepness = abs(complex(a, b))
    normal = complex(a, b) / steepness if steepness else 1 + 0j
    offset = float(np.clip(-c / steepness, -0.95, 0.95)) if steepness else 0.0
    spacing = np.sqrt(max(GRIP_CIRCLE**2 - offset**2, 0.2**2))
    sideways = spacing * np.array([0, 1, -1] if plane.two_features else [0])
    handles = (offset + 1j * sideways) * normal

    def moved(x: float, y: float, handle: int) -> list[float]:
        new_normal = normal
        if 0 < handle < len(handles):
            pointer = complex((x - left) / half_width - 1, (y - low) / half_height - 1)
            from_other = pointer - handles[3 - handle]
            if from_other:
                quarter_turn = -1j if handle == 1 else 1j
                new_normal = quarter_turn * from_other / abs(from_other)
        direction = np.array([new_normal.real / half_width, new_normal.imag / half_height])
        slopes = (steepness or 1) * direction
        theta = np.append(-slopes @ [x, y], slopes)[: len(w)]
        return [float(f"{value:.6g}") for value in theta]

    marks = Points(
        *from_window(plane, handles.real, handles.imag),
        color="model",
        shape="square",
        size=12,
        hollow=True,
        handles=True,
        hover=say("Drag the boundary."),
    )
    return marks, moved
