"""What BFGS believes the curvature to be, beside what it is."""

from dataclasses import replace
from itertools import islice

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.optimizers import walk
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.optimizers.relief import STYLES, Relief
from mlviz.scenes.optimizers.running import (
    ending,
    history_of,
    notice_of,
    outcome,
    problem_of,
    run_all,
)
from mlviz.scenes.optimizers.settings import Settings
from mlviz.scenes.optimizers.terrain import Terrain, terrain_of
from mlviz.words.numbers import num

FRAMES = 60
ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(ANGLES), np.sin(ANGLES)])
COLOR = STYLES["bfgs"]["color"]


def curvature(s: Settings, data: Dataset) -> Scene:
    if s.optimizer != "bfgs":
        raise InputError("optimizer must be bfgs in this view: no other method keeps a matrix.")
    land = terrain_of(s, data)
    runs = run_all(s, land)
    run, relief = runs["bfgs"], Relief(s, land, aspect=1.25)
    shown = thin(run.steps, FRAMES)
    believed, true = _inverse_hessians(s, land, shown)
    # In units where the true ellipse is the unit circle, BFGS's has the semi-axes `radii`.
    to_round = _power(true, -0.5)
    relative = _power(to_round @ believed @ to_round, 0.5)
    radii = _eigen(relative)[0]
    centres = run.thetas[shown][:, relief.pair, None]
    exact, guess = _power(true, 0.5) @ CIRCLE, _power(believed, 0.5) @ CIRCLE
    sized_by = np.where(np.isnan(exact), guess, exact)
    size = 0.45 / np.abs(sized_by / relief.reach[:, None]).max(axis=(1, 2), keepdims=True)
    on_map = _ellipses(centres + size * exact, centres + size * guess, legend=True)
    captions = [_caption(*pair) for pair in radii.tolist()]
    captions[-1] += f" {ending(run)}"
    return Scene(
        [
            relief.panel([relief.path("bfgs", run, shown), *on_map]),
            _round_panel(relative, len(land.start) > 2),
            _radii_panel(radii, shown),
        ],
        "00011/00022",
        step_timeline(shown),
        captions,
        result=outcome(land, run) | {"radii": radii},
        history=history_of(land, runs),
        notice=notice_of(s, land, runs),
    )


def _inverse_hessians(s: Settings, land: Terrain, shown: Array) -> tuple[Array, Array]:
    """The map's 2 x 2 blocks of B and of H⁻¹ at each frame: the shadows of their ellipsoids."""
    block, wanted = np.ix_(land.pair, land.pair), set(shown.tolist())
    believed, true = [], []
    steps = islice(walk(problem_of(s, land, "bfgs"), land.start, "bfgs"), shown[-1] + 1)
    for t, step in enumerate(steps):
        tick(t / (shown[-1] + 1))
        if t in wanted:
            believed.append(np.asarray(step.inverse_hessian)[block])
            true.append(_power(land.hessian(step.theta), -1)[block])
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
        Line(Each(true[:, 0]), Each(true[:, 1]), dash="dash", label="true curvature" * legend),
        Line(
            Each(believed[:, 0]),
            Each(believed[:, 1]),
            color=COLOR,
            fill="tint",
            label="its estimate" * legend,
        ),
    ]


def _round_panel(relative: Array, shadows: bool) -> Panel:
    marks = [*_ellipses(CIRCLE + 0 * relative[:, :1, :1], relative @ CIRCLE, False), Points(0, 0)]
    note = "Stretched so that the true one is a circle." + " Both are shadows." * shadows
    x, y = Axis("", (-2.6, 2.6)), Axis("", (-1.45, 1.45))
    return Panel("Close up", marks, x, y, axes=False, equal=True, note=note)


def _radii_panel(radii: Array, shown: Array) -> Panel:
    curves = [
        Curve(radii[:, 1], "longest", COLOR, shown),
        Curve(radii[:, 0], "shortest", COLOR, shown, "dot"),
    ]
    one = Line([0, shown[-1]], [1, 1], dash="dash", width=1.5, hover="the true curvature")
    y = axis_for("estimate ÷ true", radii, [0.5, 2], log=True)
    if y.range[1] < 100 * y.range[0]:
        y = replace(y, ticks=[(2.0**k, num(2.0**k, 3)) for k in range(-6, 7)])
    return curves_panel("Its axes", curves, shown, y=y, under=[one])


def _caption(shortest: float, longest: float) -> str:
    if np.isnan(shortest):
        return "Here the ground is flat or curves down in some direction, so no ellipse fits it."
    return (
        f"BFGS's ellipse is from {num(shortest, 3)} to {num(longest, 3)} times the true one across."
    )
