"""A linear classifier in a Plane, drawn exactly: its line, and the side that it calls positive."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Points
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say

REACH = 6.0  # in half-widths of the window
GRIP_CIRCLE = 0.7


def in_plane(plane: Plane, weights: Array) -> Array:
    """w in the data's units -> (c, a, b), where the score is c + au + bv.

    u and v run from −1 to 1 across the window.
    """
    (left, right), (low, high) = plane.x.range, plane.y.range
    x, y = (left + right) / 2, (low + high) / 2
    inputs = with_bias(plane.inputs_at(np.array([x, right, x]), np.array([y, y, high])))
    inputs[1:] -= inputs[0]
    return np.asarray(weights @ inputs.T)


def line(plane: Plane, weights: Array, **style: Any) -> Line:
    """Where the score is 0, for one w or for one a frame. Nothing is drawn for w = 0."""
    x, y = (part[..., :2] for part in _corners(plane, weights))
    if x.ndim == 1:
        return Line(x, y, hover=None, **style)
    return Line(Each(x), Each(y), hover=None, **style)


def side(plane: Plane, weights: Array, color: Color) -> Line:
    """A tint where the score is above 0, for one w a frame."""
    x, y = _corners(plane, weights)
    return Line(Each(x), Each(y), color=color, fill="tint", width=0, hover=None)


def _corners(plane: Plane, weights: Array) -> tuple[Array, Array]:
    """A rectangle on the positive side, larger than the window. Its first edge is the boundary."""
    c, a, b = in_plane(plane, weights).T[..., None]
    length = np.hypot(a, b)
    a, b = np.where(length > 0, a / length, 1), np.where(length > 0, b / length, 0)
    edge = np.clip(-c / length, -REACH, REACH)
    across = edge + 2 * REACH * np.array([0, 0, 1, 1])
    along = REACH * np.array([-1, 1, 1, -1])
    (left, right), (low, high) = plane.x.range, plane.y.range
    return (
        left + (right - left) / 2 * (1 + across * a - along * b),
        low + (high - low) / 2 * (1 + across * b + along * a),
    )


def grips(plane: Plane, w: Array) -> tuple[Points, Callable[[float, float, int], list[float]]]:
    """Handles on the boundary of w, and the w that a drag of one to a place gives.

    The middle one slides the line. The other two lie on a circle, so that while one turns the
    line, the other stays where it is. For one or two features.
    """
    (left, right), (low, high) = plane.x.range, plane.y.range
    middle, half = complex(left + right, low + high) / 2, complex(right - left, high - low) / 2
    c, a, b = in_plane(plane, w).tolist()
    steepness = abs(complex(a, b))
    normal = complex(a, b) / steepness if steepness else 1 + 0j
    offset = float(np.clip(-c / steepness, -0.95, 0.95)) if steepness else 0.0
    reach = np.sqrt(max(GRIP_CIRCLE**2 - offset**2, 0.2**2))
    held = (offset + 1j * reach * np.array([0, 1, -1] if plane.two_features else [0])) * normal

    def moved(x: float, y: float, handle: int) -> list[float]:
        at = complex((x - middle.real) / half.real, (y - middle.imag) / half.imag)
        way = normal
        if 0 < handle < len(held) and (along := at - held[3 - handle]):
            way = along / abs(along) * (-1j if handle == 1 else 1j)
        slopes = (steepness or 1) * np.array([way.real / half.real, way.imag / half.imag])
        theta = np.append(-slopes @ [x, y], slopes)[: len(w)]
        return [float(f"{value:.6g}") for value in theta]

    x, y = middle.real + half.real * held.real, middle.imag + half.imag * held.imag
    look: dict[str, Any] = {"color": "model", "shape": "square", "size": 12, "hollow": True}
    return Points(x, y, handles=True, hover=say("Drag the boundary."), **look), moved
