"""The same descent on raw and on standardised features."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Run
from mlviz.player.marks import Color, Table
from mlviz.player.scene import Panel, Scene
from mlviz.progress import part
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, path_mark, weights_pair
from mlviz.scenes.fitting.fits import doubt_notice
from mlviz.scenes.fitting.landscape import ending
from mlviz.scenes.fitting.rates import overshoot_notice, rate_for
from mlviz.scenes.fitting.regression import Regression
from mlviz.scenes.linear_regression import model
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words.numbers import num

NAMES = ("Raw", "Standardised")
COLORS: tuple[Color, ...] = ("class0", "model")


def scaling(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `scale` says which of them the result is about."""
    problems = [model.pose(s, data, scale) for scale in (False, True)]
    runs = [model.solved(s, problem, part(k, 2)) for k, problem in enumerate(problems)]
    shown = thin(max(run.steps for run in runs))
    pair = weights_pair(len(problems[0].land.start))
    panels, curves = [], []
    for scaled, (name, problem, run) in enumerate(zip(NAMES, problems, runs, strict=True)):
        cost_map = CostMap(problem.land, bool(scaled), aspect=1.75, pair=pair, equal=True)
        path = path_mark(run, shown, pair, color=COLORS[scaled])
        panels.append(cost_map.panel(f"{name} features", [path], drag=False))
        excess = np.maximum(run.costs - problem.land.least, 1e-13 * run.costs[0])
        curves.append(Curve(excess, name.lower(), COLORS[scaled]))
    ceiling = 100 * max(run.costs[0] for run in runs)  # a blow-up may leave the picture
    y = axis_for("J − least", *(np.minimum(curve.values, ceiling) for curve in curves), log=True)
    needed = [_steps_needed(s, *both) for both in zip(problems, runs, strict=True)]
    panels += [curves_panel("Cost", curves, shown, y=y), _summary(s, problems, runs, needed)]
    captions = [
        "   ·   ".join(
            f"{name}: J = {num(run.costs[min(step, run.steps)], 5)}"
            + f", {ending(run).lower()}" * (step >= run.steps)
            for name, run in zip(NAMES, runs, strict=True)
        )
        for step in shown.tolist()
    ]
    outcomes = [
        model.result_of(s, problem, run) | {"steps_needed": steps}
        for problem, run, steps in zip(problems, runs, needed, strict=True)
    ]
    chosen = problems[s.scale]
    notice = doubt_notice(chosen.terms, chosen.train, chosen.doubt, s.lam, s.scale)
    for problem, run in zip(problems[::-1], runs[::-1], strict=True):
        if run.stop == "diverged":
            notice = overshoot_notice(problem.land, s.optimizer, s.alpha)
    return Scene(
        panels,
        "01/01/23",
        step_timeline(shown),
        captions,
        result=outcomes[s.scale] | {"raw": outcomes[0], "standardised": outcomes[1]},
        history=model.history_of(s, chosen, runs[s.scale]),
        notice=notice,
    )


def _steps_needed(s: Settings, problem: Regression, run: Run) -> float | None:
    """The steps to converge. Those of an unfinished gradient descent follow from the Hessian."""
    land = problem.land
    if run.stop == "converged":
        return run.steps
    if run.stop == "diverged" or s.optimizer != "gd":
        return None
    steps = land.bowl.steps_needed(
        land.start, rate_for(land, "gd", s.alpha), lambda g: np.linalg.norm(g) < land.tolerance
    )
    return steps if run.steps < steps < np.inf else None


def _summary(
    s: Settings, problems: list[Regression], runs: list[Run], needed: list[float | None]
) -> Panel:
    def said(run: Run, steps: float | None) -> str:
        if steps is None:
            return "diverges" if run.stop == "diverged" else f"over {run.steps:,}"
        return f"{steps:,}" if steps < 1e9 else num(steps, 3)

    rows = [["", *NAMES], ["Condition number", *(num(p.condition, 3) for p in problems)]]
    if s.solver == "descent" and s.optimizer in FIXED_RATE:
        rates = (num(rate_for(p.land, s.optimizer, s.alpha), 3) for p in problems)
        rows.append(["α = 1/λmax" if not s.alpha and s.optimizer != "adam" else "α", *rates])
    rows.append(["Steps to converge", *map(said, runs, needed)])
    notes = [
        f"Past {s.steps:,}, steps are calculated." * any((n or 0) > s.steps for n in needed),
        "Each has λ on its own θ." * (s.lam > 0),
    ]
    return Panel("Side by side", [Table(rows)], axes=False, note=" ".join(notes).strip())
