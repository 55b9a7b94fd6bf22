"""The network, with a picture in each unit of what it computes over the data's plane."""

from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset, default_names
from mlviz.learn.network_inputs import PLAIN
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Each, Field, Line, Mark, Points, Text
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.contours import Range
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.wiring import Wiring, in_layer, weight_legend
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.shades import coarsen
from mlviz.words import say, sentences

MOST_SHOWN = 8  # units of one layer
TILE_CELLS = 9000  # for all the tiles of a frame, which is what bounds the scene's size
FINEST_TILE = 32
RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0)}


def plane_of(data: Dataset, resolution: int, aspect: float) -> Plane:
    """Named features have units of their own, so they fill the picture; x₁ and x₂ keep shapes."""
    return Plane(
        data, resolution, None if data.features == default_names(data.n) else False, aspect
    )


def _unit_values(outcome: Outcome, shown: list[Array]) -> list[Array]:
    """For each layer, (frames, units shown, rows, columns): one row if one feature is drawn."""
    wired = outcome.wired
    columns = min(FINEST_TILE, int(np.sqrt(TILE_CELLS / sum(map(len, shown[1:])))))
    plane = plane_of(outcome.data, columns, aspect=1)
    X, parts = wired.feed(plane.grid if plane.two_features else plane.sweep(columns)), []
    for thetas in outcome.learned.in_stacks(X.shape[1]):
        layers, z = wired.shape.forward(thetas.astype(X.dtype), X)
        values = [*(a[:, 1:] for a in layers[1:]), wired.shape.output.h(z)]
        parts.append([a[:, units] for a, units in zip(values, shown[1:], strict=True)])
    inputs = np.broadcast_to(X[1:][shown[0]], (len(outcome.fit.steps), len(shown[0]), X.shape[1]))
    stacks = [inputs, *(np.concatenate(layer) for layer in zip(*parts, strict=True))]
    return [stack.reshape(*stack.shape[:2], -1, columns) for stack in stacks]


def _units_shown(outcome: Outcome) -> list[Array]:
    """Of a wide layer, those whose outgoing weights end largest."""
    network = outcome.wired.shape
    sways = [
        (Theta[:, 1:] ** 2).sum(axis=0) for Theta in network.matrices(outcome.learned.thetas[-1])
    ]
    strongest = [np.sort(np.argsort(-sway, kind="stable")[:MOST_SHOWN]) for sway in sways]
    return [*strongest, np.arange(network.sizes[-1])]


def diagram(outcome: Outcome, width: float, height: float) -> Panel:
    network, shown = outcome.wired.shape, _units_shown(outcome)
    wide = max(network.sizes) > MOST_SHOWN
    names = outcome.data.classes if network.sizes[-1] > 1 else ()
    pitch = min(92, 1.05 * (width - 100) / len(shown), height / (max(map(len, shown)) + 0.6))
    longest = max(len(outcome.input_names[unit]) for unit in shown[0])
    margins = (
        8 + 7 * longest + pitch / 2,
        pitch / 2 + (min(14 + 8 * max(map(len, names)), 76) if names else 2),
    )
    wiring = Wiring([len(units) for units in shown], width, height, margins, pitch, 22 * wide)
    side = min(0.84 * wiring.pitch, 0.58 * (wiring.xs[1] - wiring.xs[0]))
    marks: list[Mark] = [_edges(outcome, wiring, shown, side), weight_legend()]
    values = _unit_values(outcome, shown)
    for column, units in enumerate(shown):
        for row, unit in enumerate(units.tolist()):
            x, y = wiring.xs[column], wiring.ys[column][row + 1]
            box = (x - side / 2, x + side / 2), (y - side / 2, y + side / 2)
            marks += _tile(outcome, values[column][:, row], column, unit, *box)
    marks += _labels(outcome, wiring, shown, side) + _faults(outcome, wiring, shown, side)
    lacking = len(outcome.wired.terms) < len(outcome.s.inputs) and outcome.s.inputs != PLAIN
    note = sentences(
        say("Of a wide layer, the {n} units that weigh most.", n=MOST_SHOWN) * wide,
        say("Blank inputs are held at their mean.") * (not outcome.data.drawable),
        say("The data has no x₂.") * lacking,
    )
    return wiring.panel(say("Network"), marks, note)


