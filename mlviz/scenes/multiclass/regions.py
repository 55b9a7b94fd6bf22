"""The exact shape of each class's region, as convex polygons cut from the window.

Everything is in the window's own u and v, from −1 to 1. A line (c, a, b) scores c + au + bv.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlviz.learn.run import Array

Polygon = list[tuple[float, float]]
WINDOW: Polygon = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


class Cell(NamedTuple):
    """A polygon that no pair's boundary crosses, with each class's votes there."""

    corners: Polygon
    votes: list[int]

    @property
    def leaders(self) -> list[int]:
        """The classes with most votes."""
        most = max(self.votes)
        return [k for k, votes in enumerate(self.votes) if votes == most]


def by_highest_score(lines: Array) -> list[list[Polygon]]:
    """Return each class's region, given a line for each class. Untrained lines share out none."""
    regions: list[list[Polygon]] = [[] for _ in lines]
    if lines.any():
        for k, part in _highest(WINDOW, lines.tolist(), range(len(lines))):
            regions[k].append(part)
    return regions


def all_say_no(lines: Array) -> list[Polygon]:
    """Return the region in which every line scores below 0, if there is one."""
    polygon = WINDOW
    for line in lines.tolist():
        polygon = _clip(polygon, line, sign=-1)
    return [polygon] if polygon else []


def by_votes(lines: Array, sides: Array) -> list[list[Polygon]]:
    """Return each class's region, given a line for each pair. Sums of scores break a tie."""
    sums = (sides.T @ lines).tolist()
    regions: list[list[Polygon]] = [[] for _ in sums]
    for cell in _cells(lines, sides):
        for k, part in _highest(cell.corners, sums, cell.leaders):
            regions[k].append(part)
    return regions


def tied_votes(lines: Array, sides: Array) -> list[Polygon]:
    """Return the region in which several classes have the most votes."""
    return [cell.corners for cell in _cells(lines, sides) if len(cell.leaders) > 1]


def _cells(lines: Array, sides: Array) -> list[Cell]:
    """Cut the window along each pair's boundary in turn, and count the votes in every piece."""
    cells = [Cell(WINDOW, [0] * sides.shape[1])]
    for line, side in zip(lines.tolist(), sides.tolist(), strict=True):
        if not any(line):  # a pair that scores 0 everywhere has no vote
            continue
        halves = []
        for cell in cells:
            for sign in (1, -1):
                if half := _clip(cell.corners, line, sign):
                    votes = cell.votes.copy()
                    votes[side.index(sign)] += 1
                    halves.append(Cell(half, votes))
        cells = halves
    return [cell for cell in cells if any(cell.votes)]


def _highest(
    polygon: Polygon, lines: Sequence[Sequence[float]], among: Sequence[int]
) -> Iterator[tuple[int, Polygon]]:
    """Yield the part in which each line `among` scores highest. Of equal lines the first wins."""
    for k in among:
        part = polygon
        for j in among:
            lead = [ours - theirs for ours, theirs in zip(lines[k], lines[j], strict=True)]
            if j < k or any(lead):
                part = _clip(part, lead)
        if part:
            yield k, part


def _clip(polygon: Polygon, line: Sequence[float], sign: int = 1) -> Polygon:
    """Return the part of the polygon in which `sign` × the line's score is above 0."""
    c, a, b = line
    scores = [sign * (c + a * u + b * v) for u, v in polygon]
    if not scores or max(scores) <= 0:
        return []
    if min(scores) >= 0:
        return polygon
    kept = []
    for i, (u, v) in enumerate(polygon):
        if (scores[i] > 0) != (scores[i - 1] > 0):  # the edge from the corner before crosses 0
            u_before, v_before = polygon[i - 1]
            share = scores[i - 1] / (scores[i - 1] - scores[i])
            kept.append((u_before + share * (u - u_before), v_before + share * (v - v_before)))
        if scores[i] > 0:
            kept.append((u, v))
    return kept
