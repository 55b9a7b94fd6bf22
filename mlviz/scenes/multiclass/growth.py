"""K against K(K − 1)/2: how many classifiers each strategy needs, and how large they are."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words.numbers import count

SQUARE = Axis("", (-1.12, 1.12))


def growth(s: Settings, data: Dataset) -> Scene:
    K = np.arange(2, s.most + 1)
    pairs = K * (K - 1) // 2
    rings = [1j * np.exp(-2j * np.pi * np.arange(k) / k) for k in K]  # places, as x + iy
    chords = [ring[np.array(np.triu_indices(len(ring), 1))] for ring in rings]
    spokes = [np.array([ring, 0 * ring]) for ring in rings]
    rest = [Points(0, 0, color="muted", size=46), Text(0, 0, "rest", color="paper", bold=True)]
    x = Axis(
        "classes K",
        (1.5, s.most + 0.5),
        ticks=[(k, str(k)) for k in K[:: len(K) // 8 + 1].tolist()],
    )

    def both(title: str, label: str, ova: Array, ovo: Array) -> Panel:
        curves = [Curve(ova, "one-vs-all", "ink", K), Curve(ovo, "one-vs-one", "model", K)]
        return curves_panel(title, curves, K, x, axis_for(label, ova, ovo, zero=True))

    pictures = [
        _graph([f"One-vs-all: K = {k}" for k in K], rings, _edges(spokes, "ink"), *rest),
        _graph([f"One-vs-one: K(K − 1)/2 = {n}" for n in pairs], rings, _edges(chords, "model")),
        both("How many", "classifiers", K, pairs),
        both("How large", "rows in each", K * s.each, 0 * K + 2 * s.each),
    ]
    captions = [
        f"One-vs-all trains {k} classifiers, each on {s.each:,} rows against {(k - 1) * s.each:,}. "
        f"One-vs-one trains {count(n, 'classifier')}, each on {s.each:,} against {s.each:,}."
        for k, n in zip(K.tolist(), pairs.tolist(), strict=True)
    ]
    return Scene(
        pictures,
        "01/01/01/23/23",
        Timeline("K", K.tolist(), [f"K = {k}" for k in K]),
        captions,
        result={"one_vs_all": s.most, "one_vs_one": int(pairs[-1])},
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
