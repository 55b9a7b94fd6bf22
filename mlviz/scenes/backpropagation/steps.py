"""The six steps of training a network, in order, on a few examples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from itertools import pairwise

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.models.frames import thin
from mlviz.models.gradient_checks import GradientCheck, check_gradient
from mlviz.models.traced_step import TracedStep, accumulate, trace_step
from mlviz.player.marks import Each, Mark, Notes, Table, Text
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.operations import derivative, outputs
from mlviz.scenes.backpropagation.settings import Settings, network_of, training_set
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.drawing.scene import theta_columns
from mlviz.scenes.drawing.wiring import Wiring, weight_legend
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, subscript
from mlviz.words.sums import total, worked

Stage = IntEnum("Stage", "ARCHITECTURE START FORWARD BACKWARD CHECK DESCENT", start=0)
NAMES = (
    later("1. Architecture"),
    later("2. Random initialisation"),
    later("3. Forward propagation"),
    later("4. Backpropagation"),
    later("5. Gradient checking"),
    later("6. Gradient descent"),
)
EPSILON = 1e-4
AGREE = 1e-5  # the relative error under which the check passes
MOST_ROWS = 17
DESCENT_FRAMES = 13
FOLLOWED = 1  # the place in θ of Θ₁₁⁽¹⁾, whose sums the captions write out


@dataclass(frozen=True)
class Frame:
    stage: Stage
    caption: str
    table: list[list[str]]
    theta: Array | None  # None before there are weights
    lit: list[tuple[int, int]] = field(default_factory=list)
    example: TracedStep | None = None  # whose numbers are in the units
    step: int = 0  # of gradient descent


def six_steps(s: Settings, _: Dataset) -> Scene:
    """Train on a few examples, with a frame for each example on its way forwards and back."""
    network, theta = network_of(s)
    X, Y = training_set(s)
    examples = []
    for x, y in zip(X[1:].T, Y.T, strict=True):
        examples.append(trace_step(network, theta, x, y, s.alpha, s.lam))
    Deltas = accumulate(examples)
    check = check_gradient(network, theta, (X, Y), s.lam, np.array([EPSILON]))
    objective = partial(network.cost_and_gradient, X=X, Y=Y, lam=s.lam)
    run = minimise(Problem(objective, s.alpha), theta, "gd", s.steps, tick=tick)

    wiring = Wiring(network.sizes, 430, 490, (38, 46), widest_pitch=180)
    frames = [
        _architecture(wiring),
        _start(s, wiring, theta),
        *_forward(s, examples, Y),
        *_backward(s, wiring, examples, Deltas, check.analytic),
        _check(wiring, theta, check),
        *_descend(wiring, run),
    ]
    stages = Notes(
        [say(name) for name in NAMES], lit=Each([int(f.stage) for f in frames]), size=1.1
    )
    panels = [
        _diagram(wiring, frames),
        _numbers(frames, rows=max(len(theta), s.examples)),
        Panel(say("Six steps"), [stages], axes=False),
        curves_panel(say("Cost"), [Curve(run.costs)], np.array([frame.step for frame in frames])),
    ]
    labels = [say(NAMES[frame.stage]) for frame in frames]
    weights = theta_columns(run.thetas)
    return Scene(
        panels,
        "/".join(["222000001111"] * 5 + ["333000001111"] * 4),
        Timeline("operation", range(1, len(frames) + 1), labels),
        [frame.caption for frame in frames],
        result={
            "theta": run.thetas[-1],
            "start": theta,
            "Delta": Deltas,
            "gradient": check.analytic,
            "error": float(check.errors[0]),
            "start_cost": float(run.costs[0]),
            "cost": float(run.costs[-1]),
            "steps": run.steps,
            "stop": run.stop,
        },
        history={"step": np.arange(run.steps + 1), "cost": run.costs, **weights},
        notice=_notice(s, run),
    )


def _by_weight(wiring: Wiring, columns: dict[str, Array]) -> list[list[str]]:
    """Make a table with a row for each weight, from its columns by heading."""
    table = [["", *columns]]
    for k, name in enumerate(wiring.names[:MOST_ROWS]):
        table.append([name, *(num(values[k], 3) for values in columns.values())])
    return table


def _architecture(wiring: Wiring) -> Frame:
    table = [[say("layer"), say("units"), say("weights in")], ["1", str(wiring.sizes[0]), ""]]
    for layer, (before, after) in enumerate(pairwise(wiring.sizes), 2):
        table.append([str(layer), str(after), str((before + 1) * after)])
    caption = say(
        "The data fixes the inputs and outputs, and you choose the hidden layers. "
        "That makes {n} weights.",
        n=len(wiring.edges),
    )
    return Frame(Stage.ARCHITECTURE, caption, table, None)


def _start(s: Settings, wiring: Wiring, theta: Array) -> Frame:
    if s.weights:
        caption = say("These weights were typed. Usually they are small and random.")
    else:
        caption = say("Small random weights break the symmetry: units that start alike stay alike.")
    return Frame(Stage.START, caption, _by_weight(wiring, {"Θ": theta}), theta)


def _forward(s: Settings, examples: list[TracedStep], Y: Array) -> Iterator[Frame]:
    """Yield a frame for each example's loss, and one for the cost."""
    network = examples[0].network
    theta = examples[0].theta
    m = len(examples)
    output_names = ["y₁", "h₁"] if len(Y) > 1 else ["y", "h"]
    headings = [say("example"), *output_names, say("loss")]
    rows = [[str(k + 1), num(Y[0, k], 3), "", ""] for k in range(m)]
    total_loss = 0.0
    for k, example in enumerate(examples):
        loss = float(network.output.loss(example.z[-1], Y[:, k]).sum())
        total_loss += loss
        rows[k] = [*rows[k][:2], num(example.h[0], 3), num(loss, 3)]
        caption = say(
            "Example {k} goes forwards: h = {h} for y = {y}, a loss of {loss}.",
            k=k + 1,
            h=outputs(example.h, 3),
            y=outputs(Y[:, k], 3),
            loss=num(loss, 3),
        )
        lit = [(k + 1, -1)] if k < MOST_ROWS else []
        yield Frame(Stage.FORWARD, caption, [headings, *rows[:MOST_ROWS]], theta, lit, example)

    def cost(loss: float, lam: float, squares: float) -> float:
        return loss / m + lam / (2 * m) * squares

    squares = float(np.sum(theta[network.penalised] ** 2))
    working = worked(f"{{}}/{m} + ({{}}/{2 * m}) × {{}}", cost, [total_loss, s.lam, squares])
    caption = say("The cost is the mean loss plus (λ/2m)ΣΘ²: J = {sum}.", sum=working)
    yield Frame(Stage.FORWARD, caption, [headings, *rows[:MOST_ROWS]], theta)


