"""Logic gates made of sigmoid neurons, with a frame for each row of the truth table."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import Architecture, with_bias_unit
from mlviz.learn.run import Array
from mlviz.models.traced_step import trace_forward
from mlviz.player.marks import Each, Line, Mark, Points, Table, Text
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings, typed
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import Spoiler, later, say, say_count, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import weighted_sum


class Gate(NamedTuple):
    sizes: tuple[int, ...]
    weights: tuple[float, ...]
    truth: tuple[int, ...]
    units: tuple[str, ...]  # what each neuron computes with these weights


AND = (-30, 20, 20)
OR = (-10, 20, 20)
NAND = (30, -20, -20)
GATES = {
    "and": Gate((2, 1), AND, (0, 0, 0, 1), (later("AND"),)),
    "or": Gate((2, 1), OR, (0, 1, 1, 1), (later("OR"),)),
    "not": Gate((1, 1), (10, -20), (1, 0), (later("NOT"),)),
    "xor": Gate((2, 1), OR, (0, 1, 1, 0), (later("OR"),)),
    "xor3": Gate(
        (2, 2, 1), OR + NAND + AND, (0, 1, 1, 0), (later("OR"), later("NAND"), later("AND"))
    ),
}
TEXTBOOK = {"gate_weights": (), "gain": 1}
DIAMETER = 62


@dataclass(frozen=True)
class Row:
    """One row of the truth table, as the network computes it."""

    a: list[Array]  # of each layer, with a₀ = 1 in front
    z: float  # of the output
    target: int

    @property
    def x(self) -> Array:
        """The inputs, without the bias unit."""
        return self.a[0][1:]

    @property
    def hidden(self) -> list[float]:
        """The activations of the hidden units, if there are any."""
        return self.a[1][1:].tolist() if len(self.a) > 2 else []

    @property
    def h(self) -> float:
        """The output."""
        return float(self.a[-1][1])

    @property
    def prediction(self) -> int:
        """The output, rounded to 0 or 1."""
        return int(self.z >= 0)

    @property
    def right(self) -> bool:
        """Whether the prediction is the gate's true output."""
        return self.prediction == self.target


def gates(s: Settings, _: Dataset) -> Scene:
    """Pass each row of the truth table through the gate."""
    gate = GATES[s.gate]
    network = Architecture(gate.sizes)
    weights = typed("gate_weights", s.gate_weights or gate.weights, network)
    theta = s.gain * weights
    inputs = list(product((0, 1), repeat=gate.sizes[0]))
    data = Dataset.of(inputs, gate.truth, classes=("0", "1"))
    rows = []
    for x, target in zip(data.X, gate.truth, strict=True):
        a, z = trace_forward(network, theta, x)
        rows.append(Row(a, z[-1].item(), target))

    h = np.array([row.h for row in rows])
    right = np.array([row.right for row in rows])
    places = list(range(1, data.m + 1))
    output_weights = network.matrices(theta)[-1][0]
    columns = dict(zip(data.features, data.X.T, strict=True))
    return Scene(
        [
            _diagram(s, weights, rows),
            _truth_table(data, rows),
            _boundary(network, theta, data, right),
        ],
        "02/02/12",
        Timeline("row", places, [say("row {k} of {n}", k=k, n=data.m) for k in places]),
        [_caption(row, output_weights) for row in rows],
        result={"theta": theta, "h": h, "accuracy": float(right.mean())},
        history={**columns, "z": np.array([row.z for row in rows]), "h": h},
        notice=_notice(s, int((~right).sum())),
    )


def _caption(row: Row, output_weights: Array) -> str:
    added = weighted_sum(output_weights.tolist(), row.a[-2].round(12).tolist())
    working = say("z = {sum}, so h = g(z) ≈ {h:.3f}.", sum=added, h=row.h)
    if row.right:
        return sentences(working, say("It predicts {said}, which is right.", said=row.prediction))
    mistake = say("It predicts {said}, but y is {wanted}.", said=row.prediction, wanted=row.target)
    return sentences(working, mistake)


