"""One example, forwards and backwards, with a frame for each operation."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Mark, Notes, Points, Segments, Table, Text
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings
from mlviz.scenes.backpropagation.working import Kind, Operation, Trip, operations
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words.numbers import num, subscript

MOST_ROWS = 20  # weights in the table; a larger network shows one layer at a time
STAGES: dict[Kind, tuple[str, str]] = {
    "start": ("The example", "The inputs are the first layer's activations."),
    "z": ("Forward: z", "A unit adds up what comes in, each value times its weight."),
    "a": ("Forward: a", "The activation function turns the sum into the unit's output."),
    "cost": ("The cost", "The cost says how far the outputs h are from the targets y."),
    "delta": ("Backward: δ", "A unit's δ is how fast the cost changes with its z."),
    "Delta": ("Gradient: Δ", "A weight's Δ is the δ at its end times the a at its start."),
    "D": ("Gradient: D", "D is ∂J/∂Θ: the mean Δ over the examples, plus the penalty's slope."),
    "update": ("The update", "Each weight takes a step against its slope."),
    "again": (
        "After the step",
        "That was one step of gradient descent. Numbers are rounded only for display.",
    ),
}
COLUMNS: tuple[Kind, ...] = ("Delta", "D", "update")
FLOW: tuple[Color, ...] = ("model", "alert")  # forwards, backwards


def example(s: Settings, _: Dataset) -> Scene:
    trip = Trip.of(s)
    steps = operations(s, trip)
    wiring = Wiring(trip.network.sizes, 650, 350, (62, 84), widest_pitch=138, foot=14)
    working = Notes(Each([_paragraphs(step) for step in steps]), lit=0, size=1.3)
    panels = [
        _diagram(s, trip, steps, wiring),
        _table(trip, steps, wiring),
        Panel(Each([STAGES[step.kind][0] for step in steps]), [working], axes=False),
    ]
    places = range(1, len(steps) + 1)
    columns = {"theta": trip.theta, "Delta": trip.Delta, "D": trip.gradient, "new": trip.updated}
    return Scene(
        panels,
        "/".join(["00000001111"] * 9 + ["22222222222"] * 4),
        Timeline("operation", list(places), [f"operation {k} of {len(steps)}" for k in places]),
        [STAGES[step.kind][1] for step in steps],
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
    units = [(c, i) for c, size in enumerate(wiring.sizes) for i in range(1, size + 1)]
    roomy = drawing.all_labels_fit(wiring)
    across, size = (72, 1.2) if roomy else (min(56, wiring.pitch - 26), 1.0)
    x, y = drawing.centres(wiring)
    active = np.array([[unit == (step.column, step.unit) for unit in units] for step in steps])
    backward = Each(np.array([step.kind == "delta" for step in steps], dtype=int))
    used = np.array([_in_use(step, wiring) for step in steps])
    given = [num(value, 3) for value in s.x]
    inside = [given + found for found in _found(steps, "a", [a[1:] for a in trip.a[1:]], "")]
    inputs = [f"x{subscript(j + 1)}" for j in range(len(s.x))]
    targets = [f"y = {num(target, 3)}" for target in s.y]
    marks: list[Mark] = [
        wiring.weights(trip.theta, heavy=2, opacity=0.75 if roomy else 0.4),
        _arrows(steps, wiring, used, across / 2 + 9),
        Points(x, y, size=Each(active * (across + 12)), color=FLOW, group=backward, hover=None),
        *drawing.circles(wiring, across, Each(inside), bold=True, size=size),
        *_beside(trip, steps, wiring, across / 2 + 14 * size, size),
        *drawing.edge_labels(wiring, _weight_texts(trip, used, roomy), size),
        Text(x[0] - across / 2, wiring.ys[0][1:], inputs, dx=-1.1, size=size),
        Text(x[-1] + across / 2, wiring.ys[-1][1:], targets, align="left", dx=0.7),
    ]
    action = drawing.offer_weights("weights", s.weights, trip.theta)
    return wiring.panel("Network", marks, "Each circle holds its a.", action)


def _found(steps: list[Operation], kind: Kind, values: list[Array], prefix: str) -> list[list[str]]:
    """For each frame and each unit after the inputs, its value once that has been worked out."""
    due = {(step.column, step.unit): k for k, step in enumerate(steps) if step.kind == kind}
    texts = [(due[c, i], prefix + num(values[c - 1][i - 1], 3)) for c, i in sorted(due)]
    return [[text * (frame >= first) for first, text in texts] for frame in range(len(steps))]


def _beside(
    trip: Trip, steps: list[Operation], wiring: Wiring, away: float, size: float
) -> list[Mark]:
    """z over each unit and δ under it. In a tall network both go under, δ taking z's place."""
    x, y = (places[wiring.sizes[0] :] for places in drawing.centres(wiring))
    z, deltas = _found(steps, "z", trip.z, "z = "), _found(steps, "delta", trip.deltas, "δ = ")
    tall = max(wiring.sizes) > 2
    if tall:
        z = np.where(np.char.str_len(deltas) > 0, "", z).tolist()
    return [
        Text(x, y - away if tall else y + away, Each(z), size=size),
        Text(x, y - away, Each(deltas), color="alert", size=size),
    ]


def _arrows(steps: list[Operation], wiring: Wiring, used: Array, gap: float) -> Segments:
    """An arrow on each edge in use: rightwards, or leftwards while δ is passed back."""
    start, end = wiring.ends().reshape(2, 2, -1)
    inset = gap * (end - start) / np.hypot(*(end - start))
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
    heads = ["", "Θ", *(head.rjust(8, "\u2007") for head in ("Δ", "D", "new Θ"))]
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
    note = "" if whole else "One layer at a time."
    return Panel("Weights", [Table(Each(tables), lit=Each(lit))], axes=False, note=note)


def _notice(s: Settings, trip: Trip) -> Notice | None:
    if trip.next_cost > trip.cost * (1 + 1e-9):
        alpha = float(f"{max(s.alpha / 10, 1e-30):.2g}")
        text = f"The cost rose: a step of α = {num(s.alpha)} goes past the bottom of the slope."
        return Notice(text, [Fix(f"Use α = {num(alpha)}", {"alpha": alpha})])
    return None
