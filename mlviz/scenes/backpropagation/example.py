"""One example, forwards and backwards, with a frame for each operation."""

from collections.abc import Sequence

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Color, Each, Mark, Notes, Segments, Table, Text
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.operations import Kind, Operation, operations, outputs
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.scenes.backpropagation.trip import Trip
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import later, say
from mlviz.words.numbers import num, subscript

MOST_ROWS = 20  # weights in the table; a larger network shows one layer at a time
STAGES: dict[Kind, tuple[str, str]] = {
    "start": (later("The example"), later("The inputs are the first layer's activations.")),
    "z": (later("Forward: z"), later("A unit adds up what comes in, each value times its weight.")),
    "a": (
        later("Forward: a"),
        later("The activation function turns the sum into the unit's output."),
    ),
    "cost": (
        later("The cost"),
        later("The cost says how far the outputs h are from the targets y."),
    ),
    "delta": (later("Backward: δ"), later("A unit's δ is how fast the cost changes with its z.")),
    "Delta": (
        later("Gradient: Δ"),
        later("A weight's Δ is the δ at its end times the a at its start."),
    ),
    "D": (
        later("Gradient: D"),
        later("D is ∂J/∂Θ: the mean Δ over the examples, plus the penalty's slope."),
    ),
    "update": (later("The update"), later("Each weight takes a step against its slope.")),
    "again": (
        later("After the step"),
        later("That was one step of gradient descent. Numbers are rounded only for display."),
    ),
}
COLUMNS: tuple[Kind, ...] = ("Delta", "D", "update")
CARD = 46, 30  # half the width and height of a unit's card, at the smallest type size
FLOW: tuple[Color, ...] = ("model", "alert")  # forwards, backwards


def example(s: Settings, _: Dataset) -> Scene:
    trip = Trip.of(s, *network_of(s), np.array(s.x), np.array(s.y))
    steps = operations(s, trip)
    size = _type_size(trip.network.sizes)
    margin = CARD[0] * size + 2
    wiring = Wiring(trip.network.sizes, 630, 350, (margin, margin), widest_pitch=138)
    working = Notes(Each([_paragraphs(step) for step in steps]), lit=0, size=1.3)
    panels = [
        _diagram(s, trip, steps, wiring),
        _table(trip, steps, wiring),
        Panel(Each([say(STAGES[step.kind][0]) for step in steps]), [working], axes=False),
    ]
    places = range(1, len(steps) + 1)
    columns = {"theta": trip.theta, "Delta": trip.Delta, "D": trip.gradient, "new": trip.updated}
    return Scene(
        panels,
        "/".join(["00000001111"] * 9 + ["22222222222"] * 4),
        Timeline(
            "operation",
            list(places),
            [say("operation {k} of {n}", k=k, n=len(steps)) for k in places],
        ),
        [say(STAGES[step.kind][1]) for step in steps],
        result={
            "theta": trip.updated,
            "start": trip.theta,
            "z": trip.z,
            "a": [a[1:] for a in trip.a],
            "delta": trip.deltas,
            "gradient": trip.gradient,
            "start_cost": trip.cost,
            "cost": trip.next_cost,
            "steps": 1,
        },
        history={"weight": wiring.names, **columns},
        notice=_notice(s, trip),
    )


def _type_size(sizes: Sequence[int]) -> float:
    """As large as the network's cards leave room for."""
    if len(sizes) > 3 or max(sizes) > 3:
        return 1.0
    return 1.4 if max(sizes) <= 2 and sizes[-1] == 1 else 1.15


def _paragraphs(step: Operation) -> list[str]:
    """The formula, then at most three lines of numbers."""
    together = 1 if len(step.lines) <= 3 else 2
    firsts = range(0, len(step.lines), together)
    return [step.formula, *(",\u2003".join(step.lines[k : k + together]) for k in firsts)]


def _in_use(step: Operation, wiring: Wiring) -> list[bool]:
    """The edges that an operation reads or writes."""
    if step.kind == "delta":
        return [(c, j) == (step.column, step.unit) for c, _, j in wiring.edges]
    return [step.kind != "a" and (c + 1, i) == (step.column, step.unit) for c, i, _ in wiring.edges]


