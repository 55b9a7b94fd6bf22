"""One example, forwards and backwards, with a frame for each operation."""

from collections.abc import Sequence

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.traced_step import TracedStep, trace_step
from mlviz.player.marks import Boxes, Color, Each, Mark, Notes, Segments, Table, Text
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.operations import (
    Kind,
    Operation,
    Unit,
    operations,
    outputs,
    units_of,
)
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.words import later, say
from mlviz.words.numbers import num, subscript

MOST_ROWS = 20  # weights in the table; a larger network shows one layer at a time
TITLES: dict[Kind, str] = {
    "start": later("The example"),
    "z": later("Forward propagation: z"),
    "a": later("Forward propagation: a"),
    "cost": later("The cost function"),
    "delta": later("Backpropagation: δ"),
    "Delta": later("Gradient: Δ"),
    "D": later("Gradient: D"),
    "update": later("The update"),
    "again": later("After the step"),
}
CAPTIONS: dict[Kind, str] = {
    "start": later("The inputs are the first layer's activations."),
    "z": later("A unit adds up what comes in, each value times its weight."),
    "a": later("The activation function turns the sum into the unit's output."),
    "cost": later("The cost says how far the outputs h are from the targets y."),
    "delta": later("A unit's error term δ is ∂J/∂z: how fast the cost changes with its z."),
    "Delta": later("A weight's Δ is the δ at its end times the a at its start."),
    "D": later("D is ∂J/∂Θ: the mean Δ over the examples, plus the regularisation term."),
    "update": later("Each weight takes a step against its partial derivative."),
    "again": later("That was one step of gradient descent. Numbers are rounded only for display."),
}
CARD_WIDTH = 92  # of a unit's card, at the smallest type size
CARD_HEIGHT = 60
FLOW: tuple[Color, ...] = ("model", "alert")  # forwards, backwards


def example(s: Settings, _: Dataset) -> Scene:
    """Take one step on the typed example, and show every operation in it."""
    network, theta = network_of(s)
    step = trace_step(network, theta, np.array(s.x), np.array(s.y), s.alpha, s.lam)
    frames = operations(s, step)
    margin = CARD_WIDTH / 2 * _type_size(network.sizes) + 2
    wiring = Wiring(network.sizes, 630, 350, (margin, margin), widest_pitch=138)
    places = list(range(1, len(frames) + 1))
    labels = [say("operation {k} of {n}", k=k, n=len(frames)) for k in places]
    return Scene(
        [_diagram(s, step, frames, wiring), _table(step, frames, wiring), _working(frames)],
        "/".join(["00000001111"] * 9 + ["22222222222"] * 4),
        Timeline("operation", places, labels),
        [say(CAPTIONS[frame.kind]) for frame in frames],
        result={
            "theta": step.updated,
            "start": theta,
            "z": step.z,
            "a": [a[1:] for a in step.a],
            "delta": step.deltas,
            "gradient": step.gradient,
            "start_cost": step.cost,
            "cost": step.next_cost,
            "steps": 1,
        },
        history={
            "weight": wiring.names,
            "theta": theta,
            "Delta": step.Delta,
            "D": step.gradient,
            "new": step.updated,
        },
        notice=_notice(s, step),
    )


def _type_size(sizes: Sequence[int]) -> float:
    """Choose the largest type that the network's cards leave room for."""
    if len(sizes) > 3 or max(sizes) > 3:
        return 1.0
    if max(sizes) <= 2 and sizes[-1] == 1:
        return 1.4
    return 1.15


def _working(frames: list[Operation]) -> Panel:
    """Write each operation's formula, and under it at most three lines of numbers."""
    paragraphs = []
    for frame in frames:
        lines = frame.lines
        if len(lines) > 3:
            lines = [",\u2003".join(lines[k : k + 2]) for k in range(0, len(lines), 2)]
        paragraphs.append([frame.formula, *lines])
    titles = Each([say(TITLES[frame.kind]) for frame in frames])
    return Panel(titles, [Notes(Each(paragraphs), lit=0, size=1.3)], axes=False)


def _edges_in_use(operation: Operation, wiring: Wiring) -> list[bool]:
    """Mark the edges that an operation reads or writes."""
    if operation.kind == "a":
        return [False] * len(wiring.edges)
    if operation.kind == "delta":
        return [Unit(edge.layer, edge.source) == operation.unit for edge in wiring.edges]
    return [Unit(edge.layer + 1, edge.target) == operation.unit for edge in wiring.edges]


def _diagram(s: Settings, step: TracedStep, frames: list[Operation], wiring: Wiring) -> Panel:
    """Draw the network, with arrows on the edges in use."""
    size = _type_size(wiring.sizes)
    gap = CARD_WIDTH / 2 * size
    roomy = drawing.all_labels_fit(wiring)
    in_use = np.array([_edges_in_use(frame, wiring) for frame in frames])
    handles = drawing.short_of_crossings(wiring, gap)
    weights = [num(weight, 3) for weight in step.theta]
    if roomy:
        labels = drawing.edge_labels(handles, [weights] * len(frames), min(size, 1.3))
    else:
        texts = np.where(in_use, weights, "").tolist()
        labels = drawing.edge_labels(wiring.along_edges(0.5, gap), texts, size)
    marks: list[Mark] = [
        wiring.weights(step.theta, gap, heavy=2, opacity=0.75 if roomy else 0.4),
        _arrows(frames, wiring, in_use, gap),
        *wiring.bias_units(gap),
        *_cards(frames, wiring, size),
        *_card_texts(s, step, frames, wiring, size),
        drawing.weight_handles(wiring, handles, step.theta),
        *labels,
    ]
    note = ""
    if wiring.pitch > CARD_HEIGHT * size + 20:
        tops = wiring.ys[-1][1:] + CARD_HEIGHT / 2 * size
        targets = [f"y = {num(y, 3)}" for y in s.y]
        marks.append(Text(wiring.xs[-1], tops, targets, dy=0.8, size=size))
    else:
        note = f"y = {outputs(s.y, 3)}"
    action = drawing.drag_weights("weights", handles, step.theta, step=0.1)
    return wiring.panel(say("Network"), marks, note, action)


