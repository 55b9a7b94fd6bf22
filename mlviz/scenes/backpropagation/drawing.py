"""A small network drawn with its numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Mark, Points, Text, Words
from mlviz.player.scene import Action
from mlviz.scenes.wiring import Wiring

MOST_LABELLED = 14  # edges; in a larger network only those in use show their weights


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


def edge_labels(wiring: Wiring, text: Words, **style: Any) -> Text:
    """Labels part of the way along the edges, short of where they cross."""
    x, y, x2, y2 = wiring.ends()
    along = np.array([0.3 if j else 0.22 + 0.16 * (i - 1) for _, i, j in wiring.edges])
    return Text(x + along * (x2 - x), y + along * (y2 - y), text, **style)


def offer_weights(name: str, typed: Sequence[float], theta: Array) -> Action | None:
    """A click that puts weights which were not typed into their box."""
    if typed:
        return None
    return Action("Click to edit these weights.", lambda *_: {name: theta.tolist()}, drag=False)
