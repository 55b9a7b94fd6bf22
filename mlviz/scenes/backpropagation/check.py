"""Gradient checking: backpropagation against the numerical gradient, over a timeline of ε."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.gradient_checks import GradientCheck, Pattern, check_gradient
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings, examples_of, mistake_of, network_of
from mlviz.scenes.drawing.charts import axis_for, value_timeline
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.settings.controls import by_ratio
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

EPSILONS = by_ratio(1e-12, 1, (1, 3))
MOST_NAMED = 22  # weights that get a tick each
LEAST_ERROR = 1e-13  # the foot of the error's log axis
VERDICTS: tuple[Color, ...] = ("best", "alert")  # agrees, disagrees
CLUES: dict[Pattern, str] = {
    "biases": later("They are only biases: look at how the bias column is treated."),
    "weights": later("There is no bias among them: look at the regularisation term."),
    "early": later("There are none in the last layer: look at how δ is passed back."),
    "all": later("They include biases and the last layer: look for a factor that they all share."),
}


def checked(s: Settings, mistake: str | None) -> GradientCheck:
    """Check the page's network at the usual values of ε, and at the chosen one."""
    network, theta = network_of(s)
    epsilons = np.union1d(EPSILONS, s.epsilon)
    return check_gradient(network, theta, examples_of(s), s.lam, epsilons, mistake)


def gradient_check(s: Settings, _: Dataset) -> Scene:
    """Compare the two gradients weight by weight, and their relative error over ε."""
    network, theta = network_of(s)
    check = checked(s, mistake_of(s))
    chosen = int(np.searchsorted(check.epsilons, s.epsilon))
    wiring = Wiring(network.sizes, 505, 240, (30, 30), widest_pitch=70)
    timeline = value_timeline("ε", check.epsilons, s.epsilon, "epsilon")
    return Scene(
        [_derivatives(check, wiring), _where(check, wiring), _errors(check)],
        "00/12",
        replace(timeline, autoplay=False),  # at the smallest ε, every derivative disagrees
        [_caption(check, frame) for frame in range(len(check.epsilons))],
        result={
            "theta": theta,
            "error": float(check.errors[chosen]),
            "gradient": check.analytic,
            "numerical": check.numerical[chosen],
            "wrong": check.disagrees[chosen],
        },
        history={
            "epsilon": check.epsilons,
            "error": check.errors,
            "disagreeing": check.disagrees.sum(axis=1),
        },
        notice=_notice(s, check),
    )


def _caption(check: GradientCheck, frame: int) -> str:
    """Count the derivatives that disagree at one ε, and say so where ε is to blame."""
    error = say(
        "With ε = {epsilon} the relative error is {error}.",
        epsilon=num(check.epsilons[frame]),
        error=num(check.errors[frame], 2),
    )
    total = check.network.count
    disagreeing = int(check.disagrees[frame].sum())
    if not disagreeing:
        return sentences(error, say("All {all} derivatives agree.", all=total))
    count = say_count(
        "Of the {all} derivatives, {n} disagrees.",
        "Of the {all} derivatives, {n} disagree.",
        disagreeing,
        all=total,
    )
    if check.wrong.any():
        return sentences(error, count)
    if frame < check.best:
        return sentences(
            error, count, say("The gradient is right, but this ε is lost in rounding.")
        )
    return sentences(error, count, say("The gradient is right, but this ε is too large."))


def _derivatives(check: GradientCheck, wiring: Wiring) -> Panel:
    """Draw a bar for each weight's derivative, and a diamond at its numerical estimate."""
    x = np.arange(check.network.count)
    heights = np.concatenate([check.analytic, check.numerical[check.best], [0]])
    headroom = heights.max() + 0.22 * np.ptp(heights)
    y_axis = axis_for("∂J/∂Θ", 1.05 * heights, headroom)
    bars = Boxes(
        x - 0.3,
        0,
        x + 0.3,
        check.analytic,
        color=("model", "alert"),
        group=Each(check.disagrees.astype(int)),
        label=(say("by backpropagation"), say("disagrees") if check.wrong.any() else ""),
        opacity=0.6,
        hover=wiring.names,
        value=check.analytic,
    )
    diamonds = Points(
        x,
        Each(check.numerical),
        shape="diamond",
        size=13,
        label=say("numerical gradient"),
        hover=wiring.names,
        pinnable=True,
    )
    zero = Line([-1, len(x)], [0, 0], color="muted", width=1, hover=None)
    marks = [*_layer_headings(wiring, y_axis), bars, zero, diamonds]
    return Panel(say("Each weight's partial derivative"), marks, _weights_axis(wiring), y_axis)


