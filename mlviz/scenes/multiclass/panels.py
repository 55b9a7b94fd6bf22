"""The merged regions, and a small panel for each classifier."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.player.marks import (
    CLASS_COLORS,
    CLASS_SHAPES,
    Boxes,
    Color,
    Each,
    Field,
    Line,
    Mark,
    Points,
    Text,
)
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.contours import outline
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass.committee import Committee

MOVING, RESTING = 56, 160  # cells across the regions: while training, and on the last frame
MOST_SMALL_POINTS = 900  # in all the small panels together


def merged_panel(team: Committee, plane: Plane, probe: Array) -> Panel:
    (x, y), last = (plane.x.range, plane.y.range), len(team.frames) - 1
    early, _ = _regions(team, plane, team.weights, MOVING)
    (final,), (tied,) = _regions(team, plane, team.weights[-1:], RESTING)
    resting = np.arange(last + 1) == last
    hatch = Line(*outline(tied, x, y), fill="hatch", width=0, opacity=0.55, hover=None)
    look: dict[str, Any] = {"scale": "regions", "opacity": 0.3, "hover": None}
    tie = "tied votes" if team.s.strategy == "ovo" else "0 or 2+ say yes"
    under = [
        Field(Each(early), x, y, shown=Each(~resting), **look),
        Field(final, x, y, shown=Each(resting), **look),
        replace(hatch, label=tie, shown=Each(resting)),  # until then, not all have voted
    ]
    over = [
        Points(*probe, shape="cross", size=17, handles=True, hover="probe", label="probe"),
    ]

    def probe_at(across: float, up: float, handle: int) -> Changes:
        return {"probe": [snap(across, np.ptp(x)), snap(up, np.ptp(y))]}

    sampled = any(_stride(team, plane, side) > 1 for side in team.sides)
    note = (
        "Trained on standardised features. " * team.s.scale
        + "Small panels draw a sample." * sampled
    )
    return plane.panel("Merged", under, over, note.strip(), Action("", probe_at))


def _regions(team: Committee, plane: Plane, weights: Array, cells: int) -> tuple[Array, Array]:
    """The winner and whether votes tie, each (frames, cells, cells). −1 is no winner yet."""
    u, v = np.meshgrid(*[np.linspace(-1, 1, cells, dtype=np.float32)] * 2)
    lines = halfplanes.in_plane(plane, weights)
    lines /= np.abs(lines).max(axis=(1, 2), keepdims=True) + 1e-300
    tally = team.tally(lines.astype(np.float32) @ np.array([0 * u + 1, u, v]).reshape(3, -1))
    winner, tied = decide(tally)
    undecided = tied & (tally.confidence.max(axis=1) == 0)
    regions = np.where(undecided, -1, team.classes.astype(np.int8)[winner])
    return regions.reshape(-1, cells, cells), tied.reshape(-1, cells, cells)


def _seen(team: Committee, plane: Plane, side: Array) -> Array:
    """The drawn rows that one classifier trains on, class by class."""
    data, rows = plane.data, plane.drawn
    rows = rows[~data.held[rows] & np.isin(data.y[rows], team.classes[side != 0])]
    return np.asarray(rows[np.argsort(data.y[rows], kind="stable")])


def _stride(team: Committee, plane: Plane, side: Array) -> int:
    share = (abs(side) @ team.sizes) / plane.data.m
    return int(np.ceil(share * len(plane.drawn) * len(team.sides) / MOST_SMALL_POINTS))


def member_panel(
    team: Committee, k: int, name: str, plane: Plane, probe: Array, says: list[str]
) -> Panel:
    """One classifier, with the rows that it sees and what it says of the probe."""
    side, weights = team.sides[k], team.weights[:, k]
    ours, theirs = team.classes[side.argmax()], team.classes[side.argmin()]
    pair = team.s.strategy == "ovo"
    rival: Color = CLASS_COLORS[theirs] if pair else "muted"
    rows = _seen(team, plane, side)[:: _stride(team, plane, side)]
    labels = plane.data.y[rows]
    colors = tuple(CLASS_COLORS[c] if c == ours else rival for c in range(len(CLASS_COLORS)))
    (left, right), (low, high) = plane.x.range, plane.y.range
    turn = ["model" if now == k else "faint" for now, _ in team.frames[:-1]] + ["faint"]
    size, strip = (7, 0.18) if len(team.sides) <= 6 else (5.5, 0.3)
    floor = low - strip * (high - low)  # of a strip under the picture, for the probe's answer
    marks: list[Mark] = [
        halfplanes.side(plane, weights, CLASS_COLORS[ours]),
        *[halfplanes.side(plane, -weights, rival)] * pair,
        Points(*plane.places[rows].T, color=colors, shape=CLASS_SHAPES, group=labels, size=size),
        halfplanes.line(plane, weights, pinnable=True),
        Points(*probe, shape="cross", size=11, hover="probe"),
        Boxes(left, floor, right, low, color="paper", hover=None),
        Text((left + right) / 2, (floor + low) / 2, Each(says), room=0.95 * (right - left)),
        Boxes(left, floor, right, high, hollow=True, color=Each(turn), hover=None),
    ]
    counts = f"{team.sizes @ (side > 0):,} : {team.sizes @ (side < 0):,}"
    return Panel(name, marks, plane.x, Axis("", (floor, high)), axes=False, note=counts)
