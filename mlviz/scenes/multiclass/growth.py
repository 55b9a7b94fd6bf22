"""K against K(K − 1)/2: how many classifiers each strategy needs, and how large they are."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.multiclass import one_vs_one
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words import say, say_count, sentences

LEAST_SHOWN = 12  # the timeline goes at least to this many classes
SQUARE = Axis("", (-1.12, 1.12))


def growth(s: Settings, data: Dataset) -> Scene:
    """Draw the classes round a circle and each classifier as an edge, for each K in turn."""
    K = np.arange(2, max(s.most, LEAST_SHOWN) + 1)
    pairs = [one_vs_one(k) for k in K.tolist()]
    counts = np.array([len(sides) for sides in pairs])
    circles = [_round_a_circle(k) for k in K.tolist()]
    centres = [np.zeros_like(circle) for circle in circles]
    firsts = [circle[sides.argmax(axis=1)] for circle, sides in zip(circles, pairs, strict=True)]
    seconds = [circle[sides.argmin(axis=1)] for circle, sides in zip(circles, pairs, strict=True)]
    panels = [
        _graph(
            [say("One-vs-all: K = {K}", K=k) for k in K],
            circles,
            _edges(circles, centres, "ink"),
            Points(0, 0, color="muted", size=46),
            Text(0, 0, say("rest"), color="paper", bold=True),
        ),
        _graph(
            [say("One-vs-one: K(K − 1)/2 = {pairs}", pairs=n) for n in counts],
            circles,
            _edges(firsts, seconds, "model"),
        ),
        _chart(say("Number of classifiers"), say("classifiers"), K, K, counts),
        _chart(
            say("Size of each training set"),
            say("examples"),
            K,
            K * s.each,
            np.full(len(K), 2 * s.each),
        ),
    ]
    rest = s.most - 2
    return Scene(
        panels,
        "01/01/01/23/23",
        Timeline("K", K.tolist(), [f"K = {k}" for k in K], rest, "most"),
        [_caption(k, n, s.each) for k, n in zip(K.tolist(), counts.tolist(), strict=True)],
        result={"one_vs_all": s.most, "one_vs_one": int(counts[rest])},
        history={"K": K, "one_vs_one": counts},
    )


def _caption(K: int, pairs: int, each: int) -> str:
    one_vs_all = say(
        "One-vs-all trains {K} classifiers, each on {each:,} examples against {rest:,}.",
        K=K,
        each=each,
        rest=(K - 1) * each,
    )
    one_vs_one = say_count(
        "One-vs-one trains {n}, on {each:,} against {each:,}.",
        "One-vs-one trains {n}, each on {each:,} against {each:,}.",
        pairs,
        each=each,
    )
    return sentences(one_vs_all, one_vs_one)


def _round_a_circle(K: int) -> Array:
    """Place K classes clockwise from the top: (K, 2)."""
    angles = 2 * np.pi * np.arange(K) / K
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _coordinates(places: list[Array]) -> tuple[Each, Each]:
    return Each([frame[:, 0] for frame in places]), Each([frame[:, 1] for frame in places])


def _edges(starts: list[Array], ends: list[Array], color: Color) -> Segments:
    edges = (*_coordinates(starts), *_coordinates(ends))
    return Segments(*edges, color=color, opacity=0.7, width=1.8, hover=None)


def _graph(titles: list[str], circles: list[Array], *marks: Mark) -> Panel:
    x, y = _coordinates(circles)
    numbers = Each([[str(k + 1) for k in range(len(circle))] for circle in circles])
    nodes = [Points(x, y, size=25, hover=None), Text(x, y, numbers, color="paper", bold=True)]
    return Panel(Each(titles), [*marks, *nodes], SQUARE, SQUARE, axes=False, equal=True)


def _chart(title: str, label: str, K: Array, of_all: Array, of_pairs: Array) -> Panel:
    """Draw one quantity against K, for one-vs-all and for one-vs-one."""
    curves = [
        Curve(of_all, say("one-vs-all"), "ink", K),
        Curve(of_pairs, say("one-vs-one"), "model", K),
    ]
    ticks = [(k, str(k)) for k in K[:: len(K) // 8 + 1].tolist()]
    x = Axis(say("classes K"), (1.5, K[-1] + 0.5), ticks=ticks)
    return curves_panel(title, curves, K, x, axis_for(label, of_all, of_pairs, zero=True))
