"""The same descent on raw and on standardised features."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.ridge import Descent
from mlviz.player.marks import Color, Table
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, weights_pair
from mlviz.scenes.drawing.descent_advice import descent_notice, exact_notice
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

NAMES = (later("Raw"), later("Standardised"))
TITLES = (later("Raw features"), later("Standardised features"))
CAPTIONS = (later("Raw: J = {cost}."), later("Standardised: J = {cost}."))
COLORS: tuple[Color, ...] = ("class0", "model")


def scaling(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `scale` says which of them the result is about."""
    train = solving.widened(s, data).train
    fits = training.over(solving.ridge_of(s), "scale", (False, True), train)
    shown = thin(max(fit.learned.run.steps for fit in fits))
    pair = weights_pair(len(fits[0].learned.land.start))
    panels, curves, columns = [], [], []
    for k, fit in enumerate(fits):
        land, run = fit.learned.land, fit.learned.run
        cost_map = CostMap(land, bool(k), aspect=1.75, pair=pair, equal=True)
        path = cost_map.path(run, shown, color=COLORS[k])
        panels.append(cost_map.panel(say(TITLES[k]), [path], drag=False))
        excess = np.maximum(run.costs - land.least, 1e-13 * run.costs[0])
        curves.append(Curve(excess, say(NAMES[k]), COLORS[k]))
        costs = report.tidy_costs(run.costs[np.minimum(shown, run.steps)], land.y)
        form, end = say(CAPTIONS[k]), report.ending(run)
        columns.append(
            [
                sentences(form.format(cost=num(cost, 5)), end * (step >= run.steps))
                for step, cost in zip(shown.tolist(), costs, strict=True)
            ]
        )
    ceiling = 100 * max(fit.costs[0] for fit in fits)  # a blow-up may leave the picture
    heights = (np.minimum(curve.values, ceiling) for curve in curves)
    y, needed = axis_for(say("J − least"), *heights, log=True), [_steps_needed(s, f) for f in fits]
    panels += [curves_panel(say("Cost"), curves, shown, y=y), _summary(s, fits, needed)]
    outcomes = [
        solving.result_of(fit) | {"steps_needed": steps}
        for fit, steps in zip(fits, needed, strict=True)
    ]
    return Scene(
        panels,
        "01/01/01/23/23",
        step_timeline(shown),
        ["   ·   ".join(said) for said in zip(*columns, strict=True)],
        result=outcomes[s.scale] | {"raw": outcomes[0], "standardised": outcomes[1]},
        history=report.history_of(fits[s.scale]),
        notice=_notice(s, fits),
        fit=solving.on_the_data(s, fits[s.scale], data),
    )


def _notice(s: Settings, fits: list[Fit[Descent]]) -> Notice | None:
    for fit in fits:
        if "overshoot" in fit.findings and (notice := descent_notice(fit, may_scale=False)):
            own_rates = Fix(say("Give each its own α"), {"alpha": 0})
            return Notice(notice.text, [own_rates] * bool(s.alpha))
    return exact_notice(fits[1].learned.land.exact, may_scale=False)


def _steps_needed(s: Settings, fit: Fit[Descent]) -> float | None:
    """The steps to converge. Those of an unfinished gradient descent follow from the Hessian."""
    land, taken = fit.learned.land, fit.learned.run.steps
    if fit.stop == "converged":
        return taken
    if fit.stop == "diverged" or s.optimizer != "gd":
        return None
    steps = land.cost.steps_needed(land.start, fit.learned.alpha, land.tolerance)
    return steps if taken < steps < np.inf else None


def _summary(s: Settings, fits: list[Fit[Descent]], needed: list[float | None]) -> Panel:
    def said(fit: Fit[Descent], steps: float | None) -> str:
        if steps is None:
            over = say("over {steps:,}", steps=fit.learned.run.steps)
            return say("diverges") if fit.stop == "diverged" else over
        return f"{steps:,}" if steps < 1e9 else num(steps, 3)

    conditions = (num(fit.learned.land.condition, 3) for fit in fits)
    rows = [["", *map(say, NAMES)], [say("Condition number"), *conditions]]
    if s.optimizer in FIXED_RATE:
        rates = (num(fit.learned.alpha, 3) for fit in fits)
        rows.append(["α = 1/λmax" if not s.alpha and s.optimizer != "adam" else "α", *rates])
    rows.append([say("Steps to converge"), *map(said, fits, needed)])
    calculated = say("A count over {steps:,} is calculated, not run.", steps=s.steps)
    note = sentences(
        calculated * any((steps or 0) > s.steps for steps in needed),
        say("Each has λ on its own θ.") * (s.lam > 0),
    )
    return Panel(say("Side by side"), [Table(rows, size=1.15)], axes=False, note=note)