def _diagram(s: Settings, weights: Array, rows: list[Row]) -> Panel:
    """Draw the neurons, each as bright as its activation."""
    gate = GATES[s.gate]
    theta = s.gain * weights
    wiring = Wiring(gate.sizes, 505, 335, (62, 42), widest_pitch=125)
    x, y = drawing.centres(wiring)
    inputs = gate.sizes[0]
    activations = np.array([[*row.x, *row.hidden, row.h] for row in rows])
    inside = [[*map(num, row.x), *_two_places([*row.hidden, row.h])] for row in rows]
    places = drawing.short_of_crossings(wiring)
    labels = [num(weight, 3) for weight in theta]
    input_names = ["x₁", "x₂"] if inputs == 2 else ["x"]
    marks: list[Mark] = [
        wiring.weights(theta, heavy=25),
        *drawing.circles(wiring, DIAMETER),
        Points(x, y, size=DIAMETER, color="class1", opacity=Each(0.7 * activations), hover=None),
        drawing.unit_labels(wiring, Each(inside), size=1.25),
        drawing.weight_handles(wiring, places, theta),
        *drawing.edge_labels(places, [labels] * len(rows), 1.25),
        Text(x[0] - DIAMETER / 2, y[:inputs], input_names, dx=-1, size=1.2),
    ]
    if not s.gate_weights:
        names = [say(unit) for unit in gate.units]
        marks.append(Text(x[inputs:], y[inputs:] - DIAMETER / 2, names, dy=-1, size=1.2))
    action = drawing.drag_weights("gate_weights", places, weights, step=1)
    return wiring.panel(say("Neurons"), marks, action=action)


def _two_places(values: list[float]) -> list[str]:
    return [f"{value:.2f}" for value in values]


def _truth_table(data: Dataset, rows: list[Row]) -> Panel:
    hidden_names = ["a₁", "a₂"] if rows[0].hidden else []
    cells = [[*data.features, *hidden_names, "z", "h", "y", ""]]
    for row in rows:
        before = [*map(num, row.x), *_two_places(row.hidden)]
        verdict = say("right") if row.right else say("wrong")
        z = Spoiler(num(row.z))
        h = Spoiler(f"{row.h:.3f}")
        cells.append([*before, z, h, str(row.target), Spoiler(verdict)])
    lit = Each([[(k + 1, -1)] for k in range(len(rows))])
    return Panel(say("Truth table"), [Table(cells, lit=lit)], axes=False)


def _boundary(network: Architecture, theta: Array, data: Dataset, right: Array) -> Panel:
    """Draw h over the inputs, with the decision boundary and a ring on the row in sight."""
    extent = np.array([[-0.25, 1.25]] * data.n + [[0, 1]])
    plane = Plane(replace(data, extent=extent), 90, aspect=0.98)
    _, scores = network.forward(theta, with_bias_unit(plane.grid.T))
    z = scores[0]
    x, y = plane.places.T
    marks: list[Mark] = [plane.field(sigmoid(z), hover="h(x)", spoiler=True)]
    if data.n == 1:
        along = slice(plane.resolution)
        h = sigmoid(z[along])
        marks.append(Line(plane.grid[along, 0], h, color="model", label="h(x)", spoiler=True))
    wrong = [say("wrong")] * int((~right).sum())
    marks += [
        plane.boundary(z, spoiler=True),
        *plane.points(size=15, rows=None),
        Points(Each(x), Each(y), size=44, hollow=True, color="model", hover=None),
        Text(x[~right], y[~right], wrong, color="alert", dy=2.3, bold=True, size=1.2, spoiler=True),
    ]
    return Panel(say("Decision boundary"), marks, plane.x, plane.y, equal=plane.equal)


def _notice(s: Settings, wrong: int) -> Notice | None:
    if s.gate == "xor":
        text = say(
            "XOR is not linearly separable: one neuron draws one straight line, and no line puts "
            "(0, 1) and (1, 0) on one side and the other two corners on the other."
        )
        return Notice(text, [Fix(say("Use three neurons"), {"gate": "xor3", **TEXTBOOK})])
    if wrong and not s.exercise:  # an exercise asks for another gate
        text = say_count(
            "These weights get {n} row wrong.", "These weights get {n} rows wrong.", wrong
        )
        return Notice(text, [Fix(say("Use the textbook's weights"), TEXTBOOK)])
    return None