def _layer_headings(wiring: Wiring, y_axis: Axis) -> list[Mark]:
    """Part the bars by layer, and name each part."""
    low, high = y_axis.range
    layer_of = np.array([edge.layer for edge in wiring.edges])
    layers = np.unique(layer_of)
    borders = np.flatnonzero(np.diff(layer_of)) + 0.5
    middles = [np.flatnonzero(layer_of == layer).mean() for layer in layers]
    names = [say("layer {layer} → {next}", layer=layer + 1, next=layer + 2) for layer in layers]
    return [
        Segments(borders, low, borders, high, color="muted", dash="dash", hover=None),
        Text(middles, high, names, dy=-0.9, bold=True),
    ]


def _weights_axis(wiring: Wiring) -> Axis:
    ends = (-0.6, len(wiring.edges) - 0.4)
    if len(wiring.edges) > MOST_NAMED:
        return Axis(say("the weights, in order"), ends, ticks=[])
    ticks = [(float(k), f"{edge.source}→{edge.target}") for k, edge in enumerate(wiring.edges)]
    return Axis(say("from unit → to unit, where unit 0 is the bias"), ends, ticks=ticks)


def _where(check: GradientCheck, wiring: Wiring) -> Panel:
    """Colour the network's edges by whether their derivatives agree."""
    edges = Segments(
        *wiring.ends(),
        color=VERDICTS,
        group=Each(check.disagrees.astype(int)),
        width=Each(np.where(check.disagrees, 3.5, 1.5)),
        label=(say("agrees"), say("disagrees")),
        hover=[say("difference at {name}", name=name) for name in wiring.names],
        value=Each(check.gaps),
    )
    return wiring.panel(say("Network"), [edges, *drawing.circles(wiring, 26)])


def _errors(check: GradientCheck) -> Panel:
    """Draw the relative error against ε, with a large dot on the ε in sight."""
    x = check.epsilons
    y = np.maximum(check.errors, LEAST_ERROR)
    fails = check.disagrees.any(axis=1).astype(int)
    marks: list[Mark] = [
        Line(x, y, color="muted", width=2, hover=say("relative error"), spoiler=True),
        Points(x, y, size=7, color=VERDICTS, group=fails, hover=None, spoiler=True),
        Points(
            Each(x), Each(y), size=16, color=VERDICTS, group=Each(fails), hover=None, pinnable=True
        ),
    ]
    x_axis = axis_for("ε", x, log=True)
    y_axis = Axis(say("relative error"), (LEAST_ERROR / 3, 5), log=True)
    note = say("Green where all derivatives agree.")
    return Panel(say("Relative error"), marks, x_axis, y_axis, note=note)


def clue(check: GradientCheck) -> str:
    """Read the pattern of wrong derivatives, as one would without knowing the mistake."""
    count = say_count(
        "{n} derivative is wrong at every ε.",
        "{n} derivatives are wrong at every ε.",
        int(check.wrong.sum()),
    )
    return sentences(count, say(CLUES[check.pattern]))


def _notice(s: Settings, check: GradientCheck) -> Notice | None:
    """Say what holds at every ε."""
    mistake = mistake_of(s)
    if mistake and check.wrong.any():
        if s.slip == "mystery":
            return Notice(clue(check), [Fix(say("Name the mistake"), {"slip": mistake})])
        return Notice(clue(check), [Fix(say("Correct the mistake"), {"slip": "none"})])
    if mistake:
        fixes = []
        if not s.lam or s.examples == 1:
            revealing = {"lam": s.lam or 1, "examples": max(s.examples, 5)}
            fixes.append(Fix(say("Test with λ > 0 and m > 1"), revealing))
        text = say("The check passes, although there is a mistake: here it changes nothing.")
        return Notice(text, fixes)
    if not check.wrong.any():
        return None
    if s.activation == "relu":
        return Notice(
            say(
                "The gradient is right, but no ε can show it: a ReLU unit is at its kink, "
                "or the cost is too flat to measure."
            )
        )
    return Notice(
        say("The gradient is right, but no ε can show it: the cost is too flat to measure.")
    )
