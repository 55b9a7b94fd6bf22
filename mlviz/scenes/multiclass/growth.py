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

SQUARE = Axis("", (-1.12, 1.12))


def growth(s: Settings, data: Dataset) -> Scene:
    K = np.arange(2, max(s.most, 12) + 1)
    sides = [one_vs_one(k) for k in K.tolist()]
    pairs = np.array([len(each) for each in sides])
    rings = [1j * np.exp(-2j * np.pi * np.arange(k) / k) for k in K]  # places, as x + iy
    chords = [
        ring[np.array([each.argmax(1), each.argmin(1)])]
        for ring, each in zip(rings, sides, strict=True)
    ]
    spokes = [np.array([ring, 0 * ring]) for ring in rings]
    rest = [Points(0, 0, color="muted", size=46), Text(0, 0, say("rest"), color="paper", bold=True)]
    x = Axis(
        say("classes K"),
        (1.5, K[-1] + 0.5),
        ticks=[(k, str(k)) for k in K[:: len(K) // 8 + 1].tolist()],
    )

    def both(title: str, label: str, ova: Array, ovo: Array) -> Panel:
        curves = [
            Curve(ova, say("one-vs-all"), "ink", K),
            Curve(ovo, say("one-vs-one"), "model", K),
        ]
        return curves_panel(title, curves, K, x, axis_for(label, ova, ovo, zero=True))

    spoked = [say("One-vs-all: K = {K}", K=k) for k in K]
    chorded = [say("One-vs-one: K(K − 1)/2 = {pairs}", pairs=n) for n in pairs]
    pictures = [
        _graph(spoked, rings, _edges(spokes, "ink"), *rest),
        _graph(chorded, rings, _edges(chords, "model")),
        both(say("How many"), say("classifiers"), K, pairs),
        both(say("How large"), say("rows in each"), K * s.each, 0 * K + 2 * s.each),
    ]
    captions = [
        sentences(
            say(
                "One-vs-all trains {K} classifiers, each on {each:,} rows against {rest:,}.",
                K=k,
                each=s.each,
                rest=(k - 1) * s.each,
            ),
            say_count(
                "One-vs-one trains {n}, on {each:,} against {each:,}.",
                "One-vs-one trains {n}, each on {each:,} against {each:,}.",
                n,
                each=s.each,
            ),
        )
        for k, n in zip(K.tolist(), pairs.tolist(), strict=True)
    ]
    return Scene(
        pictures,
        "01/01/01/23/23",
        Timeline("K", K.tolist(), [f"K = {k}" for k in K], s.most - 2, "most"),
        captions,
        result={"one_vs_all": s.most, "one_vs_one": int(pairs[s.most - 2])},
        history={"K": K, "one_vs_one": pairs},
    )


def _edges(ends: list[Array], color: Color) -> Segments:
    """A stroke for each classifier. Each frame's ends are (2, classifiers)."""
    x, x2 = (Each([frame[end].real for frame in ends]) for end in (0, 1))
    y, y2 = (Each([frame[end].imag for frame in ends]) for end in (0, 1))
    return Segments(x, y, x2, y2, color=color, opacity=0.7, width=1.8, hover=None)


def _graph(titles: list[str], rings: list[Array], *marks: Mark) -> Panel:
    x, y = Each([ring.real for ring in rings]), Each([ring.imag for ring in rings])
    numbers = Each([[str(k + 1) for k in range(len(ring))] for ring in rings])
    nodes = [Points(x, y, size=25, hover=None), Text(x, y, numbers, color="paper", bold=True)]
    return Panel(Each(titles), [*marks, *nodes], SQUARE, SQUARE, axes=False, equal=True)
