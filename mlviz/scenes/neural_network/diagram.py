"""The network, with a picture in each unit of what it computes over the data's plane."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Each, Field, Line, Mark, Points, Text
from mlviz.player.scene import Panel
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.plane import Plane
from mlviz.scenes.progress import tick
from mlviz.scenes.wiring import Wiring, in_layer, weight_legend

MOST_SHOWN = 8  # units of one layer
RESOLUTION = 61  # of the plane's grid; every 2nd to 6th line of it makes a smaller grid
TILE_CELLS = 8000  # for all the tiles of a frame, roughly
SHADES = 32  # each side of a tile's middle value: more cannot be seen, and would double the scene


@dataclass(frozen=True)
class Survey:
    """The network's values over the plane, or along it if only one feature is drawn."""

    shown: list[Array]  # for each layer, the units drawn
    units: list[Array]  # for each layer, (frames, units drawn, rows, columns)
    scores: Array  # (frames, outputs, places): z of the output layer, at full resolution

    @staticmethod
    def of(outcome: Outcome, plane: Plane) -> "Survey":
        model, shown = outcome.model, _units_shown(outcome)
        room = TILE_CELLS / sum(map(len, shown[1:]))
        stride = next((k for k in range(2, 6) if (RESOLUTION // k + 1) ** 2 <= room), 6)
        if plane.two_features:
            places, lines = plane.grid, np.arange(0, RESOLUTION, stride)
            sampled = RESOLUTION * lines[:, None] + lines
        else:
            places = plane.grid if model.classes else plane.sweep(2 * RESOLUTION - 1)
            sampled = np.arange(0, RESOLUTION, 2)[None] * (1 if model.classes else 2)
        X, frames, scores = model.feed(places), [], []
        for theta in outcome.run.thetas.astype(X.dtype):
            layers, z = model.network.forward(theta, X)
            drawn = [a[1:, sampled][units] for a, units in zip(layers, shown, strict=False)]
            frames.append([*drawn, model.network.output.h(z[:, sampled])])
            scores.append(z)
            tick(1.0)
        return Survey(shown, [np.array(a) for a in zip(*frames, strict=True)], np.array(scores))


def _units_shown(outcome: Outcome) -> list[Array]:
    """Of a wide layer, those whose outgoing weights end largest."""
    network = outcome.model.network
    sways = [(Theta[:, 1:] ** 2).sum(axis=0) for Theta in network.matrices(outcome.run.thetas[-1])]
    strongest = [np.sort(np.argsort(-sway, kind="stable")[:MOST_SHOWN]) for sway in sways]
    return [*strongest, np.arange(network.sizes[-1])]


def diagram(outcome: Outcome, survey: Survey, width: float, height: float) -> Panel:
    network, shown = outcome.model.network, survey.shown
    wide = max(network.sizes) > MOST_SHOWN
    names = outcome.data.classes if network.sizes[-1] > 1 else ()
    pitch = min(92, 1.05 * (width - 100) / len(shown), height / (max(map(len, shown)) + 0.6))
    margins = 48 + pitch / 2, pitch / 2 + (min(14 + 8 * max(map(len, names)), 76) if names else 2)
    wiring = Wiring([len(units) for units in shown], width, height, margins, pitch, 22 * wide)
    side = min(0.86 * wiring.pitch, 0.6 * (wiring.xs[1] - wiring.xs[0]))
    marks: list[Mark] = [_edges(outcome, wiring, shown, side), weight_legend()]
    for column, units in enumerate(shown):
        for row, unit in enumerate(units.tolist()):
            x, y = wiring.xs[column], wiring.ys[column][row + 1]
            box = (x - side / 2, x + side / 2), (y - side / 2, y + side / 2)
            marks += _tile(outcome, survey.units[column][:, row], column, unit, *box)
    marks += _labels(outcome, wiring, shown, side) + _faults(outcome, wiring, shown, side)
    note = f"Of a wide layer, the {MOST_SHOWN} units with the largest outgoing weights." * wide
    return wiring.panel("Network", marks, f"{note} {outcome.model.inputs.note}".strip())


def _edges(outcome: Outcome, wiring: Wiring, shown: list[Array], side: float) -> Mark:
    network, places, names = outcome.model.network, [], []
    indices = network.matrices(np.arange(network.count))
    for column, (before, after) in enumerate(pairwise(shown)):
        sources = np.append(0, before + 1)
        places.append(indices[column][np.ix_(after, sources)])
        names += [in_layer("Θ", column + 1, i + 1, j) for i in after for j in sources]
    thetas = outcome.run.thetas[:, np.concatenate(places, axis=None)]
    return wiring.weights(thetas, side / 2, hover=names)


def _tile(
    outcome: Outcome,
    values: Array,
    column: int,
    unit: int,
    x: tuple[float, float],
    y: tuple[float, float],
) -> list[Mark]:
    """One unit's values, (frames, rows, columns). Along one feature they are also a curve."""
    model, last = outcome.model, column == len(outcome.s.layers) + 1
    name = model.inputs.labels[unit] if column == 0 else in_layer("a", column + 1, unit + 1)
    reach = float(np.abs(values[-1][np.isfinite(values[-1])]).max(initial=0)) or 1.0
    if column and (model.classes if last else outcome.s.activation == "sigmoid"):
        low, high = 0.0, 1.0
    elif column and not last and outcome.s.activation == "tanh":
        low, high = -1.0, 1.0
    else:
        low, high = -reach, reach
    shade = (high - low) / 2 / SHADES
    values = np.round(values / shade) * shade if values.shape[1] > 1 else values
    flat = values.shape[1] == 1
    grid = values.repeat(2, axis=1) if flat else values
    field = Field(
        Each(grid) if column else grid[0],
        x,
        y,
        low=low,
        high=high,
        tile=True,
        opacity=0.4 if flat else 0.9,
        hover=name
        + " (standardised)" * (outcome.s.scale and (not column or (last and not model.classes))),
    )
    if last and model.classes > 2:
        field = replace(field, scale="heat", color=CLASS_COLORS[unit])
    if not flat:
        return [field]
    share = 0.08 + 0.84 * np.clip((values[:, 0] - low) / (high - low), 0, 1)
    heights = np.round(8 * (y[0] + share * (y[1] - y[0]))) / 8
    return [field, Line(np.linspace(*x, values.shape[2]), Each(heights), width=2, hover=None)]


def _labels(outcome: Outcome, wiring: Wiring, shown: list[Array], side: float) -> list[Mark]:
    xs, ys, sizes = wiring.xs, wiring.ys, outcome.model.network.sizes
    tops = [column[0] for column in ys[:-1]]
    inputs = [outcome.model.inputs.labels[unit] for unit in shown[0]]
    marks: list[Mark] = [
        Points(xs[:-1], tops, size=25, color="faint", hover="bias unit: always 1"),
        Points(xs[:-1], tops, size=21, color="paper", hover=None),
        Text(xs[:-1], tops, "+1"),
        Text(xs[0] - side / 2, ys[0][1:], inputs, align="right", dx=-0.4, size=1.1),
    ]
    if sizes[-1] > 1:
        room = wiring.margins[1] - side / 2 - 6
        names = outcome.data.classes
        marks.append(Text(xs[-1] + side / 2, ys[-1][1:], names, align="left", dx=0.4, room=room))
    else:
        marks.append(Text(xs[-1], ys[-1][1] + side / 2, "h(x)", dy=0.9, size=1.1))
    more = [f"of {size}" * (size > MOST_SHOWN) for size in sizes]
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
        for layers in (outcome.dead, outcome.twins)
    )
    marks: list[Mark] = []
    if dead.any():
        where, size = Each(np.where(dead, y, np.nan)), min(0.45 * side, 18)
        marks.append(
            Points(x, where, color="alert", shape="cross", size=size, label="dead", hover=None)
        )
    if twins.any():
        where = Each(np.where(twins, y + wiring.pitch / 2, np.nan))
        marks.append(Points(x, where, color="alert", size=21, label="twins", hover=None))
        marks.append(Text(x, where, "=", color="paper", bold=True, size=1.3))
    return marks
