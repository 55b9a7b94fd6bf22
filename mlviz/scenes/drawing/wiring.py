"""Where the units and edges of a network diagram go, and how a weight looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Action, Axis, Panel
from mlviz.words import say
from mlviz.words.numbers import subscript

ACTIVATION_NAMES = {"sigmoid": "Sigmoid", "tanh": "Tanh", "relu": "ReLU"}
SIGNS: tuple[Color, ...] = ("class0", "class1")
BIAS_ROW = 0.6  # the room of a bias unit, as a share of another unit's


def in_layer(symbol: str, layer: int, *indices: int) -> str:
    """Write a name such as a₂⁽³⁾ or Θ₁₀⁽²⁾. Layers and units count from 1; unit 0 is the bias."""
    separator = "," if max(indices) > 9 else ""
    below = separator.join(map(subscript, indices))
    above = "⁰¹²³⁴⁵⁶⁷⁸⁹"[layer]
    return f"{symbol}{below}⁽{above}⁾"


class Edge(NamedTuple):
    """The weight from unit `source` of a layer to unit `target` of the next."""

    layer: int  # 0 is the inputs
    target: int  # from 1
    source: int  # 0 is the bias unit


@dataclass(frozen=True)
class Wiring:
    """Columns of units, in a box whose units are pixels at the smallest type size."""

    sizes: Sequence[int]
    width: float
    height: float
    margins: tuple[float, float]  # from the sides to the middles of the outer columns
    widest_pitch: float
    foot: float = 0.0  # left free under the columns

    @cached_property
    def pitch(self) -> float:
        """From one unit to the next, down a column."""
        return min(self.widest_pitch, (self.height - self.foot) / (max(self.sizes) + BIAS_ROW))

    @cached_property
    def xs(self) -> Array:
        """Where each layer stands across the diagram."""
        return np.linspace(self.margins[0], self.width - self.margins[1], len(self.sizes))

    @cached_property
    def ys(self) -> list[Array]:
        """For each column, the height of its bias unit and then of its units, going down."""
        middle = (self.height + self.foot - BIAS_ROW * self.pitch) / 2
        columns = []
        for size in self.sizes:
            rows = np.append((1 - BIAS_ROW) / 2, np.arange(1, size + 1))
            columns.append(middle + self.pitch * (len(rows) / 2 - rows))
        return columns

    @cached_property
    def edges(self) -> list[Edge]:
        """An edge for each weight, in the order of θ."""
        edges = []
        for layer, (before, after) in enumerate(pairwise(self.sizes)):
            for target in range(1, after + 1):
                edges += [Edge(layer, target, source) for source in range(before + 1)]
        return edges

    @cached_property
    def names(self) -> list[str]:
        """The name of each edge's weight."""
        return [in_layer("Θ", edge.layer + 1, edge.target, edge.source) for edge in self.edges]

    def bias_units(self, gap: float = 0.0) -> list[Mark]:
        """Draw a small "+1" above each column but the last, `gap` to the right of its middle."""
        x = self.xs[:-1] + gap
        y = [column[0] for column in self.ys[:-1]]
        return [
            Points(x, y, size=27, color="muted", hover=say("bias unit: always 1")),
            Points(x, y, size=23, color="paper", hover=None),
            Text(x, y, "+1"),
        ]

    def ends(self, gap: float = 0.0) -> Array:
        """Give x, y, x2 and y2 of the edges, which stop `gap` short of each column's middle."""
        ends = []
        for layer, target, source in self.edges:
            start = (self.xs[layer] + gap, self.ys[layer][source])
            end = (self.xs[layer + 1] - gap, self.ys[layer + 1][target])
            ends.append((*start, *end))
        return np.array(ends).T

    def along_edges(self, share: ArrayLike, gap: float = 0.0) -> Array:
        """Give x and y of the place that is this share of the way along each edge."""
        start, end = np.split(self.ends(gap), 2)
        return np.asarray(start + np.asarray(share) * (end - start))

    def weights(
        self, thetas: Array, gap: float = 0.0, heavy: float = 3.0, **style: Any
    ) -> Segments:
        """Draw edges by sign and size, widest from about `heavy` on. One θ, or one a frame."""
        strength = np.round(16 * np.tanh(np.abs(thetas) / heavy)) / 16
        sparse = len(self.edges) < 80
        look: dict[str, Any] = {
            "value": thetas,
            "group": (thetas >= 0).astype(int),
            "width": 1 + 5 * strength if sparse else 0.5 + 4 * strength,
            "opacity": np.minimum((0.5 if sparse else 0.25) + 1.25 * strength, 0.875),
        }
        if thetas.ndim == 2:
            look = {name: Each(values) for name, values in look.items()}
        look |= {"color": SIGNS, "hover": self.names, **style}
        return Segments(*self.ends(gap), **look)

    def panel(
        self, title: str | Each, marks: Sequence[Mark], note: str = "", action: Action | None = None
    ) -> Panel:
        """Put marks in a panel of the diagram's size, with no axes."""
        x = Axis("", (0, self.width))
        y = Axis("", (0, self.height))
        return Panel(title, marks, x, y, axes=False, equal=True, note=note, action=action)


def weight_legend() -> Segments:
    """Return the legend for the colours of negative and positive weights."""
    return Segments(
        [], [], [], [], color=SIGNS, width=4, label=(say("weight < 0"), say("weight > 0"))
    )
