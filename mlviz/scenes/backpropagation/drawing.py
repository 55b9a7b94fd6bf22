"""A small network drawn with its numbers, whose weights can be dragged."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Mark, Points, Text, Words
from mlviz.player.scene import Action, Changes
from mlviz.scenes.backpropagation.settings import LARGEST
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import say

PIXELS_PER_STEP = 5  # of a drag


def centres(wiring: Wiring) -> tuple[Array, Array]:
    """Give x and y of every unit but the biases, column by column."""
    x = np.repeat(wiring.xs, wiring.sizes)
    y = np.concatenate([column[1:] for column in wiring.ys])
    return x, y


def circles(wiring: Wiring, diameter: float) -> list[Mark]:
    """Draw the bias units, and an empty circle for each other unit."""
    x, y = centres(wiring)
    return [
        *wiring.bias_units(),
        Points(x, y, size=diameter + 5, color="muted", hover=None),
        Points(x, y, size=diameter, color="paper", hover=None),
    ]


def unit_labels(wiring: Wiring, texts: Words, **style: Any) -> Text:
    """Write a text in each unit."""
    return Text(*centres(wiring), texts, bold=True, **style)


def all_labels_fit(wiring: Wiring) -> bool:
    """Tell whether there is room to write every weight on its edge."""
    return max(wiring.sizes) <= 2 and len(wiring.sizes) <= 3


def short_of_crossings(wiring: Wiring, gap: float = 0) -> Array:
    """Find a place on each edge that no other edge passes through: (2, weights)."""
    layer_sizes = np.array([wiring.sizes[edge.layer + 1] for edge in wiring.edges])
    crossed = 0.24 if gap else 0.31
    return wiring.along_edges(np.where(layer_sizes > 1, crossed, 0.45), gap)


def edge_labels(places: Array, texts: list[list[str]], size: float) -> list[Mark]:
    """Write a text for each frame and edge on a blank patch, as an edge would hide a minus sign."""
    x, y = places
    lengths = np.char.str_len(texts)
    half_width = np.where(lengths > 0, 4.2 * size * lengths + 5, 0)
    half_height = 8 * size
    left = Each(x - half_width)
    right = Each(x + half_width)
    return [
        Boxes(left, y - half_height, right, y + half_height, color="paper", hover=None),
        Text(x, y, Each(texts), size=size),
    ]


def weight_handles(wiring: Wiring, places: Array, theta: Array) -> Points:
    """Draw a small dot to drag on each edge. A label may cover it."""
    return Points(*places, size=7, color="muted", handles=True, hover=wiring.names, value=theta)


def drag_weights(setting: str, places: Array, weights: Array, step: float) -> Action:
    """Let a drag change one weight by whole steps. A click copies the weights to their box."""
    _, heights = places

    def drag(x: float, y: float, handle: int) -> Changes:
        changed = weights.tolist()
        if handle in range(len(weights)):
            steps = round((y - heights[handle]) / PIXELS_PER_STEP)
            moved = round(changed[handle] + steps * step, 10)
            changed[handle] = min(max(moved, -LARGEST), LARGEST)
        return {setting: changed}

    return Action(say("Drag a weight up or down to change it."), drag, drag=False)
