"""The gradient check: backpropagation against nudging each weight, over a timeline of ε."""

from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.gradient_check import numerical_gradient, relative_error
from mlviz.learn.network import Architecture
from mlviz.learn.run import Array
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS
from mlviz.player.marks import Boxes, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings, examples_of, network_of
from mlviz.scenes.drawing.charts import axis_for, value_timeline
from mlviz.scenes.drawing.wiring import Wiring
from mlviz.settings.controls import by_ratio
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

EPSILONS = by_ratio(1e-12, 1, (1, 3))
AGREE = 1e-6  # two slopes agree if they differ by less than this share of the steepest
MOST_NAMED = 22  # weights that get a tick each
LEAST_ERROR = 1e-13  # the foot of the error's log axis


def check(s: Settings, _: Dataset) -> Scene:
    network, theta = network_of(s)
    X, Y = examples_of(s)
    true = network.cost_and_gradient(theta, X, Y, s.lam)[1]
    analytic = (
        WRONG_GRADIENTS[s.slip](network, theta, X, Y, s.lam) if s.slip in WRONG_GRADIENTS else true
    )
    epsilons = np.union1d(EPSILONS, s.epsilon)
    numerical = np.array(
        [numerical_gradient(lambda t: network.cost(t, X, Y, s.lam), theta, e) for e in epsilons]
    )
    errors, chosen = relative_error(analytic, numerical), int(np.searchsorted(epsilons, s.epsilon))
    gaps = np.abs(numerical - analytic)
    wrong = gaps > AGREE * (np.abs(analytic).max() or 1)
    wiring = Wiring(network.sizes, 505, 240, (30, 30), widest_pitch=70)
    panels = [
        _slopes(wiring, analytic, numerical, wrong, int(errors.argmin())),
        _where(wiring, gaps, wrong),
        _errors(epsilons, errors, wrong.any(axis=1)),
    ]
    captions = [
        sentences(
            say(
                "With ε = {epsilon} the relative error is {error}.",
                epsilon=num(epsilon),
                error=num(error, 2),
            ),
            say_count(
                "{n} of {all} slopes disagrees.",
                "{n} of {all} slopes disagree.",
                bad,
                all=len(theta),
            )
            if bad
            else say("All {all} slopes agree.", all=len(theta)),
        )
        for epsilon, error, bad in zip(epsilons, errors, wrong.sum(axis=1), strict=True)
    ]
    slopes = {"gradient": analytic, "numerical": numerical[chosen], "wrong": wrong[chosen]}
    return Scene(
        panels,
        "00/12",
        value_timeline("ε", epsilons, s.epsilon, "epsilon"),
        captions,
        result={"theta": theta, "error": float(errors[chosen]), **slopes},
        history={"epsilon": epsilons, "error": errors, "disagreeing": wrong.sum(axis=1)},
        notice=_verdict(s, network, wrong, chosen, float(epsilons[errors.argmin()])),
    )


def _slopes(wiring: Wiring, analytic: Array, numerical: Array, wrong: Array, best: int) -> Panel:
    """A bar for each weight, under the name of its layer and over its two indices."""
    x, names = np.arange(len(analytic)), wiring.names
    ticks = [(float(k), f"{j}→{i}") for k, (_, i, j) in enumerate(wiring.edges)]
    columns = np.array([column for column, _, _ in wiring.edges])
    layers, borders = np.unique(columns), np.flatnonzero(np.diff(columns)) + 0.5
    reached = np.r_[analytic, numerical[best], 0]
    y = axis_for("∂J/∂Θ", 1.05 * reached, reached.max() + 0.22 * np.ptp(reached))
    low, high = y.range
    marks: list[Mark] = [
        Segments(borders, low, borders, high, color="muted", dash="dash", hover=None),
        Boxes(
            x - 0.3,
            0,
            x + 0.3,
            analytic,
            color=("model", "alert"),
            group=Each(wrong.astype(int)),
            label=(say("by backpropagation"), say("disagrees") * bool(wrong[best].any())),
            opacity=0.6,
            hover=names,
            value=analytic,
        ),
        Line([-1, len(x)], [0, 0], color="muted", width=1, hover=None),
        Points(
            x,
            Each(numerical),
            shape="diamond",
            size=13,
            label=say("by nudging"),
            hover=names,
            pinnable=True,
        ),
        Text(
            [x[columns == c].mean() for c in layers],
            high,
            [say("layer {layer} → {next}", layer=c + 1, next=c + 2) for c in layers],
            dy=-0.9,
            bold=True,
        ),
    ]
    named = len(names) <= MOST_NAMED
    label = (
        say("from unit → to unit, where unit 0 is the bias")
        if named
        else say("the weights, in order")
    )
    across = Axis(label, (-0.6, len(x) - 0.4), ticks=ticks if named else [])
    return Panel(say("Each weight's slope"), marks, across, y)