def _backward(
    s: Settings, wiring: Wiring, examples: list[TracedStep], Deltas: Array, D: Array
) -> Iterator[Frame]:
    """Yield a frame for each example's addition to Δ, and one for the gradient D."""
    theta = examples[0].theta
    lit = [(FOLLOWED + 1, -1)]
    so_far = 0.0
    for k, example in enumerate(examples):
        operands = [so_far, example.deltas[0][0], example.a[0][FOLLOWED]]
        working = worked("{} + {} × {}", lambda old, delta, a: total(old, delta * a), operands)
        caption = say(
            "Example {k} sends its δ back, and adds δa to every Δ: {name} := {sum}.",
            k=k + 1,
            name="Δ₁₁⁽¹⁾",
            sum=working,
        )
        table = _by_weight(wiring, {say("δ × a"): example.Delta, say("Δ so far"): Deltas[k]})
        yield Frame(Stage.BACKWARD, caption, table, theta, lit, example)
        so_far = Deltas[k, FOLLOWED]

    working = derivative(so_far, len(examples), s.lam, theta[FOLLOWED])
    caption = say("D is the mean of Δ, plus the regularisation term: D₁₁⁽¹⁾ = {sum}.", sum=working)
    table = _by_weight(wiring, {"Θ": theta, "Δ": Deltas[-1], "D": D.round(14)})
    yield Frame(Stage.BACKWARD, caption, table, theta, lit)


