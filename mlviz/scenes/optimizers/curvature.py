"""What BFGS believes the curvature to be, beside what it is."""

from dataclasses import replace
from itertools import islice

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import walk
from mlviz.learn.run import Array
from mlviz.models.objective import Cost
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.descent_report import ending
from mlviz.scenes.optimizers.advice import notice_of
from mlviz.scenes.optimizers.contour_map import STYLES, ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import (
    fit_of,
    history_of,
    optimiser_of,
    outcome,
    run_all,
)
from mlviz.scenes.optimizers.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num

FRAMES = 60
ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(ANGLES), np.sin(ANGLES)])
COLOR = STYLES["bfgs"]["color"]


def curvature(s: Settings, data: Dataset) -> Scene:
    J = cost_of(s, data)
    runs = run_all(s, J)
    run, chart = runs["bfgs"], ContourMap(s, J, aspect=1.25)
    shown = thin(run.steps, FRAMES)
    believed, true = _inverse_hessians(s, J, shown)
    # In units where the true ellipse is the unit circle, BFGS's has the semi-axes `radii`.
    to_round = _power(true, -0.5)
    relative = _power(to_round @ believed @ to_round, 0.5)
    radii = _eigen(relative)[0]
    centres = run.thetas[shown][:, chart.pair, None]
    exact, guess = _power(true, 0.5) @ CIRCLE, _power(believed, 0.5) @ CIRCLE
    sized_by = np.where(np.isnan(exact), guess, exact)
    size = 0.45 / np.abs(sized_by / chart.reach[:, None]).max(axis=(1, 2), keepdims=True)
    on_map = _ellipses(centres + size * exact, centres + size * guess, legend=True)
    captions = [_caption(*pair) for pair in radii.tolist()]
    captions[-1] = sentences(captions[-1], ending(run))
    return Scene(
        [
            chart.panel([chart.path("bfgs", run, shown), *on_map]),
            _round_panel(relative, len(J.start) > 2),
            _radii_panel(radii, shown),
        ],
        "00011/00022",
        step_timeline(shown),
        captions,
        result=outcome(J, run) | {"radii": radii},
        history=history_of(J, runs),
        notice=notice_of(s, data, J, runs),
        fit=fit_of(s, J, run),
    )


def _inverse_hessians(s: Settings, J: Cost, shown: Array) -> tuple[Array, Array]:
    """The map's 2 x 2 blocks of B and of H⁻¹ at each frame: the shadows of their ellipsoids."""
    block, wanted = np.ix_(J.pair, J.pair), set(shown.tolist())
    believed, true = [], []
    steps = islice(walk(optimiser_of(s, "bfgs").problem(J), J.start, "bfgs"), shown[-1] + 1)
    for t, step in enumerate(steps):
        tick(t / (shown[-1] + 1))
        if t in wanted:
            believed.append(np.asarray(step.inverse_hessian)[block])
            true.append(_power(J.hessian(step.theta), -1)[block])
    return np.array(believed), np.array(true)


def _eigen(matrices: Array) -> tuple[Array, Array]:
    """Eigenvalues and axes; the eigenvalues are NaN unless all are clearly positive."""
    values, axes = np.linalg.eigh(np.nan_to_num(matrices))
    return np.where(values[..., :1] > 1e-14 * values[..., -1:], values, np.nan), axes


def _power(matrices: Array, power: float) -> Array:
    values, axes = _eigen(matrices)
    return np.asarray((axes * values[..., None, :] ** power) @ axes.swapaxes(-1, -2))


def _ellipses(true: Array, believed: Array, legend: bool) -> list[Mark]:
    return [
        Line(Each(true[:, 0]), Each(true[:, 1]), dash="dash", label=say("true curvature") * legend),
        Line(
            Each(believed[:, 0]),
            Each(believed[:, 1]),
            color=COLOR,
            fill="tint",
            label=say("its estimate") * legend,
        ),
    ]


def _round_panel(relative: Array, shadows: bool) -> Panel:
    marks = [*_ellipses(CIRCLE + 0 * relative[:, :1, :1], relative @ CIRCLE, False), Points(0, 0)]
    note = sentences(
        say("Stretched so that the true one is a circle."),
        say("Two of the θⱼ are shown.") * shadows,
    )
    x, y = Axis("", (-2.6, 2.6)), Axis("", (-1.45, 1.45))
    return Panel(say("Close up"), marks, x, y, axes=False, equal=True, note=note)


def _radii_panel(radii: Array, shown: Array) -> Panel:
    curves = [
        Curve(radii[:, 1], say("longest"), COLOR, shown),
        Curve(radii[:, 0], say("shortest"), COLOR, shown, "dot"),
    ]
    one = Line([0, shown[-1]], [1, 1], dash="dash", width=1.5, hover=say("the true curvature"))
    y = axis_for(say("estimate ÷ true"), radii, [0.5, 2], log=True)
    if y.range[1] < 100 * y.range[0]:
        y = replace(y, ticks=[(2.0**k, num(2.0**k, 3)) for k in range(-6, 7)])
    return curves_panel(say("Its widths"), curves, shown, y=y, under=[one])


def _caption(shortest: float, longest: float) -> str:
    if np.isnan(shortest):
        return say(
            "Here the ground is flat or curves down in some direction, so no ellipse fits it."
        )
    return say(
        "BFGS's ellipse has {least} times the true width one way, and {most} times the other way.",
        least=num(shortest, 3),
        most=num(longest, 3),
    )
