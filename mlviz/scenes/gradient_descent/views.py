"""Gradient descent beside the contours of its cost, on its cost surface, and at three rates."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_runs, over_steps
from mlviz.models.rates import round_rate
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_costs, tidy_gradients, tidy_thetas
from mlviz.player.marks import Color, Line
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.captions import parameter_sentences
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.cost_map import CostMap
from mlviz.scenes.drawing.curves import cost_panel, timeline_panel
from mlviz.scenes.drawing.findings import notice_of_short_run
from mlviz.scenes.drawing.residuals import residuals_panel
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.step_table import step_table
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import total

FRAMES = 100
RATE_COLORS: tuple[Color, ...] = ("class0", "model", "alert")
RATE_WIDTHS = (3, 3, 1.2)


def descent(s: Settings, data: Dataset) -> Scene:
    """Show the line on its data, beside the path of θ on the contours of J."""
    frames = over_steps(s.ridge(), data, FRAMES)
    panels = [
        residuals_panel(frames, frames.fit.learned.landscape),
        contour_panel(s, frames, aspect=1.5),
        cost_panel(frames),
        _next_step(s, frames),
    ]
    return _scene(s, frames, panels, "/".join(["01"] * 7 + ["21"] + ["23"] * 3))


def surface(s: Settings, data: Dataset) -> Scene:
    """Show the path of θ on the surface of J."""
    frames = over_steps(s.ridge(), data, FRAMES)
    descent: Descent = frames.fit.learned
    cost_map = CostMap(descent.landscape, s.scale, zigzag=True)
    panels = [
        cost_map.surface_panel(descent.run, frames.places),
        residuals_panel(frames, descent.landscape),
        cost_panel(frames),
    ]
    return _scene(s, frames, panels, "00011/00011/00011/00022/00022")


def _scene(s: Settings, frames: Frames, panels: list[Panel], layout: str) -> Scene:
    units = say("θ is in the data's own units.") if s.scale else ""
    return scene_of(
        frames,
        panels,
        layout,
        captions=[sentences(caption, units) for caption in parameter_sentences(frames)],
        with_scores=frames.has_validation,
        result=frames.fit.learned.landscape.summary,
    )


def contour_panel(s: Settings, frames: Frames, aspect: float) -> Panel:
    """Draw the contours of J, with the path of the descent on them."""
    descent: Descent = frames.fit.learned
    cost_map = CostMap(descent.landscape, s.scale, aspect, zigzag=True)
    path = cost_map.path(descent.run, frames.places, width=2)
    panel = cost_map.panel(say("Cost function J(θ)"), [path])
    last_seen = cost_map.last_seen(descent.run)
    if last_seen == descent.run.steps:
        return panel
    leaves = Spoiler(say("θ leaves the picture at step {n}.", n=last_seen))
    return replace(panel, note=sentences(leaves, panel.note))


def rates_at(s: Settings, steps: Array) -> Array:
    """Return the α of the move from each of these steps."""
    alphas = np.full(len(steps), s.alpha)
    for step, alpha in s.ridge().schedule:
        alphas[steps >= step] = alpha
    return alphas


def gradients_at(frames: Frames) -> Array:
    """Return the gradient that the move from each frame follows."""
    descent: Descent = frames.fit.learned
    landscape = descent.landscape
    return tidy_gradients(descent.run.gradients[frames.records], landscape.X, landscape.y)


def _next_step(s: Settings, frames: Frames) -> Panel:
    descent: Descent = frames.fit.learned
    thetas = tidy_thetas(descent.thetas[frames.records], descent.landscape.X, descent.landscape.y)
    columns = [
        (say("now"), "{}", thetas),
        ("− α", "− {}", rates_at(s, frames.places)[:, None]),
        ("× ∂J/∂θ", "× {}", gradients_at(frames)),
    ]
    note = "" if s.batch == "all" else say("The gradient is that of this step's examples.")
    return step_table(columns, lambda theta, alpha, g: total(theta, -alpha * g), s.scale, note)


def rates(s: Settings, data: Dataset) -> Scene:
    """Show α/10, α and a rate just past the stability limit, from one start."""
    model = s.ridge()
    training.afford(3 * training.work_of(model, data.train))
    landscape = model.landscape(data.train)
    alphas = [s.alpha / 10, s.alpha, round_rate(1.05 * landscape.cost.stable_rate, 3)]
    fits = training.over(model, "alpha", alphas, data.train)
    frames = of_runs(fits[1], fits, data, FRAMES)

    cost_map = CostMap(landscape, s.scale, aspect=1.3, zigzag=True)
    paths: list[Line] = []
    curves = []
    for fit, color, width in zip(fits, RATE_COLORS, RATE_WIDTHS, strict=True):
        label = f"α = {num(fit.learned.alpha)}"
        path = cost_map.path(fit.learned.run, frames.places, color=color, width=width, label=label)
        paths.insert(0, path)  # the longest is at the back
        curves.append(Curve(fit.costs, color=color, x=fit.steps))
    costs = np.concatenate([fit.costs for fit in fits])
    ceiling = 4 * max(costs[0], landscape.least)
    y = axis_for("J", [ceiling], costs[costs <= ceiling], log=True)
    panels = [
        cost_map.panel(say("Cost function J(θ)"), paths),
        timeline_panel(frames, say("Cost"), curves, y),
    ]

    captions = []
    for step in frames.places.tolist():
        captions.append("   ·   ".join(_standing(fit, step) for fit in fits))
    outcomes = [{"alpha": fit.learned.alpha, **fit.learned.summary} for fit in fits]
    return scene_of(
        frames,
        panels,
        captions=captions,
        with_scores=False,
        with_ending=False,
        result={**landscape.summary, "rates": outcomes},
        notice=notice_of_short_run,
    )


def _standing(fit: Fit[Descent], step: int) -> str:
    """Give one rate's cost at a step, and how its run ended if it has."""
    last = fit.learned.run.steps
    if step < last or fit.stop == "max-steps":
        form = say("α = {alpha}: J = {cost}.")
    elif fit.stop == "converged":
        form = say("α = {alpha}: converged at J = {cost}.")
    else:
        form = say("α = {alpha}: diverged, J = {cost}.")
    cost = float(tidy_costs(fit.costs[min(step, last)], fit.train.y))
    return form.format(alpha=num(fit.learned.alpha), cost=num(cost))
