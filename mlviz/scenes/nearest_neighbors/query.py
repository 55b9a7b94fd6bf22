"""The query: a place in the picture, its nearest neighbours and their vote."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn.nearest_neighbours import votes
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, Each, Line, Mark, Points, Segments, Table
from mlviz.player.scene import Action, Changes, Panel
from mlviz.scenes.drawing.bars import bars_panel
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane, shortened
from mlviz.words import say
from mlviz.words.numbers import num

MOST_LISTED = 8
MOST_BARS = 6
ANGLES = np.linspace(0, 2 * np.pi, 97)


@dataclass(frozen=True)
class Query:
    """At frame f, the first `ks[f]` of the neighbours vote."""

    x: Array
    neighbours: Array  # indices into the training set, the nearest first
    distances: Array
    ks: Array
    votes: Array  # (frames, K)


def query_at(place: tuple[float, ...], frames: Frames, plane: Plane) -> Query:
    """Find the neighbours of a place in the plane. Other features are at their means."""
    if len(place) == 1 and plane.two_features:
        raise SettingError("query", say("query has 1 number, and needs 2: across and up."))
    train = frames.fit.train
    x = train.X.mean(axis=0)
    given = place[: train.n]
    x[: len(given)] = given
    most = min(frames.whole.places[-1], train.m)
    neighbours, distances = frames.fit.learned.memory.neighbours(x, most)
    ks = np.minimum(frames.places, train.m)
    counts = [votes(train.y[neighbours[:k]], len(train.classes)) for k in ks]
    return Query(x, neighbours, distances, ks, np.array(counts))


def query_panel(picture: DataPicture, query: Query, title: str, note: str = "") -> Panel:
    """Draw the regions, and the query joined to its neighbours. It can be dragged."""
    train = picture.frames.fit.train
    plane = picture.plane
    across = query.x[0]
    up = query.x[1] if plane.two_features else np.mean(plane.y.range)
    ends = plane.places[~plane.data.held][query.neighbours]
    spokes = Segments(
        across,
        up,
        Each([ends[:k, 0] for k in query.ks]),
        Each([ends[:k, 1] for k in query.ks]),
        color=CLASS_COLORS,
        group=Each([train.y[query.neighbours[:k]] for k in query.ks]),
        width=Each(np.where(query.ks > 15, 1.5, 3.0)),
        hover=None,
    )
    under: list[Mark] = [spokes]
    if train.n == 2:
        under.append(_reach(picture, query))
    winners = Each(query.votes.argmax(axis=1)[:, None])
    over = [
        Points(across, up, shape="diamond", size=26, handles=True, label=say("query")),
        Points(across, up, shape="diamond", size=15, color=CLASS_COLORS, group=winners, hover=None),
    ]

    def move(x: float, y: float, handle: int) -> Changes:
        return {"query": [float(f"{x:.6g}"), float(f"{y:.6g}")]}

    action = Action(say("Drag the query."), move)
    return picture.panel(title, under, over, note, action, model=[picture.regions()])


def _reach(picture: DataPicture, query: Query) -> Line:
    """Draw all the places that are as far from the query as its k-th neighbour."""
    units = picture.frames.fit.learned.memory.scaler.deviation
    radii = query.distances[query.ks - 1, None]
    x = query.x[0] + radii * units[0] * np.cos(ANGLES)
    y = query.x[1] + radii * units[1] * np.sin(ANGLES)
    x = x.clip(*span(picture.plane.x.range, pad=1))  # in raw units it can reach very far
    y = y.clip(*span(picture.plane.y.range, pad=1))
    return Line(Each(x), Each(y), dash="dash", width=2, hover=None)


def votes_panel(frames: Frames, query: Query) -> Panel:
    """Draw a bar for each class's share of the vote. Of many classes, those nearest are shown."""
    train = frames.fit.train
    nearest_first = dict.fromkeys([*train.y[query.neighbours], *range(len(train.classes))])
    shown = np.sort(list(nearest_first)[:MOST_BARS])
    names = [shortened(train.classes[k], 14) for k in shown]
    counts = query.votes[:, shown]
    shares = Each(counts / query.ks[:, None])
    written = Each(counts.astype(str).tolist())
    look: dict[str, Any] = {"color": CLASS_COLORS, "group": shown, "hover": None}
    panel = bars_panel(say("Votes"), names, shares, written, reach=1.2, text_size=1.3, **look)
    if len(train.classes) > MOST_BARS:
        return replace(panel, note=say("The {n} nearest classes are shown.", n=MOST_BARS))
    return panel


def neighbours_panel(frames: Frames, query: Query) -> Panel:
    """List the nearest examples, with those that vote lit."""
    train = frames.fit.train
    rows = [[say("neighbour"), say("distance"), say("class")]]
    for rank, index in enumerate(query.neighbours[:MOST_LISTED]):
        name = shortened(train.classes[train.y[index]], 14)
        rows.append([str(rank + 1), num(query.distances[rank], 3), name])
    lit = [[(row, -1) for row in range(1, min(k, MOST_LISTED) + 1)] for k in query.ks]
    return Panel(say("Nearest first"), [Table(rows, lit=Each(lit))], axes=False)