def _diagram(s: Settings, trip: Trip, steps: list[Operation], wiring: Wiring) -> Panel:
    """Each unit is a card with its z, a and δ, so that no number can run into a weight's."""
    inputs, roomy = wiring.sizes[0], drawing.all_labels_fit(wiring)
    size = _type_size(wiring.sizes)
    wide, high, line, digits = CARD[0] * size, CARD[1] * size, 18 * size, 2 + (size > 1)
    units = [(c, i) for c, count in enumerate(wiring.sizes) for i in range(1, count + 1)]
    x, y = drawing.centres(wiring)
    low = np.where(np.arange(len(x)) < inputs, 0.6 * high, high)
    cards = x - wide, y - low, x + wide, y + low
    active = np.array([[unit == (step.column, step.unit) for unit in units] for step in steps])
    backward = Each(np.array([step.kind == "delta" for step in steps], dtype=int))
    used = np.array([_in_use(step, wiring) for step in steps])
    given = [f"x{subscript(j + 1)} = {num(value, 3)}" for j, value in enumerate(s.x)]
    z = _found(steps, "z", trip.z, "z", digits)
    a = _found(steps, "a", [a[1:] for a in trip.a[1:]], "a", digits)
    deltas = _found(steps, "delta", trip.deltas, "δ", digits)
    at, last = (x[inputs:], y[inputs:]), wiring.ys[-1][1:]
    marks: list[Mark] = [
        wiring.weights(trip.theta, wide, heavy=2, opacity=0.75 if roomy else 0.4),
        _arrows(steps, wiring, used, wide),
        *wiring.bias_units(wide),
        Boxes(*cards, color="paper", hover=None),
        Boxes(*cards, color=FLOW, group=backward, opacity=Each(0.18 * active), hover=None),
        Boxes(*cards, color="muted", hollow=True, hover=None),
        Text(x[:inputs], y[:inputs], given, bold=True, size=size),
        Text(at[0], at[1] + line, Each(z), size=size),
        Text(*at, Each(a), bold=True, size=size),
        Text(at[0], at[1] - line, Each(deltas), color="alert", size=size),
        *drawing.edge_labels(wiring, _weight_texts(trip, used, roomy), min(size, 1.3), wide),
    ]
    if wiring.pitch > 2 * high + 20:
        marks.append(Text(x[-1], last + high, [f"y = {num(v, 3)}" for v in s.y], dy=0.8, size=size))
    action = drawing.offer_weights("weights", s.weights, trip.theta)
    note = "" if wiring.pitch > 2 * high + 20 else f"y = {outputs(s.y, 3)}"
    return wiring.panel(say("Network"), marks, note, action)


def _found(
    steps: list[Operation], kind: Kind, values: list[Array], name: str, digits: int
) -> list[list[str]]:
    """For each frame and each unit after the inputs, its value once that has been worked out."""
    due = {(step.column, step.unit): k for k, step in enumerate(steps) if step.kind == kind}
    texts = [(due[c, i], f"{name} = {num(values[c - 1][i - 1], digits)}") for c, i in sorted(due)]
    return [[text * (frame >= first) for first, text in texts] for frame in range(len(steps))]


def _arrows(steps: list[Operation], wiring: Wiring, used: Array, gap: float) -> Segments:
    """An arrow on each edge in use: rightwards, or leftwards while δ is passed back."""
    start, end = wiring.ends(gap).reshape(2, 2, -1)
    inset = 3 * (end - start) / np.hypot(*(end - start))
    backward = np.array([step.kind == "delta" for step in steps])
    tails = np.where(backward[:, None, None], end, start).transpose(1, 0, 2)
    heads = np.where(backward[:, None, None], start + inset, end - inset).transpose(1, 0, 2)
    ends = (Each(np.where(used, values, np.nan)) for values in (*tails, *heads))
    group = Each(backward.astype(int))
    return Segments(*ends, color=FLOW, group=group, width=4, arrow=True, hover=None)


def _weight_texts(trip: Trip, used: Array, every: bool) -> list[list[str]]:
    """The weights before the step: on `every` edge, or only on those in use."""
    texts = [num(weight, 3) for weight in trip.theta]
    return list(np.where(used | every, texts, "").tolist())


def _table(trip: Trip, steps: list[Operation], wiring: Wiring) -> Panel:
    """A row for each weight, filled in as its numbers are found."""
    rows = [[name, num(w), "", "", ""] for name, w in zip(wiring.names, trip.theta, strict=True)]
    values = trip.Delta, trip.gradient, trip.updated
    # Padding the headings keeps the columns still while they fill.
    heads = ["", "Θ", *(head.rjust(8, "\u2007") for head in ("Δ", "D", say("new Θ")))]
    whole, tables, lit = len(rows) <= MOST_ROWS, [], []
    for step in steps:
        used = np.flatnonzero(_in_use(step, wiring)).tolist()
        column = COLUMNS.index(step.kind) + 2 if step.kind in COLUMNS else 1
        for k in used if column > 1 else ():
            rows[k][column] = num(values[column - 2][k])
        layer = wiring.edges[used[0]][0] if used else max(step.column - 1, 0)
        listed = [k for k, edge in enumerate(wiring.edges) if whole or edge[0] == layer]
        tables.append([heads, *(rows[k].copy() for k in listed)])
        lit.append([(listed.index(k) + 1, column) for k in used])
    note = "" if whole else say("One layer at a time.")
    return Panel(
        say("Weights"), [Table(Each(tables), lit=Each(lit), size=1.15)], axes=False, note=note
    )


def _notice(s: Settings, trip: Trip) -> Notice | None:
    if trip.next_cost > trip.cost * (1 + 1e-9):
        alpha = float(f"{max(s.alpha / 10, 1e-30):.2g}")
        text = say(
            "The cost rose: a step of α = {alpha} goes past the bottom of the slope.",
            alpha=num(s.alpha),
        )
        return Notice(text, [Fix(say("Use α = {alpha}", alpha=num(alpha)), {"alpha": alpha})])
    return None
