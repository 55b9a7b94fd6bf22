"""The six steps of training a network, in order, on a few examples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.gradient_check import numerical_gradient, relative_error
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Each, Mark, Notes, Table, Text
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.operations import mean_slope, outputs
from mlviz.scenes.backpropagation.settings import Settings, network_of, training_set
from mlviz.scenes.backpropagation.trip import Trip, tidy
from mlviz.scenes.drawing.charts import Curve, curves_panel, thin
from mlviz.scenes.drawing.wiring import Wiring, weight_legend
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, subscript
from mlviz.words.sums import total, worked

NAMES = (
    later("1. Architecture"),
    later("2. Random start"),
    later("3. Forward pass and cost"),
    later("4. Backpropagation"),
    later("5. Gradient check"),
    later("6. Optimiser"),
)
EPSILON = 1e-4
AGREE = 1e-5  # the relative error under which the check passes
MOST_ROWS = 17
DESCENT_FRAMES = 13


@dataclass(frozen=True)
class Frame:
    stage: int  # an index into NAMES
    caption: str
    table: list[list[str]]
    theta: Array | None  # None before there are weights
    lit: list[tuple[int, int]] = field(default_factory=list)
    trip: Trip | None = None  # the example in the units
    step: int = 0  # of the optimiser


def six_steps(s: Settings, _: Dataset) -> Scene:
    (network, theta), (X, Y) = network_of(s), training_set(s)
    wiring = Wiring(network.sizes, 430, 490, (38, 46), widest_pitch=180)
    trips = [Trip.of(s, network, theta, x, y) for x, y in zip(X[1:].T, Y.T, strict=True)]
    objective = partial(network.cost_and_gradient, X=X, Y=Y, lam=s.lam)
    run = minimise(Problem(objective, s.alpha), theta, "gd", s.steps, tick=tick)
    parts = np.array([trip.Delta for trip in trips])
    Deltas = tidy(parts.cumsum(axis=0), np.abs(parts).cumsum(axis=0))
    numerical = numerical_gradient(lambda t: network.cost(t, X, Y, s.lam), theta, EPSILON)
    error = float(relative_error(run.gradients[0], numerical))
    frames = [
        *_start(s, wiring, theta),
        *_forward(s, trips, Y),
        *_backward(s, wiring, trips, Deltas, run.gradients[0]),
        _check(wiring, theta, run.gradients[0], numerical, error),
        *_descend(wiring, run),
    ]
    size = 1.2 if max(len(theta), s.examples) <= 13 else 1.0
    table = Table(Each([f.table for f in frames]), lit=Each([f.lit for f in frames]), size=size)
    stages = Notes([say(name) for name in NAMES], lit=Each([f.stage for f in frames]), size=1.15)
    note = say("The first {n} rows.", n=MOST_ROWS) * (max(len(theta), s.examples) > MOST_ROWS)
    reached = np.array([frame.step for frame in frames])
    panels = [
        _diagram(wiring, frames),
        Panel(say("The numbers"), [table], axes=False, note=note),
        Panel(say("Six steps"), [stages], axes=False),
        curves_panel(say("Cost"), [Curve(run.costs)], reached),
    ]
    return Scene(
        panels,
        "/".join(["222000001111"] * 5 + ["333000001111"] * 4),
        Timeline("operation", range(1, len(frames) + 1), [say(NAMES[f.stage]) for f in frames]),
        [frame.caption for frame in frames],
        result={
            "theta": run.thetas[-1],
            "start": theta,
            "Delta": Deltas,
            "gradient": run.gradients[0],
            "error": error,
            "start_cost": float(run.costs[0]),
            "cost": float(run.costs[-1]),
            "steps": run.steps,
            "stop": run.stop,
        },
        history={"step": np.arange(run.steps + 1), "cost": run.costs}
        | {f"theta{j}": column for j, column in enumerate(run.thetas.T)},
        notice=_notice(s, run),
    )


def _by_weight(wiring: Wiring, heads: list[str], *columns: Array) -> list[list[str]]:
    rows = zip(wiring.names[:MOST_ROWS], *columns, strict=False)
    return [["", *heads], *([name, *(num(v, 3) for v in values)] for name, *values in rows)]


def _start(s: Settings, wiring: Wiring, theta: Array) -> Iterator[Frame]:
    sizes = list(wiring.sizes)
    counts = [0, *((before + 1) * after for before, after in pairwise(sizes))]
    table = [[say("layer"), say("units"), say("weights in")]]
    table += [[str(k + 1), str(size), str(counts[k] or "")] for k, size in enumerate(sizes)]
    caption = say(
        "The data fixes the inputs and outputs, and you choose the hidden layers. "
        "That makes {n} weights.",
        n=len(theta),
    )
    yield Frame(0, caption, table, None)
    caption = say("Small random weights make the units differ. Units that start alike stay alike.")
    if s.weights:
        caption = say("These weights were typed. Usually they are small and random.")
    yield Frame(1, caption, _by_weight(wiring, ["Θ"], theta), theta)


def _forward(s: Settings, trips: list[Trip], Y: Array) -> Iterator[Frame]:
    network, theta, m = trips[0].network, trips[0].theta, len(trips)
    losses = [float(network.output.loss(t.z[-1], y).sum()) for t, y in zip(trips, Y.T, strict=True)]
    rows = [
        [str(k + 1), num(Y[0, k], 3), num(trip.a[-1][1], 3), num(losses[k], 3)]
        for k, trip in enumerate(trips)
    ]
    first = "₁" * (len(Y) > 1)
    heads = [say("example"), f"y{first}", f"h{first}", say("loss")]
    for k, trip in enumerate(trips):
        caption = say(
            "Example {k} goes forwards: h = {h} for y = {y}, a loss of {loss}.",
            k=k + 1,
            h=outputs(trip.a[-1][1:], 3),
            y=outputs(Y[:, k], 3),
            loss=num(losses[k], 3),
        )
        table = [heads, *(row if j <= k else [*row[:2], "", ""] for j, row in enumerate(rows))]
        yield Frame(
            2, caption, table[: MOST_ROWS + 1], theta, [(k + 1, -1)] * (k < MOST_ROWS), trip
        )
    cost = worked(
        f"{{}}/{m} + ({{}}/{2 * m}) × {{}}",
        lambda loss, lam, squares: loss / m + lam / (2 * m) * squares,
        [sum(losses), s.lam, float(np.sum(theta[network.penalised] ** 2))],
    )
    caption = say("The cost is the mean loss plus (λ/2m)ΣΘ²: J = {sum}.", sum=cost)
    yield Frame(2, caption, table[: MOST_ROWS + 1], theta)


def _backward(
    s: Settings, wiring: Wiring, trips: list[Trip], Deltas: Array, D: Array
) -> Iterator[Frame]:
    theta, name, before = trips[0].theta, "Δ₁₁⁽¹⁾", np.zeros(len(D))
    heads = [say("δ × a"), say("Δ so far")]
    for k, (trip, Delta) in enumerate(zip(trips, Deltas, strict=True)):
        operands = before[1], trip.deltas[0][0], trip.a[0][1]
        line = worked("{} + {} × {}", lambda old, delta, a: total(old, delta * a), operands)
        caption = say(
            "Example {k} sends its δ back, and adds δa to every Δ: {name} := {sum}.",
            k=k + 1,
            name=name,
            sum=line,
        )
        table = _by_weight(wiring, heads, trip.Delta, Delta)
        yield Frame(3, caption, table, theta, [(2, -1)], trip)
        before = Delta
    line = mean_slope(before[1], len(trips), s.lam, theta[1])
    caption = say("D is the mean of Δ, plus the penalty's slope: D₁₁⁽¹⁾ = {sum}.", sum=line)
    table = _by_weight(wiring, ["Θ", "Δ", "D"], theta, before, D.round(14))
    yield Frame(3, caption, table, theta, [(2, -1)])


def _check(wiring: Wiring, theta: Array, D: Array, numerical: Array, error: float) -> Frame:
    verdict = (
        say("They agree, so switch the slow check off.")
        if error < AGREE
        else say("They differ: J has a kink or is too flat here for the nudge to measure.")
    )
    nudged = say(
        "Nudging each weight by ±{epsilon} measures the same slopes.", epsilon=num(EPSILON)
    )
    table = _by_weight(wiring, ["D", say("by nudging")], D.round(10), numerical.round(10))
    return Frame(4, sentences(nudged, verdict), table, theta)


def _descend(wiring: Wiring, run: Run) -> Iterator[Frame]:
    for step in thin(run.steps, DESCENT_FRAMES).tolist()[min(1, run.steps) :]:
        caption = say_count(
            "After {n:,} step of Θ := Θ − αD, with that D, J = {cost}.",
            "After {n:,} steps of Θ := Θ − αD, each with a new D, J = {cost}.",
            step,
            cost=num(run.costs[step]),
        )
        table = _by_weight(wiring, [say("first Θ"), say("Θ now")], *run.thetas[[0, step]])
        yield Frame(5, caption, table, run.thetas[step], step=step)


def _diagram(wiring: Wiring, frames: list[Frame]) -> Panel:
    units, inputs = sum(wiring.sizes), wiring.sizes[0]
    across = min(62, wiring.pitch - 28, 0.62 * (wiring.xs[1] - wiring.xs[0]))
    names = [f"x{subscript(j + 1)}" for j in range(inputs)] + [""] * (units - inputs)
    inside, deltas = [], []
    for frame in frames:
        trip, back = frame.trip, frame.trip if frame.stage == 3 else None
        inside.append([num(v, 2) for a in trip.a for v in a[1:]] if trip else names)
        found = [f"δ {num(v, 2)}" for d in back.deltas for v in d] if back else []
        deltas.append([""] * (units - len(found)) + found)
    unset = np.array([frame.theta is None for frame in frames])
    thetas = np.array([np.zeros(len(wiring.edges)) if f.theta is None else f.theta for f in frames])
    x, y = drawing.centres(wiring)
    marks: list[Mark] = [
        wiring.weights(thetas[0], color="muted", group=0, value=None, shown=Each(unset)),
        wiring.weights(thetas, heavy=2, shown=Each(~unset)),
        *drawing.circles(wiring, across, Each(inside), bold=True, size=1.15 if across > 55 else 1),
        Text(x, y - across / 2, Each(deltas), color="alert", dy=-0.9, size=1.1),
        weight_legend(),
    ]
    return wiring.panel(say("Network"), marks)


def _notice(s: Settings, run: Run) -> Notice | None:
    if run.stop != "diverged" and run.costs[-1] <= run.costs[0]:
        return None
    alpha = float(f"{max(min(s.alpha / 10, 0.05), 1e-30):.2g}")
    text = say("The cost rose: steps of α = {alpha} overshoot.", alpha=num(s.alpha))
    return Notice(text, [Fix(say("Use α = {alpha}", alpha=num(alpha)), {"alpha": alpha})])
