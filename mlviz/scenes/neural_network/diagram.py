"""The network, with a picture in each unit of what it computes over the data's plane."""

from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.learn.network import Architecture
from mlviz.learn.network_inputs import PLAIN
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.network_weights import Weights
from mlviz.player.encoding import LEVELS
from mlviz.player.marks import CLASS_COLORS, Each, Field, Line, Mark, Points, Text
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.contours import Range
from mlviz.scenes.drawing.wiring import Wiring, in_layer, weight_legend
from mlviz.scenes.neural_network.settings import Settings
from mlviz.scenes.neural_network.training import plane_of
from mlviz.words import say, sentences
from mlviz.words.numbers import subscript

MOST_SHOWN = 8  # units of one layer
MOST_OUTPUTS = 10
TILE_CELLS = 9000  # for all the tiles of a frame, which is what bounds the scene's size
FINEST_TILE = 32
SHADES = LEVELS / 9  # in a moving tile: more hardly show, and they double the scene's size
RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0)}


class Diagram:
    """Lays the network out in a box of this width and height. Layer 0 is the inputs."""

    def __init__(self, s: Settings, frames: Frames, width: float, height: float) -> None:
        self.s = s
        self.frames = frames
        self.learned: Weights = frames.fit.learned
        self.network: Architecture = self.learned.wired.shape
        self.shown = self._units_to_show()
        counts = [len(units) for units in self.shown]
        self.is_partial = counts != list(self.network.sizes)
        self.input_names = [self._input_name(unit) for unit in self.shown[0].tolist()]
        self.output_names = frames.data.classes[: counts[-1]] if counts[-1] > 1 else ()

        pitch = min(92, 1.05 * (width - 100) / len(counts), height / (max(counts) + 0.6))
        left = 8 + 7 * max(map(len, self.input_names))
        right = min(14 + 8 * max(map(len, self.output_names)), 76) if self.output_names else 2
        margins = (left + pitch / 2, right + pitch / 2)
        foot = 22 if self.is_partial else 0
        self.wiring = Wiring(counts, width, height, margins, pitch, foot)
        between_columns = self.wiring.xs[1] - self.wiring.xs[0]
        self.side = min(0.84 * self.wiring.pitch, 0.58 * between_columns)  # of a unit's tile

    def panel(self) -> Panel:
        """Draw the edges, the units and their names."""
        marks: list[Mark] = [self._edges(), weight_legend()]
        for layer, values in enumerate(self._unit_values()):
            for row in range(len(self.shown[layer])):
                marks += self._tile(layer, row, values[:, row])
        marks += self._labels()
        marks += self._faults()
        title = say("Network: {n:,} weights", n=self.network.count)
        if self.s.exercise == "weights":  # it asks for this number
            title = say("Network")
        return self.wiring.panel(title, marks, self._note())

    def _note(self) -> str:
        parts = []
        if max(self.network.sizes[:-1]) > MOST_SHOWN:
            parts.append(say("A wide layer shows its {n} strongest units.", n=MOST_SHOWN))
        if not self.frames.data.drawable:
            parts.append(say("Blank inputs are held at their mean."))
        if len(self.learned.wired.terms) < len(self.s.inputs) and self.s.inputs != PLAIN:
            parts.append(say("The data has no x₂."))
        return sentences(*parts)

    def _units_to_show(self) -> list[Array]:
        """Choose each layer's units: of a wide one, those whose outgoing weights end largest."""
        shown = []
        for Theta in self.network.matrices(self.learned.thetas[-1]):
            strength = (Theta[:, 1:] ** 2).sum(axis=0)
            strongest = np.argsort(-strength, kind="stable")[:MOST_SHOWN]
            shown.append(np.sort(strongest))
        return [*shown, np.arange(min(self.network.sizes[-1], MOST_OUTPUTS))]

    def _input_name(self, unit: int) -> str:
        """Name an input: the terms come first, and then the features from the third on."""
        terms = self.learned.wired.terms
        if unit < len(terms):
            return terms[unit].label
        return f"x{subscript(unit - len(terms) + 3)}"

    def _unit_values(self) -> list[Array]:
        """Compute each layer's tiles, (frames, units, rows, columns). One feature gives one row."""
        tiles = sum(len(units) for units in self.shown[1:])
        columns = min(FINEST_TILE, int(np.sqrt(TILE_CELLS / tiles)))
        plane = plane_of(self.frames.data, columns, aspect=1)
        X = self.learned.wired.feed(plane.grid if plane.two_features else plane.sweep(columns))
        activations = self.learned.activations(X, self.frames.records, self.shown[1:])
        inputs = X[1:][self.shown[0]][None]  # they are the same in every frame
        return [a.reshape(*a.shape[:2], -1, columns) for a in [inputs, *activations]]

    def _edges(self) -> Mark:
        """Draw the weights between the units that are shown."""
        places_in_theta = self.network.matrices(np.arange(self.network.count))
        places = []
        names = []
        for layer, (before, after) in enumerate(pairwise(self.shown)):
            sources = np.append(0, before + 1)
            places.append(places_in_theta[layer][np.ix_(after, sources)])
            for target in after + 1:
                names += [in_layer("Θ", layer + 1, target, source) for source in sources]
        thetas = self.learned.thetas[np.ix_(self.frames.records, np.concatenate(places, axis=None))]
        return self.wiring.weights(thetas, self.side / 2, hover=names)

    def _tile(self, layer: int, row: int, values: Array) -> list[Mark]:
        """Draw one unit's values, (frames, rows, columns). Along one feature they are a curve."""
        unit = int(self.shown[layer][row])
        classes = len(self.frames.data.classes)
        is_output = layer == len(self.shown) - 1
        name = in_layer("a", layer + 1, unit + 1) if layer else self.input_names[row]
        is_in_data_units = layer == 0 or (is_output and not classes)
        if is_in_data_units and self.s.scale:
            name = say("{name}, standardised", name=name)
        activation = "sigmoid" if is_output else self.s.activation
        if is_in_data_units or activation not in RANGES:
            low, high = _around_zero(values[-1])
        else:
            low, high = RANGES[activation]
        style: dict[str, Any] = {"low": low, "high": high, "tile": True, "hover": name}
        if is_output and classes > 2:
            style |= {"scale": "heat", "color": CLASS_COLORS[unit]}

        def by_frame(drawn: Array) -> Any:
            return Each(drawn) if layer else drawn[0]

        x = _around(self.wiring.xs[layer], self.side)
        y = _around(self.wiring.ys[layer][row + 1], self.side)
        if values.shape[1] > 1:
            grid = _in_few_shades(values, low, high) if layer else values
            return [Field(by_frame(grid), x, y, opacity=0.72, **style)]
        shares = 0.08 + 0.84 * np.clip((values[:, 0] - low) / (high - low), 0, 1)
        heights = np.round(8 * (y[0] + shares * self.side)) / 8
        return [
            Field(by_frame(values.repeat(2, axis=1)), x, y, opacity=0.35, **style),
            Line(np.linspace(*x, values.shape[2]), by_frame(heights), width=2, hover=None),
        ]

    def _labels(self) -> list[Mark]:
        """Name the inputs and outputs, and give the size of each layer that is shown in part."""
        xs = self.wiring.xs
        ys = self.wiring.ys
        half = self.side / 2
        marks: list[Mark] = [
            *self.wiring.bias_units(half),
            Text(xs[0] - half, ys[0][1:], self.input_names, align="right", dx=-0.4, size=1.1),
        ]
        if self.output_names:
            room = self.wiring.margins[1] - half - 6
            names = self.output_names
            marks.append(Text(xs[-1] + half, ys[-1][1:], names, align="left", dx=0.4, room=room))
        else:
            marks.append(Text(xs[-1], ys[-1][1] + half, "h(x)", dy=0.9, size=1.1))
        for x, units, size in zip(xs, self.shown, self.network.sizes, strict=True):
            if len(units) < size:
                marks.append(Text(x, 10, say("of {n}", n=size), color="muted"))
        return marks

    def _faults(self) -> list[Mark]:
        """Put a cross on each dead unit, and an equals sign between twins, while they are so."""
        if not self.s.layers:
            return []
        hidden = self.shown[1:-1]
        x = np.repeat(self.wiring.xs[1:-1], [len(units) for units in hidden])
        y = np.concatenate([column[1:] for column in self.wiring.ys[1:-1]])

        def of_those_shown(layers: list[Array]) -> Array:
            return np.hstack([each[:, units] for each, units in zip(layers, hidden, strict=True)])

        dead = of_those_shown(self.learned.dead)
        twins = of_those_shown(self.learned.twins)
        records = self.frames.records
        alert: dict[str, Any] = {"color": "alert", "hover": None}
        marks: list[Mark] = []
        if dead.any():
            heights = Each(np.where(dead[records], y, np.nan))
            size = min(0.45 * self.side, 18)
            marks.append(Points(x, heights, shape="cross", size=size, label=say("dead"), **alert))
        if twins.any():
            heights = Each(np.where(twins[records], y + self.wiring.pitch / 2, np.nan))
            marks.append(Points(x, heights, size=21, label=say("equal units"), **alert))
            marks.append(Text(x, heights, "=", color="paper", bold=True, size=1.3))
        return marks


def _around(middle: float, width: float) -> Range:
    return middle - width / 2, middle + width / 2


def _around_zero(values: Array) -> Range:
    """Choose a range for a whole curve, or for all but a square's far corners."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size:
        return -1.0, 1.0
    is_curve = len(values) == 1
    reach = float(np.quantile(sizes, 1 if is_curve else 0.85))
    return -reach, reach


def _in_few_shades(values: Array, low: float, high: float) -> Array:
    """Round to `SHADES` shades, with the middle one exact."""
    middle = (low + high) / 2
    shade = (high - low) / SHADES
    return np.asarray(middle + np.round((values - middle) / shade) * shade)
