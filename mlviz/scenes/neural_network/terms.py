"""Why a network: polynomial terms explode with the number of features, and its weights do not."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.network import Architecture
from mlviz.learn.run import Array
from mlviz.models.terms import term_count
from mlviz.player.marks import Boxes, Each, Mark, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.neural_network.settings import FEATURE_COUNTS, Settings
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num


def terms(s: Settings, _: Dataset) -> Scene:
    """Count both kinds of weight, with a frame for each number of features."""
    ns = sorted({*FEATURE_COUNTS, s.width})
    polynomial = [term_count(n, s.degree) + 1 for n in ns]
    network = [Architecture((n, *s.layers, 1)).count for n in ns]
    counts = np.array([polynomial, network], dtype=float)
    rest = ns.index(s.width)
    labels = [say_count("{n:,} feature", "{n:,} features", n) for n in ns]
    return Scene(
        [_growth(np.array(ns), counts, s.degree), _squares(counts)],
        "00011",
        Timeline("n", ns, labels, rest, "width"),
        [_caption(n, polynomial[k], network[k], s.degree) for k, n in enumerate(ns)],
        result={"terms": polynomial[rest], "network_weights": network[rest]},
        history={"features": np.array(ns), "terms": counts[0], "network_weights": counts[1]},
    )


def _whole(count: float) -> str:
    return f"{count:,.0f}" if count < 1e13 else num(count, 3)


def _growth(ns: Array, counts: Array, degree: int) -> Panel:
    polynomial, network = counts
    curves = [
        Curve(polynomial, say("polynomial of degree {degree}", degree=degree), "ink", ns),
        Curve(network, say("network"), "model", ns),
    ]
    x = Axis(say("features n"), (0.8, 13_000), log=True)
    y = Axis(say("weights to learn"), (1, max(3 * counts.max(), 1e12)), log=True)
    return curves_panel(say("Weights to learn"), curves, ns, x, y)


def _squares(counts: Array) -> Panel:
    """Draw two squares a frame, with areas in the ratio of the counts."""
    sides = np.sqrt(counts / counts.max(axis=0)).clip(min=0.008).T
    tops = np.array([2.45, 1.12])
    labels = []
    for polynomial, network in counts.T:
        first = say("Polynomial: {count}", count=_whole(polynomial))
        second = say("Network: {count}", count=_whole(network))
        labels.append([first, second])
    squares = Boxes(
        0,
        Each(tops - sides),
        Each(sides),
        tops,
        color=("ink", "model"),
        group=[0, 1],
        opacity=0.75,
        hover=None,
    )
    marks: list[Mark] = [
        squares,
        Text(0, tops, Each(labels), align="left", dy=0.9, size=1.3, bold=True),
    ]
    x = Axis("", (0, 1.9))
    y = Axis("", (0.1, 2.7))
    return Panel(say("The same counts as areas"), marks, x, y, axes=False, equal=True)


def _caption(n: int, polynomial: int, network: int, degree: int) -> str:
    counted = say(
        "With n = {n:,}, degree {degree} has {terms} terms, the bias included, "
        "and the network has {weights} weights.",
        n=n,
        degree=degree,
        terms=_whole(polynomial),
        weights=_whole(network),
    )
    side = round(n**0.5)
    if n >= 100 and side**2 == n:
        return sentences(counted, say("That n is a picture of {side} × {side} pixels.", side=side))
    return counted