def _check(wiring: Wiring, theta: Array, check: GradientCheck) -> Frame:
    method = say(
        "Moving each weight by ±{epsilon} gives the numerical gradient.", epsilon=num(EPSILON)
    )
    if check.errors[0] < AGREE:
        verdict = say("It agrees with D, so this slow check can be switched off.")
    else:
        verdict = say("It differs from D, because the cost has a kink or is too flat here.")
    columns = {"D": check.analytic.round(10), say("numerical"): check.numerical[0].round(10)}
    return Frame(Stage.CHECK, sentences(method, verdict), _by_weight(wiring, columns), theta)


def _descend(wiring: Wiring, run: Run) -> Iterator[Frame]:
    steps = thin(run.steps, DESCENT_FRAMES).tolist()
    for step in steps[1:] or steps:
        caption = say_count(
            "After {n:,} step of Θ := Θ − αD, with that D, J = {cost}.",
            "After {n:,} steps of Θ := Θ − αD, each with a new D, J = {cost}.",
            step,
            cost=num(run.costs[step]),
        )
        theta = run.thetas[step]
        table = _by_weight(wiring, {say("first Θ"): run.thetas[0], say("Θ now"): theta})
        yield Frame(Stage.DESCENT, caption, table, theta, step=step)


def _numbers(frames: list[Frame], rows: int) -> Panel:
    cells = Each([frame.table for frame in frames])
    lit = Each([frame.lit for frame in frames])
    table = Table(cells, lit=lit, size=1.2 if rows <= 13 else 1.0)
    note = say("The first {n} rows.", n=MOST_ROWS) if rows > MOST_ROWS else ""
    return Panel(say("The numbers"), [table], axes=False, note=note)


def _diagram(wiring: Wiring, frames: list[Frame]) -> Panel:
    """Draw the network, with the activations and δ of the example in sight."""
    diameter = min(62, wiring.pitch - 28, 0.62 * (wiring.xs[1] - wiring.xs[0]))
    has_weights = np.array([frame.theta is not None for frame in frames])
    zeros = np.zeros(len(wiring.edges))
    thetas = np.array([zeros if frame.theta is None else frame.theta for frame in frames])
    activations = Each([_activations(frame, wiring) for frame in frames])
    deltas = Each([_deltas(frame, wiring) for frame in frames])
    x, y = drawing.centres(wiring)
    marks: list[Mark] = [
        wiring.weights(zeros, color="muted", group=0, value=None, shown=Each(~has_weights)),
        wiring.weights(thetas, heavy=2, shown=Each(has_weights)),
        *drawing.circles(wiring, diameter),
        drawing.unit_labels(wiring, activations, size=1.15 if diameter > 55 else 1),
        Text(x, y - diameter / 2, deltas, color="alert", dy=-0.9, size=1.1),
        weight_legend(),
    ]
    return wiring.panel(say("Network"), marks)


def _activations(frame: Frame, wiring: Wiring) -> list[str]:
    """Write each unit's activation or, with no example in sight, the names of the inputs."""
    if frame.example:
        values = np.concatenate([a[1:] for a in frame.example.a])
        return [num(value, 2) for value in values]
    names = [f"x{subscript(j + 1)}" for j in range(wiring.sizes[0])]
    return names + [""] * sum(wiring.sizes[1:])


def _deltas(frame: Frame, wiring: Wiring) -> list[str]:
    if frame.example is None or frame.stage != Stage.BACKWARD:
        return [""] * sum(wiring.sizes)
    values = np.concatenate(frame.example.deltas)
    return [""] * wiring.sizes[0] + [f"δ {num(value, 2)}" for value in values]


def _notice(s: Settings, run: Run) -> Notice | None:
    if run.stop != "diverged" and run.costs[-1] <= run.costs[0]:
        return None
    alpha = float(f"{max(min(s.alpha / 10, 0.05), 1e-30):.2g}")
    return Notice(explain("overshoot", {}), [fix_for({"alpha": alpha})])
