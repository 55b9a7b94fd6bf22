"""The gradient check: backpropagation against nudging each weight, over a timeline of ε."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.gradient_check import numerical_gradient, relative_error
from mlviz.learn.network import Architecture, with_bias_unit
from mlviz.learn.run import Array
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS
from mlviz.player.marks import Boxes, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.backpropagation import drawing
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, value_timeline
from mlviz.scenes.drawing.wiring import Wiring, in_layer
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import count, num

EPSILONS = by_ratio(1e-12, 1, (1, 3))
AGREE = 1e-6  # two slopes agree if they differ by less than this share of the steepest
MOST_NAMED = 22  # weights that get a tick each
LEAST_ERROR = 1e-13  # the foot of the error's log axis


def check(s: Settings, _: Dataset) -> Scene:
    network, theta = network_of(s)
    X, Y = _examples(s)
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
        _slopes(wiring, analytic, numerical, wrong, chosen),
        _where(wiring, gaps, wrong),
        _errors(epsilons, errors),
    ]
    captions = [
        f"ε = {num(epsilon)}: relative error {num(error, 2)}. "
        + (f"{bad} of {len(theta)} slopes disagree." if bad else f"All {len(theta)} slopes agree.")
        for epsilon, error, bad in zip(epsilons, errors, wrong.sum(axis=1), strict=True)
    ]
    slopes = {"gradient": analytic, "numerical": numerical[chosen], "wrong": wrong[chosen]}
    return Scene(
        panels,
        "00/12",
        value_timeline("ε", epsilons, s.epsilon),
        captions,
        result={"theta": theta, "error": float(errors[chosen]), **slopes},
        history={"epsilon": epsilons, "error": errors, "disagreeing": wrong.sum(axis=1)},
        notice=_verdict(s, network, wrong, chosen, float(epsilons[errors.argmin()])),
    )


def _examples(s: Settings) -> tuple[Array, Array]:
    """The typed example, then seeded ones, as columns."""
    rng = np.random.default_rng([s.seed, 4])
    X = np.vstack([s.x, rng.standard_normal((s.examples - 1, len(s.x)))])
    Y = np.vstack([s.y, rng.integers(0, 2, (s.examples - 1, len(s.y)))])
    return with_bias_unit(X.T), Y.T


def _slopes(wiring: Wiring, analytic: Array, numerical: Array, wrong: Array, chosen: int) -> Panel:
    x, names = np.arange(len(analytic)), wiring.names
    ticks = [(float(k), name) for k, name in enumerate(names)]
    if len(names) > MOST_NAMED:
        columns = np.array([column for column, _, _ in wiring.edges])
        ticks = [(x[columns == c].mean(), in_layer("Θ", c + 1)) for c in np.unique(columns)]
    marks: list[Mark] = [
        Boxes(
            x - 0.3,
            0,
            x + 0.3,
            analytic,
            color=("model", "alert"),
            group=Each(wrong.astype(int)),
            label=("backpropagation", "disagrees"),
            opacity=0.6,
            hover=names,
            value=analytic,
        ),
        Line([-1, len(x)], [0, 0], color="muted", width=1, hover=None),
        Points(x, Each(numerical), shape="diamond", size=11, label="numerical", hover=names),
    ]
    y = axis_for("∂J/∂Θ", 1.05 * analytic, 1.05 * numerical[chosen], zero=True)
    return Panel("Each weight's slope", marks, Axis("", (-0.6, len(x) - 0.4), ticks=ticks), y)


def _where(wiring: Wiring, gaps: Array, wrong: Array) -> Panel:
    edges = Segments(
        *wiring.ends(),
        color=("best", "alert"),
        group=Each(wrong.astype(int)),
        width=Each(1.5 + 2.0 * wrong),
        label=("agrees", "disagrees"),
        hover=[f"difference at {name}" for name in wiring.names],
        value=Each(gaps),
    )
    return wiring.panel("Where", [edges, *drawing.circles(wiring, 26, "")])


def _errors(epsilons: Array, errors: Array) -> Panel:
    x, y = axis_for("ε", epsilons, log=True), Axis("error", (LEAST_ERROR / 3, 5), log=True)
    curve = Curve(np.maximum(errors, LEAST_ERROR), color="alert", x=epsilons)
    note = "Rounding spoils a small ε, and curvature a large one."
    return curves_panel("Relative error", [curve], epsilons, x, y, note=note)


def _verdict(
    s: Settings, network: Architecture, wrong: Array, chosen: int, best: float
) -> Notice | None:
    """What the disagreements say. A weight is to blame only if it disagrees at every ε."""
    blamed = np.asarray(wrong.all(axis=0))
    if blamed.any() and s.slip in WRONG_GRADIENTS:
        return Notice(_locate(network, blamed), [Fix("Mend the slip", {"slip": "none"})])
    if s.slip in WRONG_GRADIENTS:
        needs = {"lam": s.lam or 1, "examples": max(s.examples, 5)}
        fixes = [Fix("Test with λ > 0 and m > 1", needs)] * (not s.lam or s.examples == 1)
        text = "The check passes, yet the slip is there: with these settings it changes nothing."
        return Notice(text, fixes)
    if blamed.any():
        why = "a ReLU unit is at its kink, or " * (s.activation == "relu")
        return Notice(f"The gradient is right, but no ε can show it: {why}J is too flat to nudge.")
    if wrong[chosen].any():
        text = (
            f"The gradient is right: it is ε = {num(s.epsilon)} that spoils the numerical slopes."
        )
        return Notice(text, [Fix(f"Use ε = {num(best)}", {"epsilon": best})], alert=False)
    return None


def _locate(network: Architecture, blamed: Array) -> str:
    """Read the pattern of wrong slopes, as one would without knowing the slip."""
    said = f"{count(int(blamed.sum()), 'slope is', 'slopes are')} wrong at every ε"
    if not blamed[network.penalised].any():
        return f"{said}, and only biases: look at how the bias column is treated."
    if not blamed[~network.penalised].any():
        return f"{said}, but no bias: look at the penalty's term."
    if not network.matrices(blamed)[-1].any():
        return f"{said}, but none in the last layer: look at how δ is passed back."
    return f"{said}, biases and the last layer too: look for a factor that they all share."