def _where(wiring: Wiring, gaps: Array, wrong: Array) -> Panel:
    edges = Segments(
        *wiring.ends(),
        color=("best", "alert"),
        group=Each(wrong.astype(int)),
        width=Each(1.5 + 2.0 * wrong),
        label=(say("agrees"), say("disagrees")),
        hover=[say("difference at {name}", name=name) for name in wiring.names],
        value=Each(gaps),
    )
    return wiring.panel(say("Where"), [edges, *drawing.circles(wiring, 26, "")])


def _errors(epsilons: Array, errors: Array, failing: Array) -> Panel:
    x, y = axis_for("ε", epsilons, log=True), Axis(say("error"), (LEAST_ERROR / 3, 5), log=True)
    heights, verdict = np.maximum(errors, LEAST_ERROR), failing.astype(int)
    look: dict[str, Any] = {"color": ("best", "alert"), "hover": None}
    marks: list[Mark] = [
        Line(epsilons, heights, color="muted", width=2, hover=say("error")),
        Points(epsilons, heights, size=7, group=verdict, **look),
        Points(Each(epsilons), Each(heights), size=16, group=Each(verdict), pinnable=True, **look),
    ]
    note = say("Green where all slopes agree.")
    return Panel(say("Relative error"), marks, x, y, note=note)


def _verdict(
    s: Settings, network: Architecture, wrong: Array, chosen: int, best: float
) -> Notice | None:
    """What the disagreements say. A weight is to blame only if it disagrees at every ε."""
    blamed = np.asarray(wrong.all(axis=0))
    if blamed.any() and s.slip in WRONG_GRADIENTS:
        return Notice(_locate(network, blamed), [Fix(say("Mend the slip"), {"slip": "none"})])
    if s.slip in WRONG_GRADIENTS:
        needs = {"lam": s.lam or 1, "examples": max(s.examples, 5)}
        fixes = [Fix(say("Test with λ > 0 and m > 1"), needs)] * (not s.lam or s.examples == 1)
        text = say(
            "The check passes, yet the slip is there: with these settings it changes nothing."
        )
        return Notice(text, fixes)
    if blamed.any() and s.activation == "relu":
        return Notice(
            say(
                "The gradient is right, but no ε can show it: a ReLU unit is at its kink, "
                "or J is too flat to nudge."
            )
        )
    if blamed.any():
        return Notice(say("The gradient is right, but no ε can show it: J is too flat to nudge."))
    if wrong[chosen].any():
        text = (
            say(
                "The gradient is right, but rounding spoils a nudge as small as ε = {epsilon}.",
                epsilon=num(s.epsilon),
            )
            if s.epsilon < best
            else say(
                "The gradient is right, but ε = {epsilon} is so large that the third derivative "
                "of J spoils the numerical gradient.",
                epsilon=num(s.epsilon),
            )
        )
        fix = Fix(say("Use ε = {epsilon}", epsilon=num(best)), {"epsilon": best})
        return Notice(text, [fix], alert=False)
    return None


def _locate(network: Architecture, blamed: Array) -> str:
    """Read the pattern of wrong slopes, as one would without knowing the slip."""
    if not blamed[network.penalised].any():
        where = say("They are only biases: look at how the bias column is treated.")
    elif not blamed[~network.penalised].any():
        where = say("There is no bias among them: look at the penalty's term.")
    elif not network.matrices(blamed)[-1].any():
        where = say("There are none in the last layer: look at how δ is passed back.")
    else:
        where = say("Biases and the last layer are too: look for a factor that they all share.")
    said = say_count(
        "{n} slope is wrong at every ε.", "{n} slopes are wrong at every ε.", blamed.sum()
    )
    return sentences(said, where)
