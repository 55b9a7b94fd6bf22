"""Logic gates made of sigmoid neurons, a frame for each row of the truth table."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import Architecture, with_bias_unit
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points, Table, Text
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings, typed
from mlviz.scenes.backpropagation.trip import tidy
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import weighted_sum


class Gate(NamedTuple):
    sizes: tuple[int, ...]
    weights: tuple[float, ...]
    truth: tuple[int, ...]
    units: tuple[str, ...]  # what each neuron computes with these weights


AND, OR, NAND = (-30, 20, 20), (-10, 20, 20), (30, -20, -20)
GATES = {
    "and": Gate((2, 1), AND, (0, 0, 0, 1), (later("AND"),)),
    "or": Gate((2, 1), OR, (0, 1, 1, 1), (later("OR"),)),
    "not": Gate((1, 1), (10, -20), (1, 0), (later("NOT"),)),
    "xor": Gate((2, 1), OR, (0, 1, 1, 0), (later("OR"),)),
    "xor3": Gate(
        (2, 2, 1), OR + NAND + AND, (0, 1, 1, 0), (later("OR"), later("NAND"), later("AND"))
    ),
}


def gates(s: Settings, _: Dataset) -> Scene:
    gate = GATES[s.gate]
    network = Architecture(gate.sizes)
    weights = typed("gate_weights", s.gate_weights or gate.weights, network)
    theta = s.gain * weights
    data = Dataset.of(list(product((0, 1), repeat=gate.sizes[0])), gate.truth, classes=("0", "1"))
    layers, (z,) = network.forward(theta, with_bias_unit(data.X.T))
    last = network.matrices(theta)[-1][0]
    z = tidy(z, np.abs(last * layers[-1].T).max(axis=1))
    values = np.vstack([*(a[1:] for a in layers), sigmoid(z)]).T  # (rows, units)
    right = (z >= 0) == data.y
    panels = [
        _diagram(s, weights, values),
        _truth_table(data, values, z, right),
        _boundary(network, theta, data, right),
    ]
    captions = []
    for row, inputs in enumerate(layers[-1].T.round(12)):
        said, wanted = int(z[row] >= 0), data.y[row]
        added = weighted_sum(last.tolist(), inputs.tolist())
        captions.append(
            sentences(
                say("z = {sum}, so h = g(z) ≈ {h:.3f}.", sum=added, h=values[row, -1]),
                say("It says {said}, as wanted.", said=said)
                if right[row]
                else say("It says {said}, but {wanted} is wanted.", said=said, wanted=wanted),
            )
        )
    places = range(1, data.m + 1)
    return Scene(
        panels,
        "/".join(["02"] * 2 + ["12"]),
        Timeline("row", list(places), [say("row {k} of {n}", k=k, n=data.m) for k in places]),
        captions,
        result={"theta": theta, "h": values[:, -1], "accuracy": float(right.mean())},
        history={**dict(zip(data.features, data.X.T, strict=True)), "z": z, "h": values[:, -1]},
        notice=_notice(s, int((~right).sum())),
    )


def _diagram(s: Settings, weights: Array, values: Array) -> Panel:
    gate, theta = GATES[s.gate], s.gain * weights
    wiring = Wiring(gate.sizes, 505, 335, (62, 42), widest_pitch=125)
    (x, y), n = drawing.centres(wiring), gate.sizes[0]
    inside = [[*map(num, row[:n]), *(f"{a:.2f}" for a in row[n:])] for row in values.tolist()]
    *units, numbers = drawing.circles(wiring, 62, Each(inside), bold=True, size=1.25)
    marks: list[Mark] = [
        wiring.weights(theta, heavy=25),
        *units,
        Points(x, y, size=62, color="class1", opacity=Each(0.7 * values), hover=None),
        numbers,
        *drawing.edge_labels(wiring, [[num(weight, 3) for weight in theta]] * len(values), 1.25),
        Text(x[0] - 31, y[:n], ["x₁", "x₂"] if n == 2 else ["x"], dx=-1, size=1.2),
    ]
    if not s.gate_weights:
        marks.append(Text(x[n:], y[n:] - 31, [say(unit) for unit in gate.units], dy=-1, size=1.2))
    action = drawing.offer_weights("gate_weights", s.gate_weights, weights)
    return wiring.panel(say("Neurons"), marks, action=action)


def _truth_table(data: Dataset, values: Array, z: Array, right: Array) -> Panel:
    hidden = ["a₁", "a₂"][: values.shape[1] - data.n - 1]
    cells = [[*data.features, *hidden, "z", "h", say("wanted"), ""]]
    for row, (*before, h) in enumerate(values.tolist()):
        known = [*map(num, before[: data.n]), *(f"{a:.2f}" for a in before[data.n :])]
        verdict = say("right") if right[row] else say("wrong")
        cells.append([*known, num(z[row]), f"{h:.3f}", str(data.y[row]), verdict])
    lit = Each([[(row + 1, -1)] for row in range(data.m)])
    return Panel(say("Truth table"), [Table(cells, lit=lit)], axes=False)


def _boundary(network: Architecture, theta: Array, data: Dataset, right: Array) -> Panel:
    roomy = np.array([[-0.25, 1.25]] * data.n + [[0, 1]])
    plane = Plane(replace(data, extent=roomy), 90, aspect=0.98)
    X = with_bias_unit(plane.grid.T)
    (z,), (x, y) = network.forward(theta, X)[1], plane.places.T
    marks: list[Mark] = [plane.field(sigmoid(z), hover="h(x)")]
    if data.n == 1:
        along = slice(plane.resolution)
        marks.append(Line(plane.grid[along, 0], sigmoid(z[along]), color="model", label="h(x)"))
    marks += [
        plane.boundary(z),
        *plane.points(size=15, rows=None),
        Points(Each(x), Each(y), size=44, hollow=True, color="model", hover=None),
        Text(
            x[~right],
            y[~right],
            [say("wrong")] * int((~right).sum()),
            color="alert",
            dy=2.3,
            bold=True,
            size=1.2,
        ),
    ]
    return Panel(
        say("The four corners") if data.n == 2 else say("The two inputs"),
        marks,
        plane.x,
        plane.y,
        equal=plane.equal,
    )


def _notice(s: Settings, wrong: int) -> Notice | None:
    if s.gate == "xor":
        return Notice(
            say(
                "One neuron draws one straight line, and no line puts (0, 1) and (1, 0) "
                "on one side and the other two corners on the other."
            ),
            [Fix(say("Use three neurons"), {"gate": "xor3", "gate_weights": (), "gain": 1})],
        )
    if wrong and not s.exercise:
        text = say_count(
            "These weights get {n} row wrong.", "These weights get {n} rows wrong.", wrong
        )
        return Notice(text, [Fix(say("Use the textbook's"), {"gate_weights": (), "gain": 1})])
    return None
