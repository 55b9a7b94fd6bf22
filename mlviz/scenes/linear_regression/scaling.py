"""The same descent on raw and on standardised features."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_runs
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_costs
from mlviz.player.marks import Color, Table
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.captions import ending_sentence
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.cost_map import CostMap, weights_pair
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.findings import explain, notice_of_short_run
from mlviz.scenes.drawing.scene import scene_of, theta_columns
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num

RAW_COLOR: Color = "class0"
SCALED_COLOR: Color = "model"


def scaling(s: Settings, data: Dataset) -> Scene:
    """Show both descents. `scale` says which of them the result is about."""
    train = solving.widened(s, data).train
    raw, scaled = training.over(solving.ridge_of(s), "scale", (False, True), train)
    chosen = scaled if s.scale else raw
    frames = of_runs(solving.on_the_data(s, chosen, data), [raw, scaled], data)
    panels = [
        _contour_panel(frames, raw.learned, is_scaled=False),
        _contour_panel(frames, scaled.learned, is_scaled=True),
        _cost_panel(frames, raw, scaled),
        _table(s, raw, scaled),
    ]
    captions = [
        sentences(
            _standing(say("Raw: J = {cost}."), raw, step),
            _standing(say("Standardised: J = {cost}."), scaled, step),
        )
        for step in frames.places.tolist()
    ]

    def outcome(fit: Fit[Descent]) -> dict[str, object]:
        return {**solving.result_of(fit), "steps_needed": _steps_needed(s, fit)}

    return scene_of(
        frames,
        panels,
        "01/01/01/23/23",
        captions=captions,
        with_scores=False,
        with_ending=False,
        result={**outcome(chosen), "raw": outcome(raw), "standardised": outcome(scaled)},
        history=theta_columns(chosen.learned.own),
        notice=lambda _: _notice(s, raw, scaled),
    )


def _contour_panel(frames: Frames, descent: Descent, is_scaled: bool) -> Panel:
    pair = weights_pair(len(descent.landscape.start))
    cost_map = CostMap(descent.landscape, is_scaled, aspect=1.75, pair=pair, equal=True)
    path = cost_map.path(descent.run, frames.places, color=SCALED_COLOR if is_scaled else RAW_COLOR)
    title = say("Standardised features") if is_scaled else say("Raw features")
    return cost_map.panel(title, [path], drag=False)


def _cost_panel(frames: Frames, raw: Fit[Descent], scaled: Fit[Descent]) -> Panel:
    def excess(fit: Fit[Descent], label: str, color: Color) -> Curve:
        rounding = 1e-13 * fit.costs[0]
        above_minimum = np.maximum(fit.costs - fit.learned.landscape.least, rounding)
        return Curve(above_minimum, label, color, x=fit.steps)

    curves = [excess(raw, say("Raw"), RAW_COLOR), excess(scaled, say("Standardised"), SCALED_COLOR)]
    ceiling = 100 * max(raw.costs[0], scaled.costs[0])  # a run that diverges may leave the picture
    in_sight = [np.minimum(curve.values, ceiling) for curve in curves]
    y = axis_for(say("J − minimum"), *in_sight, log=True)
    return timeline_panel(frames, say("Cost"), curves, y)


def _standing(form: str, fit: Fit[Descent], step: int) -> str:
    """Give one descent's cost at a step, and how it ended if it has."""
    last = fit.learned.run.steps
    cost = float(tidy_costs(fit.costs[min(step, last)], fit.train.y))
    return sentences(form.format(cost=num(cost, 5)), ending_sentence(fit) if step >= last else "")


def _notice(s: Settings, raw: Fit[Descent], scaled: Fit[Descent]) -> Notice | None:
    for fit in (raw, scaled):
        if "overshoot" in fit.findings:
            fixes = [Fix(say("Give each its own α"), {"alpha": 0})] if s.alpha else []
            return Notice(explain("overshoot", fit.evidence), fixes)
    return notice_of_short_run(scaled)


def _steps_needed(s: Settings, fit: Fit[Descent]) -> float | None:
    """Count the steps to converge. Those of unfinished gradient descent follow from the Hessian."""
    taken = fit.learned.run.steps
    if fit.stop == "converged":
        return taken
    if fit.stop == "diverged" or s.optimizer != "gd":
        return None
    steps = fit.learned.steps_needed
    return steps if taken < steps < np.inf else None


def _steps_cell(s: Settings, fit: Fit[Descent]) -> str:
    steps = _steps_needed(s, fit)
    if fit.stop == "diverged":
        return say("diverges")
    if steps is None:
        return say("over {steps:,}", steps=fit.learned.run.steps)
    return f"{steps:,}" if steps < 1e9 else num(steps, 3)


def _table(s: Settings, *fits: Fit[Descent]) -> Panel:
    rows = [
        ["", say("Raw"), say("Standardised")],
        [say("Condition number"), *(num(fit.learned.landscape.condition, 3) for fit in fits)],
    ]
    if s.optimizer in FIXED_RATE:
        rows.append([say("Learning rate α"), *(num(fit.learned.alpha, 3) for fit in fits)])
    rows.append([say("Steps to converge"), *(Spoiler(_steps_cell(s, fit), "?") for fit in fits)])
    notes: list[str] = []
    if any((_steps_needed(s, fit) or 0) > s.steps for fit in fits):
        notes.append(Spoiler(say("A count over {steps:,} is calculated, not run.", steps=s.steps)))
    if s.lam:
        notes.append(say("Each has λ on its own θ."))
    table = Table(rows, size=1.15)
    return Panel(say("Side by side"), [table], axes=False, note=sentences(*notes))