def _goes_backwards(frames: list[Operation]) -> Array:
    return np.array([frame.kind == "delta" for frame in frames])


def _cards(frames: list[Operation], wiring: Wiring, size: float) -> list[Mark]:
    """Draw each unit as a card, and tint the one that is being worked on."""
    units = units_of(wiring.sizes, range(len(wiring.sizes)))
    x, y = drawing.centres(wiring)
    is_input = np.array([unit.layer == 0 for unit in units])
    half_width = CARD_WIDTH / 2 * size
    half_height = CARD_HEIGHT / 2 * size * np.where(is_input, 0.6, 1)
    corners = (x - half_width, y - half_height, x + half_width, y + half_height)
    tint = np.zeros((len(frames), len(units)))
    for k, frame in enumerate(frames):
        if frame.unit:
            tint[k, units.index(frame.unit)] = 0.18
    direction = Each(_goes_backwards(frames).astype(int))
    return [
        Boxes(*corners, color="paper", hover=None),
        Boxes(*corners, color=FLOW, group=direction, opacity=Each(tint), hover=None),
        Boxes(*corners, color="muted", hollow=True, hover=None),
    ]


def _card_texts(
    s: Settings, step: TracedStep, frames: list[Operation], wiring: Wiring, size: float
) -> list[Mark]:
    """Write the inputs, and each other unit's z, a and δ once they have been worked out."""
    units = units_of(wiring.sizes, range(1, len(wiring.sizes)))
    digits = 3 if size > 1 else 2

    def once_known(kind: Kind, symbol: str, by_layer: list[Array]) -> Each:
        texts = [""] * len(units)
        by_frame = []
        for frame in frames:
            if frame.unit and frame.kind == kind:
                value = float(frame.unit.entry(by_layer))
                texts[units.index(frame.unit)] = f"{symbol} = {num(value, digits)}"
            by_frame.append(texts.copy())
        return Each(by_frame)

    inputs = [f"x{subscript(j)} = {num(value, 3)}" for j, value in enumerate(s.x, 1)]
    activations = [a[1:] for a in step.a[1:]]
    all_x, all_y = drawing.centres(wiring)
    input_x, x = np.split(all_x, [len(inputs)])
    input_y, y = np.split(all_y, [len(inputs)])
    line = 18 * size
    return [
        Text(input_x, input_y, inputs, bold=True, size=size),
        Text(x, y + line, once_known("z", "z", step.z), size=size),
        Text(x, y, once_known("a", "a", activations), bold=True, size=size),
        Text(x, y - line, once_known("delta", "δ", step.deltas), color="alert", size=size),
    ]


def _arrows(frames: list[Operation], wiring: Wiring, in_use: Array, gap: float) -> Segments:
    """Draw an arrow on each edge in use: rightwards, or leftwards while δ is passed back."""
    left = wiring.along_edges(0, gap)
    right = wiring.along_edges(1, gap)
    inset = 3 * (right - left) / np.hypot(*(right - left))
    rightwards = np.vstack([left, right - inset])
    leftwards = np.vstack([right, left + inset])
    backwards = _goes_backwards(frames)
    arrows = np.array([leftwards if back else rightwards for back in backwards])
    x, y, x2, y2 = (Each(np.where(in_use, arrows[:, k], np.nan)) for k in range(4))
    direction = Each(backwards.astype(int))
    return Segments(x, y, x2, y2, color=FLOW, group=direction, width=4, arrow=True, hover=None)


def _table(step: TracedStep, frames: list[Operation], wiring: Wiring) -> Panel:
    """Give each weight a row, which fills in as its numbers are found."""
    # Padding the headings keeps the columns still while they fill.
    headings = ["", "Θ", *(heading.rjust(8, "\u2007") for heading in ("Δ", "D", say("new Θ")))]
    filled_by = {"Delta": (2, step.Delta), "D": (3, step.gradient), "update": (4, step.updated)}
    rows = [[name, num(w), "", "", ""] for name, w in zip(wiring.names, step.theta, strict=True)]
    whole = len(rows) <= MOST_ROWS
    tables = []
    lit = []
    for frame in frames:
        in_use = np.flatnonzero(_edges_in_use(frame, wiring)).tolist()
        column = 1
        if frame.kind in filled_by:
            column, values = filled_by[frame.kind]
            for k in in_use:
                rows[k][column] = num(values[k])
        if in_use:
            layer = wiring.edges[in_use[0]].layer
        else:
            layer = frame.unit.layer - 1 if frame.unit else 0
        listed = [k for k, edge in enumerate(wiring.edges) if whole or edge.layer == layer]
        tables.append([headings, *(rows[k].copy() for k in listed)])
        lit.append([(listed.index(k) + 1, column) for k in in_use])
    table = Table(Each(tables), lit=Each(lit), size=1.15)
    note = "" if whole else say("One layer at a time.")
    return Panel(say("Weights"), [table], axes=False, note=note)


def _notice(s: Settings, step: TracedStep) -> Notice | None:
    if not step.next_cost > step.cost * (1 + 1e-9):
        return None
    alpha = float(f"{max(s.alpha / 10, 1e-30):.2g}")
    return Notice(explain("overshoot", {}), [fix_for({"alpha": alpha})])