def _edges(outcome: Outcome, wiring: Wiring, shown: list[Array], side: float) -> Mark:
    network, places, names = outcome.wired.shape, [], []
    indices = network.matrices(np.arange(network.count))
    for column, (before, after) in enumerate(pairwise(shown)):
        sources = np.append(0, before + 1)
        places.append(indices[column][np.ix_(after, sources)])
        names += [in_layer("Θ", column + 1, i + 1, j) for i in after for j in sources]
    thetas = outcome.learned.thetas[:, np.concatenate(places, axis=None)]
    return wiring.weights(thetas, side / 2, hover=names)


def _tile(
    outcome: Outcome, values: Array, column: int, unit: int, x: Range, y: Range
) -> list[Mark]:
    """One unit's values, (frames, rows, columns). Along one feature they are also a curve."""
    wired, last = outcome.wired, column == len(outcome.s.layers) + 1
    name = outcome.input_names[unit] if column == 0 else in_layer("a", column + 1, unit + 1)
    if outcome.s.scale and (column == 0 or (last and not wired.classes)):
        name = say("{name}, standardised", name=name)
    g = ("sigmoid" if wired.classes else "") if last else outcome.s.activation if column else ""
    low, high = RANGES.get(g) or _around_zero(values[-1])
    style: dict[str, Any] = {"low": low, "high": high, "tile": True, "hover": name}
    if last and wired.classes > 2:
        style |= {"scale": "heat", "color": CLASS_COLORS[unit]}
    if values.shape[1] == 1:
        share = 0.08 + 0.84 * np.clip((values[:, 0] - low) / (high - low), 0, 1)
        heights = np.round(8 * (y[0] + share * (y[1] - y[0]))) / 8
        curve = Line(np.linspace(*x, values.shape[2]), Each(heights), width=2, hover=None)
        return [Field(Each(values.repeat(2, axis=1)), x, y, opacity=0.35, **style), curve]
    grid = Each(coarsen(values, low, high, 9)) if column else values[0]
    return [Field(grid, x, y, opacity=0.72, **style)]


def _around_zero(values: Array) -> Range:
    """All of a curve; of a square, all but the far corners, which would leave the rest pale."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    reach = float(np.quantile(sizes, 1 if len(values) == 1 else 0.85)) if sizes.size else 1.0
    return -reach, reach


def _labels(outcome: Outcome, wiring: Wiring, shown: list[Array], side: float) -> list[Mark]:
    xs, ys, sizes = wiring.xs, wiring.ys, outcome.wired.shape.sizes
    inputs = [outcome.input_names[unit] for unit in shown[0]]
    marks: list[Mark] = [
        *wiring.bias_units(side / 2),
        Text(xs[0] - side / 2, ys[0][1:], inputs, align="right", dx=-0.4, size=1.1),
    ]
    if sizes[-1] > 1:
        room = wiring.margins[1] - side / 2 - 6
        names = outcome.data.classes
        marks.append(Text(xs[-1] + side / 2, ys[-1][1:], names, align="left", dx=0.4, room=room))
    else:
        marks.append(Text(xs[-1], ys[-1][1] + side / 2, "h(x)", dy=0.9, size=1.1))
    more = [say("of {n}", n=size) * (size > MOST_SHOWN) for size in sizes]
    return [*marks, Text(xs, 10, more, color="muted")] if any(more) else marks


def _faults(outcome: Outcome, wiring: Wiring, shown: list[Array], side: float) -> list[Mark]:
    """A cross on each dead unit, and an equals sign between twins, while they are so."""
    if not outcome.s.layers:
        return []
    hidden = shown[1:-1]
    x = np.repeat(wiring.xs[1:-1], [len(units) for units in hidden])
    y = np.concatenate([column[1:] for column in wiring.ys[1:-1]])
    dead, twins = (
        np.hstack([layer[:, units] for layer, units in zip(layers, hidden, strict=True)])
        for layers in (outcome.learned.dead, outcome.learned.twins)
    )
    marks: list[Mark] = []
    if dead.any():
        where, size = Each(np.where(dead, y, np.nan)), min(0.45 * side, 18)
        marks.append(
            Points(x, where, color="alert", shape="cross", size=size, label=say("dead"), hover=None)
        )
    if twins.any():
        where = Each(np.where(twins, y + wiring.pitch / 2, np.nan))
        marks.append(Points(x, where, color="alert", size=21, label=say("twins"), hover=None))
        marks.append(Text(x, where, "=", color="paper", bold=True, size=1.3))
    return marks
