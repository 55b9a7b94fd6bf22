"""A descent beside its cost map, on its cost surface, and at three rates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.ridge import Descent
from mlviz.player.marks import Color
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap
from mlviz.scenes.drawing.descent_advice import descent_notice, round_rate
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import agreement_panel, curve_panel, with_start_line
from mlviz.scenes.drawing.step_table import step_table
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import total


def descent(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(s.ridge(), data.train)
    shown = thin(fit.learned.run.steps)
    panels = [
        line_panel(fit, data, shown),
        map_panel(s, fit, shown, 1.5),
        _cost_panel(s, fit, data, shown),
        _arithmetic(s, fit, shown),
    ]
    return scene_of(fit, shown, panels, "/".join(["01"] * 7 + ["21"] + ["23"] * 3))


def surface(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(s.ridge(), data.train)
    shown = thin(fit.learned.run.steps)
    panels = [
        CostMap(fit.learned.land, s.scale, zigzag=True).surface_panel(fit.learned.run, shown),
        line_panel(fit, data, shown),
        _cost_panel(s, fit, data, shown),
    ]
    return scene_of(fit, shown, panels, "00011/00011/00011/00022/00022")


def rates(s: Settings, data: Dataset) -> Scene:
    """α/10, α, and a rate just past the stable limit, from one start."""
    training.afford(3 * training.work_of(s.ridge(), data.train))
    land = s.ridge().landscape(data.train)
    alphas = [s.alpha / 10, s.alpha, round_rate(1.05 * land.cost.stable_rate, 3)]
    fits = training.over(s.ridge(), "alpha", alphas, data.train)
    shown = thin(max(fit.learned.run.steps for fit in fits))
    cost_map = CostMap(land, s.scale, aspect=1.3, zigzag=True)
    names = [f"α = {num(alpha)}" for alpha in alphas]
    colors: list[Color] = ["class0", "model", "alert"]
    tries = list(zip(fits, names, colors, (3, 3, 1.2), strict=True))
    paths = [
        cost_map.path(fit.learned.run, shown, color=color, width=width, label=name)
        for fit, name, color, width in tries[::-1]
    ]
    ceiling = 4 * max(fits[0].costs[0], land.least)
    y = axis_for("J", [ceiling], *(fit.costs[fit.costs <= ceiling] for fit in fits), log=True)
    curves = [Curve(fit.costs, color=color) for fit, _, color, _ in tries]
    panels = [
        cost_map.panel(say("Cost J(θ)"), paths),
        curves_panel(say("Cost"), curves, shown, y=y),
    ]
    columns = [_costs_said(fit, shown) for fit in fits]
    captions = ["   ·   ".join(said) for said in zip(*columns, strict=True)]
    scene = scene_of(fits[1], shown, panels, "00011", captions)
    outcomes = [{"alpha": fit.learned.alpha, **report.result_of(fit)} for fit in fits]
    return replace(scene, result={**scene.result, "rates": outcomes})


def _costs_said(fit: Fit[Descent], shown: Array) -> list[str]:
    last, plain = fit.learned.run.steps, say("α = {alpha}: J = {cost}.")
    ended = {
        "converged": say("α = {alpha}: converged at J = {cost}."),
        "diverged": say("α = {alpha}: diverged, J = {cost}."),
    }.get(fit.stop, plain)
    costs = report.tidy_costs(fit.costs[np.minimum(shown, last)], fit.train.y)
    return [
        (plain if step < last else ended).format(alpha=num(fit.learned.alpha), cost=num(cost))
        for step, cost in zip(shown.tolist(), costs, strict=True)
    ]


def scene_of(
    fit: Fit[Descent], shown: Array, panels: list[Panel], layout: str, captions: Sequence[str] = ()
) -> Scene:
    return Scene(
        panels,
        layout,
        step_timeline(shown),
        captions or report.captions_of(fit, shown),
        result=report.result_of(fit),
        history=report.history_of(fit),
        notice=descent_notice(fit),
        fit=fit,
    )


def line_panel(fit: Fit[Descent], data: Dataset, shown: Array) -> Panel:
    plane, land = Plane(data), fit.learned.land
    if data.n > 2:
        return agreement_panel(plane, fit.learned.at(shown).scores, most=300)
    panel = curve_panel(plane, fit.learned.at(shown).scores, land.exact.scores)
    return with_start_line(panel, plane, land, shown)


def map_panel(s: Settings, fit: Fit[Descent], shown: Array, aspect: float) -> Panel:
    cost_map = CostMap(fit.learned.land, s.scale, aspect, zigzag=True)
    panel = cost_map.panel(say("Cost J(θ)"), [cost_map.path(fit.learned.run, shown, width=2)])
    if (last := cost_map.last_seen(fit.learned.run)) == fit.learned.run.steps:
        return panel
    return replace(panel, note=sentences(say("It leaves the map at step {n}.", n=last), panel.note))


def rates_at(s: Settings, shown: Array) -> Array:
    """The α of the step that leaves each frame."""
    changes = s.ridge().schedule
    passed = np.searchsorted([step for step, _ in changes], shown, side="right")
    return np.asarray(np.array([s.alpha, *(alpha for _, alpha in changes)])[passed])


def _cost_panel(s: Settings, fit: Fit[Descent], data: Dataset, shown: Array) -> Panel:
    curves = report.cost_curves(fit, data, shown)
    return report.cost_panel(curves, shown, fit.learned.land.least, s.ridge().schedule)


def slopes_at(fit: Fit[Descent], shown: Array) -> Array:
    """∇J at each frame, with 0 for a slope that differs from 0 only by rounding."""
    land, slopes = fit.learned.land, fit.learned.run.gradients[shown]
    noise = report.ROUNDING * np.abs(land.y).max() * np.abs(land.X).max(axis=0)
    return np.where(np.abs(slopes) < noise, 0, slopes)


def _arithmetic(s: Settings, fit: Fit[Descent], shown: Array) -> Panel:
    land = fit.learned.land
    columns = [
        (say("now"), "{}", report.tidy(fit.learned.thetas[shown], land.X, land.y)),
        ("− α", "− {}", rates_at(s, shown)[:, None]),
        ("× ∂J/∂θ", "× {}", slopes_at(fit, shown)),
    ]
    note = say("The slope is over this step's examples.") * (s.batch != "all")
    return step_table(columns, lambda t, a, g: total(t, -a * g), s.scale, note)
