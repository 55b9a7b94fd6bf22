"""The merged regions, and a small panel for each classifier."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Color, Each, Line, Mark, Points
from mlviz.player.scene import Action, Changes, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass import regions
from mlviz.scenes.multiclass.training import Training
from mlviz.scenes.multiclass.window import Window
from mlviz.words import say, sentences

MOST_SMALL = 6  # panels
MOST_SMALL_POINTS = 900  # in all the small panels together


def merged_panel(t: Training, data: Dataset, window: Window, probe: Array) -> Panel:
    plane, last = window.plane, len(t.records) - 1
    resting = Each(np.arange(last + 1) == last)
    pieces, doubtful = _pieces(t, halfplanes.in_plane(plane, t.weights @ window.lift.T))
    under: list[Mark] = []
    for j, k in enumerate(t.classes):
        frames = [_placed(plane, [part for won, part in frame if won == j]) for frame in pieces]
        x, y = (Each(each) for each in zip(*frames, strict=True))
        under.append(Line(x, y, color=CLASS_COLORS[k], fill="tint", width=0, hover=None))
    if doubtful:  # only at rest: until then, not all have had their say
        label, ink = (say("tied votes"), 0.8) if t.s.strategy == "ovo" else (say("all say no"), 0.4)
        hatch = Line(*_placed(plane, doubtful), fill="hatch", width=0, opacity=ink, hover=None)
        under.append(replace(hatch, label=label, shown=resting))
    over = [Points(*probe, shape="cross", size=17, handles=True, label=say("probe"))]
    if data.n > 2:
        rows = plane.drawn
        across, up = plane.places[rows[t.fit.predict(data.X[rows]) != data.y[rows]]].T
        ring = Points(across, up, color="alert", size=17, hollow=True, hover=None, shown=resting)
        over.insert(0, replace(ring, label=say("wrong") if len(across) else ""))

    def probe_at(across: float, up: float, handle: int) -> Changes:
        place = [snap(across, np.ptp(plane.x.range)), snap(up, np.ptp(plane.y.range))]
        return {"probe": place, "axes": t.s.axes} if data.n > 2 else {"probe": place}

    note = sentences(
        say("All {n} features, flattened.", n=data.n) * (plane.data.n < data.n),
        say("Trained on standardised features.") * t.s.scale,
        say("Small panels: the pairs of the probe's winner.") * (len(t.sides) > MOST_SMALL),
        say("Small panels draw a sample.")
        * any(_stride(t, plane, k) > 1 for k in range(len(t.sides))),
    )
    panel = plane.panel(say("Who wins"), under, over, note, Action("", probe_at))
    return replace(panel, editable=data.drawable, row_at=window.row_at)


def _pieces(
    t: Training, lines: Array
) -> tuple[list[list[tuple[int, regions.Polygon]]], list[regions.Polygon]]:
    """Each frame's pieces with their winners, and where the last frame's answer is in doubt."""
    everyone = range(len(t.classes))
    if t.s.strategy != "ovo":
        pieces = [
            [*regions.highest(regions.WINDOW, frame.tolist(), everyone)] if frame.any() else []
            for frame in lines
        ]
        nobody = regions.all_say_no(lines[-1]) if t.s.strategy == "ova" else []
        return pieces, [nobody] if nobody else []
    pieces = []
    for frame, cells in zip(lines, regions.by_votes(lines, t.sides, t.turns), strict=True):
        sums = (t.sides.T @ frame).tolist()
        decided = [cell for cell in cells if any(cell.votes)]
        pieces.append(
            [
                won
                for cell in decided
                for won in regions.highest(cell.corners, sums, regions.leaders(cell))
            ]
        )
    return pieces, [cell.corners for cell in decided if len(regions.leaders(cell)) > 1]


def _placed(plane: Plane, polygons: list[regions.Polygon]) -> tuple[Array, Array]:
    (u, v), (left, right), (low, high) = regions.outlines(polygons), plane.x.range, plane.y.range
    return left + (right - left) * (u + 1) / 2, low + (high - low) * (v + 1) / 2


def worth_showing(t: Training, winner: int) -> list[int]:
    """Every classifier or, if they are too many, those in which the probe's winner takes part."""
    few = len(t.sides) <= MOST_SMALL
    return [k for k, side in enumerate(t.sides) if few or side[winner]][:MOST_SMALL]


def _stride(t: Training, plane: Plane, k: int) -> int:
    share = t.counts[k].sum() / plane.data.m
    return int(
        np.ceil(share * len(plane.drawn) * min(len(t.sides), MOST_SMALL) / MOST_SMALL_POINTS)
    )


def small_panels(t: Training, window: Window, probe: Array, shown: list[int]) -> list[Panel]:
    """Each classifier with the rows that it sees; for softmax, each class's probability."""
    plane, weights = window.plane, t.weights @ window.lift.T
    data, pair = plane.data, t.s.strategy == "ovo"
    drawn = plane.drawn[~data.held[plane.drawn]]
    drawn = drawn[np.argsort(data.y[drawn], kind="stable")]
    (left, right), (low, high) = plane.x.range, plane.y.range
    coarse, panels = Plane(data, resolution=36, equal=False), []
    if t.s.strategy == "softmax":
        chances = softmax(with_bias(coarse.grid) @ weights.swapaxes(1, 2))
    for k in shown:
        title, side, counts = t.titles[k], t.sides[k], t.counts[k]
        ours = CLASS_COLORS[t.classes[side.argmax()]]
        rival: Color = CLASS_COLORS[t.classes[side.argmin()]] if pair else "muted"
        rows = drawn[np.isin(data.y[drawn], t.classes[side != 0])][:: _stride(t, plane, k)]
        colors = tuple(ours if color == ours else rival for color in CLASS_COLORS)
        across, up = plane.places[rows].T
        size = 6.5 if len(rows) > 20 else 9.5
        points = Points(across, up, color=colors, shape=CLASS_SHAPES, group=data.y[rows], size=size)
        marks: list[Mark]
        if t.s.strategy == "softmax":
            shade = coarse.field(chances[..., k], scale="heat", color=ours, opacity=0.45, hover="h")
            marks, title, note = [shade, points], say("Chance of {name}", name=title), ""
        else:
            marks = [
                halfplanes.side(plane, weights[:, k], ours),
                *[halfplanes.side(plane, -weights[:, k], rival)] * pair,
                points,
                halfplanes.line(plane, weights[:, k], pinnable=True),
            ]
            note = say("{ours:,} vs {theirs:,} rows", ours=counts[0], theirs=counts[1])
        turn = ["model" if now == k else "faint" for now in t.turns[:-1]] + ["faint"]
        marks += [
            Points(*probe, shape="cross", size=11, hover=say("probe")),
            Boxes(left, low, right, high, hollow=True, color=Each(turn), hover=None),
        ]
        panels.append(Panel(title, marks, plane.x, plane.y, axes=False, note=note))
    return panels
