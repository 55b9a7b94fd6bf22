"""The exact shape of each class's region, as convex pieces cut from the window.

Everything is in the window's own u and v, from −1 to 1. A line (c, a, b) scores c + au + bv.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array

Polygon = list[tuple[float, float]]
WINDOW: Polygon = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


class Cell(NamedTuple):
    """A piece that no pair's boundary crosses, with each class's votes there."""

    corners: Polygon
    votes: tuple[float, ...]


def clip(polygon: Polygon, line: Sequence[float], sign: int = 1) -> Polygon:
    """The part in which `sign` × the line's score is above 0."""
    c, a, b = line
    scores = [sign * (c + a * u + b * v) for u, v in polygon]
    if not scores or max(scores) <= 0:
        return []
    if min(scores) >= 0:
        return polygon
    kept, (u0, v0), z0 = [], polygon[-1], scores[-1]
    for (u, v), z in zip(polygon, scores, strict=True):
        if (z > 0) != (z0 > 0):
            share = z0 / (z0 - z)
            kept.append((u0 + share * (u - u0), v0 + share * (v - v0)))
        if z > 0:
            kept.append((u, v))
        u0, v0, z0 = u, v, z
    return kept


def highest(
    polygon: Polygon, lines: Sequence[Sequence[float]], among: Sequence[int]
) -> Iterator[tuple[int, Polygon]]:
    """Where each of the lines `among` scores highest. Of equal lines the first wins."""
    for k in among:
        part, (c, a, b) = polygon, lines[k]
        for j in among:
            lead = c - lines[j][0], a - lines[j][1], b - lines[j][2]
            part = clip(part, lead) if j < k or any(lead) else part
        if part:
            yield k, part


def all_say_no(lines: Array) -> Polygon:
    polygon = WINDOW
    for line in lines.tolist():
        polygon = clip(polygon, line, -1)
    return polygon


def voted(cells: list[Cell], line: Sequence[float], side: Sequence[int]) -> list[Cell]:
    """The cells once one more pair has voted. One that scores 0 everywhere has no vote."""
    if not any(line):
        return cells
    return [
        Cell(part, tuple(n + (k == sign) for n, k in zip(cell.votes, side, strict=True)))
        for cell in cells
        for sign in (1, -1)
        if (part := clip(cell.corners, line, sign))
    ]


def by_votes(lines: Array, sides: Array, turns: Array) -> Iterator[list[Cell]]:
    """The cells at each frame. The pairs before the one in training have had their last word."""
    cells, done, pairs = [Cell(WINDOW, (0,) * sides.shape[1])], 0, sides.tolist()
    for frame, turn in zip(lines.tolist(), turns.tolist(), strict=True):
        for k in range(done, turn):
            cells = voted(cells, frame[k], pairs[k])
        done = turn
        yield voted(cells, frame[turn], pairs[turn])


def leaders(cell: Cell) -> list[int]:
    most = max(cell.votes)
    return [k for k, votes in enumerate(cell.votes) if votes == most]


def outlines(polygons: list[Polygon]) -> Array:
    """(2, vertices), with NaN between the polygons."""
    gap = [(np.nan, np.nan)]
    return np.array([corner for each in polygons for corner in each + gap] or gap).T
