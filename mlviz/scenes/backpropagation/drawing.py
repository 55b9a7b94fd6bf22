"""A small network drawn with its numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Mark, Points, Text, Words
from mlviz.player.scene import Action
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import say


def centres(wiring: Wiring) -> tuple[Array, Array]:
    """x and y of every unit but the biases, column by column."""
    return np.repeat(wiring.xs, wiring.sizes), np.concatenate([ys[1:] for ys in wiring.ys])


def circles(wiring: Wiring, across: float, inside: Words, **style: Any) -> list[Mark]:
    """The units, with a text in each, and the bias units."""
    units = centres(wiring)
    return [
        *wiring.bias_units(),
        Points(*units, size=across + 5, color="muted", hover=None),
        Points(*units, size=across, color="paper", hover=None),
        Text(*units, inside, **style),
    ]


def all_labels_fit(wiring: Wiring) -> bool:
    return max(wiring.sizes) <= 2 and len(wiring.sizes) <= 3


def edge_labels(wiring: Wiring, texts: list[list[str]], size: float, gap: float = 0) -> list[Mark]:
    """A text for each frame and edge, on a blank patch: an edge would hide a minus sign."""
    short = 0.24 if gap else 0.31  # of where the edges cross
    along = short if all_labels_fit(wiring) else 0.5
    start, end = wiring.ends(gap).reshape(2, 2, -1)
    x, y = start + along * (end - start)
    lengths = np.char.str_len(texts)
    half = 4.2 * size * lengths + 5 * (lengths > 0)
    patches = Each(x - half), y - 8 * size, Each(x + half), y + 8 * size
    return [Boxes(*patches, color="paper", hover=None), Text(x, y, Each(texts), size=size)]


def offer_weights(name: str, typed: Sequence[float], theta: Array) -> Action | None:
    """A click that puts weights which were not typed into their box."""
    if typed:
        return None
    return Action(
        say("Click to edit these weights."), lambda *_: {name: theta.tolist()}, drag=False
    )
