"""Where the units and edges of a network diagram go, and how a weight looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Action, Axis, Panel
from mlviz.words import say
from mlviz.words.numbers import subscript

ACTIVATION_NAMES = {"sigmoid": "Sigmoid", "tanh": "Tanh", "relu": "ReLU"}
SIGNS: tuple[Color, ...] = ("class0", "class1")
BIAS_ROW = 0.6  # the room of a bias unit, as a share of another unit's


def in_layer(symbol: str, layer: int, *indices: int) -> str:
    """Such as a₂⁽³⁾ or Θ₁₀⁽²⁾. Layers count from 1 and units from 1; unit 0 is the bias."""
    below = ("," if any(index > 9 for index in indices) else "").join(map(subscript, indices))
    return f"{symbol}{below}⁽{'⁰¹²³⁴⁵⁶⁷⁸⁹'[layer]}⁾"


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
        return np.linspace(self.margins[0], self.width - self.margins[1], len(self.sizes))

    @cached_property
    def ys(self) -> list[Array]:
        """For each column, the height of its bias unit and then of its units, going down."""
        middle = (self.height + self.foot - BIAS_ROW * self.pitch) / 2
        rows = [np.append((1 - BIAS_ROW) / 2, np.arange(1, size + 1)) for size in self.sizes]
        return [middle + self.pitch * (len(row) / 2 - row) for row in rows]

    @cached_property
    def edges(self) -> list[tuple[int, int, int]]:
        """(column left, unit reached, unit left) for each weight, in the order of θ."""
        return [
            (column, i, j)
            for column in range(len(self.sizes) - 1)
            for i in range(1, self.sizes[column + 1] + 1)
            for j in range(self.sizes[column] + 1)
        ]

    @cached_property
    def names(self) -> list[str]:
        return [in_layer("Θ", column + 1, i, j) for column, i, j in self.edges]

    def bias_units(self, gap: float = 0.0) -> list[Mark]:
        x, y = self.xs[:-1] + gap, [ys[0] for ys in self.ys[:-1]]
        return [
            Points(x, y, size=27, color="muted", hover=say("bias unit: always 1")),
            Points(x, y, size=23, color="paper", hover=None),
            Text(x, y, "+1"),
        ]

    def ends(self, gap: float = 0.0) -> Array:
        """x, y, x2, y2 of the edges, (4, weights), stopping `gap` short of each column's middle."""
        xs, ys = self.xs, self.ys
        return np.array(
            [(xs[c] + gap, ys[c][j], xs[c + 1] - gap, ys[c + 1][i]) for c, i, j in self.edges]
        ).T

    def weights(
        self, thetas: Array, gap: float = 0.0, heavy: float = 3.0, **style: Any
    ) -> Segments:
        """Edges by sign and size, widest from about `heavy` on. One θ, or one a frame."""
        strength = np.round(16 * np.tanh(np.abs(thetas) / heavy)) / 16
        sparse = len(self.edges) < 80
        look = {
            "value": thetas,
            "group": (thetas >= 0).astype(int),
            "width": 1 + 5 * strength if sparse else 0.5 + 4 * strength,
            "opacity": np.minimum((0.5 if sparse else 0.25) + 1.25 * strength, 0.875),
        }
        moving = {name: Each(v) if thetas.ndim == 2 else v for name, v in look.items()}
        return Segments(*self.ends(gap), **{"color": SIGNS, "hover": self.names, **moving, **style})

    def panel(
        self, title: str | Each, marks: Sequence[Mark], note: str = "", action: Action | None = None
    ) -> Panel:
        x, y = Axis("", (0, self.width)), Axis("", (0, self.height))
        return Panel(title, marks, x, y, axes=False, equal=True, note=note, action=action)


def weight_legend() -> Segments:
    return Segments(
        [], [], [], [], color=SIGNS, width=4, label=(say("weight < 0"), say("weight > 0"))
    )
