"""Training and validation error against the number of rows, the degree and λ."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.diagnosis import (
    NAMES,
    Goal,
    diagnose,
    error_text,
    explain,
    goal_of,
)
from mlviz.scenes.bias_variance.fits import Sweep
from mlviz.scenes.bias_variance.panels import error_axis, fit_panel, goal_line, off_the_top
from mlviz.scenes.bias_variance.settings import ALL_ROWS, Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.drawing.charts import (
    Curve,
    axis_for,
    count_axis,
    curves_panel,
    span,
    value_timeline,
)
from mlviz.scenes.fitting.logistic_optimum import NO_OPTIMUM
from mlviz.scenes.fitting.terms import term_count
from mlviz.settings.common import OWN_FILE
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import count, num

ADVICE = {
    "bias": "More rows will not help; a more flexible model may.",
    "variance": "More rows, fewer terms or a larger λ should help.",
}


def learning(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    sweep = fits.over_sizes(s, study, fits.sizes_up_to(study))
    goal = goal_of(s, study, sweep.validation[-1])
    sizes = sweep.values.tolist()
    titles = Each([f"The fit to {count(m, 'row')}" for m in sizes])
    panels = [
        fit_panel(titles, study, sweep.fits, sweep.values, study.reserves),
        _errors_panel(
            "Learning curve", study, sweep, goal, count_axis("training rows m", sizes[-1])
        ),
    ]
    result = _result(s, study, sweep, -1, goal)
    text = f"At m = {sizes[-1]:,}. {explain(study, sweep.train[-1], sweep.validation[-1], goal)}"
    unbounded = fits.unbounded(s, study, sweep.fits.take([-1]))
    text += f" {NO_OPTIMUM if unbounded else ADVICE.get(result['diagnosis'], '')}"
    return Scene(
        panels,
        "01",
        size_timeline(sweep.values),
        [f"m = {m:,}: {_errors(study, sweep, k)}." for k, m in enumerate(sizes)],
        result=result,
        history=_history("m", sweep),
        notice=Notice(text.strip(), [Fix("Use λ = 1", {"lam": 1})] * unbounded, alert=False),
    )


def size_timeline(sizes: Array) -> Timeline:
    return Timeline("m", sizes.tolist(), [f"m = {m:,} of {sizes[-1]:,}" for m in sizes.tolist()])


def degree(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    sweep = fits.over_degrees(s, study)
    ticks = [(float(d), str(d)) for d in sweep.values]
    x = Axis("degree", span(sweep.values, pad=0.04), ticks=ticks)
    return _validation_curve(s, study, sweep, "degree", x, sweep.values)


def penalty(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    tried = by_ratio(1e-3, 1e3, (1, 3)) if data.classes else by_ratio(1e-5, 1e3, (1, 2, 3, 5))
    sweep = fits.over_penalties(s, study, np.union1d(tried, [s.lam]))
    positive = sweep.values[sweep.values > 0]
    places = np.maximum(sweep.values, positive[0] / 10)  # a log axis has no place for λ = 0
    label = "λ (the leftmost point is λ = 0)" if s.lam == 0 else "λ"
    return _validation_curve(s, study, sweep, "lam", axis_for(label, places, log=True), places)


def _validation_curve(
    s: Settings, study: Study, sweep: Sweep, setting: str, x: Axis, places: Array
) -> Scene:
    """The fit for each value of a setting. Validation picks one, and only that one is tested."""
    name, values = "λ" if setting == "lam" else setting, sweep.values.tolist()
    simplest_first = np.arange(len(values))[:: -1 if setting == "lam" else 1]
    best = int(simplest_first[sweep.validation[simplest_first].argmin()])
    chosen = values.index(getattr(s, setting))
    goal = goal_of(s, study, sweep.validation[best])
    test = float(sweep.fits.take([best]).errors(study.test)[0])
    star = Points(
        places[best], sweep.validation[best], color="best", shape="star", size=17, label="lowest"
    )
    said = [f"{name} = {num(value)}" for value in values]
    kinds = [
        diagnose(study, *pair, goal) for pair in zip(sweep.train, sweep.validation, strict=True)
    ]
    titles = Each([f"The fit with {words}" for words in said])
    text = (
        f"Validation picks {said[best]}, with error {error_text(study, sweep.validation[best])}. "
        f"On the {count(study.test.m, 'test row')}, which had no say, "
        f"it has {error_text(study, test)}."
    )
    if fits.unbounded(s, study, sweep.fits.take([chosen])):
        text += f" {NO_OPTIMUM}"
    pick = [Fix(f"Use {said[best]}", {setting: values[best]})] * (best != chosen)
    ahead = [
        Line(places, sweep.train, color="model", opacity=0.55, width=2, hover=None),
        Line(places, sweep.validation, color="heldout", opacity=0.55, width=2, hover=None),
    ]
    placed = replace(sweep, values=places)
    panels = [
        fit_panel(titles, study, sweep.fits, note=study.reserves),
        _errors_panel("Validation curve", study, placed, goal, x, *ahead, star),
    ]
    return Scene(
        panels,
        "01",
        value_timeline(name, values, rest=values[chosen]),
        [f"{said[k]}: {_errors(study, sweep, k)}. {NAMES[kind]}." for k, kind in enumerate(kinds)],
        result=_result(s, study, sweep, chosen, goal) | {"best": values[best], "test_error": test},
        history=_history(setting, sweep),
        notice=Notice(text, [*pick, *all_rows_fix(s, study)], alert=False),
    )


def all_rows_fix(s: Settings, study: Study) -> list[Fix]:
    """A view's own example trains on a few rows, which is seldom wanted of one's own data."""
    wanted = s.dataset == OWN_FILE and study.train.m < study.pool.m
    return [Fix(f"Train on all {study.pool.m:,} rows", {"rows": ALL_ROWS})] * wanted


def _errors_panel(
    title: str, study: Study, sweep: Sweep, goal: Goal, x: Axis, *under: Mark
) -> Panel:
    curves = [
        Curve(sweep.train, "training", "model", sweep.values),
        Curve(sweep.validation, "validation", "heldout", sweep.values),
    ]
    y = error_axis(study, goal, sweep)
    marks = [goal_line(goal, x), *under]
    return curves_panel(title, curves, sweep.values, x, y, marks, off_the_top(y, sweep))


def _errors(study: Study, sweep: Sweep, k: int) -> str:
    train, validation = (error_text(study, e[k]) for e in (sweep.train, sweep.validation))
    return f"training error {train}, validation error {validation}"


def _result(s: Settings, study: Study, sweep: Sweep, k: int, goal: Goal) -> dict[str, Any]:
    result = fits.result_of(s, study, sweep.fits.take([k]))
    result["theta"] = result["theta"][: term_count(study.train.n, s.degree) + 1]
    kind = diagnose(study, sweep.train[k], sweep.validation[k], goal)
    return result | {"goal": goal.error, "diagnosis": kind}


def _history(name: str, sweep: Sweep) -> dict[str, Array]:
    return {name: sweep.values, "train_error": sweep.train, "validation_error": sweep.validation}
