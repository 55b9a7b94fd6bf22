"""Training and validation error against the number of rows, the degree and λ."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.player.marks import Each, Mark, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.diagnosis import Diagnosis, examine, explain, verdict
from mlviz.scenes.bias_variance.evidence import Evidence, evidence_of
from mlviz.scenes.bias_variance.fits import Sweep
from mlviz.scenes.bias_variance.panels import error_axis, goal_line, off_the_top, sweep_panel
from mlviz.scenes.bias_variance.prescriptions import tested_fixes
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.drawing.charts import (
    Curve,
    axis_for,
    count_axis,
    curves_panel,
    span,
    value_timeline,
)
from mlviz.scenes.in_sight import needed
from mlviz.settings.controls import by_ratio
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num


def learning(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    sweep = fits.over_sizes(s, study, fits.sizes_up_to(study))
    evidence, fit, sizes = evidence_of(s, study), sweep.fits[-1], sweep.values.tolist()
    (found,) = examine(study, evidence, [fit], "lam")
    titles = Each([say_count("The fit to {n:,} row", "The fit to {n:,} rows", m) for m in sizes])
    x = count_axis(say("training rows m"), sizes[-1])
    panels = [
        sweep_panel(titles, study, sweep.fits, study.reserves),
        _errors_panel(say("Learning curve"), study, sweep, evidence, x),
    ]
    fixes = tested_fixes(s, study, evidence, fit, found.kind)
    captions = [_errors(f"m = {m:,}", study, sweep, k) for k, m in enumerate(sizes)]
    if study.whole.test:
        captions[-1] = sentences(captions[-1], on_test_rows(study, fit))
    return Scene(
        panels,
        "01",
        size_timeline(sweep.values),
        captions,
        result=result_of(study, fit, evidence, found),
        history=_history("m", sweep),
        notice=Notice(
            sentences(explain(study, evidence, found, sweep.validation[-1]), _no_optimum(fit)),
            fixes,
            alert=False,
        ),
        fit=fits.on_all_features(study, fit),
    )


def size_timeline(sizes: Array) -> Timeline:
    labels = [say("m = {m:,} of {all:,}", m=m, all=sizes[-1]) for m in sizes.tolist()]
    return Timeline("m", sizes.tolist(), labels)


def degree(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    sweep = fits.over_setting(s, study, "degree", fits.degrees_for(s, study))
    ticks = [(float(d), str(d)) for d in sweep.values]
    x = Axis(say("degree"), span(sweep.values, pad=0.04), ticks=ticks)
    return _validation_curve(s, study, sweep, "degree", x, sweep.values)


def penalty(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    tried = by_ratio(1e-3, 1e3, (1, 3)) if data.classes else by_ratio(1e-5, 1e3, (1, 2, 3, 5))
    sweep = fits.over_setting(s, study, "lam", np.union1d(tried, [s.lam]))
    positive = sweep.values[sweep.values > 0]
    places = np.maximum(sweep.values, positive[0] / 10)  # a log axis has no place for λ = 0
    label = say("λ (the leftmost point is λ = 0)") if s.lam == 0 else "λ"
    return _validation_curve(s, study, sweep, "lam", axis_for(label, places, log=True), places)


def _validation_curve(
    s: Settings, study: Study, sweep: Sweep, setting: str, x: Axis, places: Array
) -> Scene:
    """The fit for each value of a setting. Validation picks one, and only that one is tested."""
    name, values = "λ" if setting == "lam" else say("degree"), sweep.values.tolist()
    simplest_first = np.arange(len(values))[:: -1 if setting == "lam" else 1]
    best = int(simplest_first[sweep.validation[simplest_first].argmin()])
    chosen, evidence = values.index(getattr(s, setting)), evidence_of(s, study)
    judged = np.union1d(np.searchsorted(sweep.values, needed(sweep.values)), [chosen]).tolist()
    examined = examine(study, evidence, [sweep.fits[k] for k in judged], setting)
    found, fit = dict(zip(judged, examined, strict=True)), sweep.fits[chosen]
    said = [f"{name} = {num(value)}" for value in values]
    verdicts = [
        verdict(study, found[k], error) if k in found else ""
        for k, error in enumerate(sweep.validation)
    ]
    text = sentences(
        say(
            "Validation picks {choice}, with error {error}.",
            choice=said[best],
            error=study.written(sweep.validation[best]),
        ),
        on_test_rows(study, sweep.fits[best]),
        _no_optimum(fit),
    )
    pick = Fix(say("Use {value}", value=said[best]), {setting: values[best]})
    errors = sweep.validation
    star = Points(
        places[best],
        sweep.validation[best],
        color="best",
        shape="star",
        size=17,
        hover=say("lowest"),
    )
    titles = Each([say("The fit with {choice}", choice=words) for words in said])
    placed = replace(sweep, values=places)
    panels = [
        sweep_panel(titles, study, sweep.fits, study.reserves),
        _errors_panel(say("Validation curve"), study, placed, evidence, x, star),
    ]
    captions = [
        sentences(_errors(said[k], study, sweep, k), each) for k, each in enumerate(verdicts)
    ]
    result = result_of(study, fit, evidence, found[chosen]) | {"best": values[best]}
    if study.test.m:
        result["best_test_error"] = sweep.fits[best].error(study.test)
        result.setdefault("test_error", result["best_test_error"])  # given rows test the chosen fit
    if study.whole.test and chosen != best:
        captions[chosen] = sentences(captions[chosen], on_test_rows(study, fit))
    return Scene(
        panels,
        "01",
        value_timeline(name, values, rest=values[chosen], setting=setting),
        captions,
        result=result,
        history=_history(setting, sweep),
        notice=Notice(text, [pick] * bool(errors[best] < 0.98 * errors[chosen]), alert=False),
        fit=fits.on_all_features(study, fit),
    )


def on_test_rows(study: Study, fit: Fit[Any]) -> str:
    if not study.test.m:
        return ""
    return say_count(
        "On the {n:,} test row, which had no say, its error is {error}.",
        "On the {n:,} test rows, which had no say, its error is {error}.",
        study.test.m,
        error=study.written(fit.error(study.test)),
    )


def _no_optimum(fit: Fit[Any]) -> str:
    text = say(
        "The training rows are separable and λ = 0, so θ has no optimum: it grows without end."
    )
    return text * ("no-optimum" in fit.findings)


def _errors_panel(
    title: str, study: Study, sweep: Sweep, evidence: Evidence, x: Axis, *over: Mark
) -> Panel:
    curves = [
        Curve(sweep.train, say("training"), "model", sweep.values),
        Curve(sweep.validation, say("validation"), "heldout", sweep.values),
    ]
    y, under = error_axis(study, evidence, sweep), [goal_line(evidence, x), *over]
    note = off_the_top(y, sweep)
    return curves_panel(title, curves, sweep.values, x, y, under, note, whole=bool(over))


def _errors(where: str, study: Study, sweep: Sweep, k: int) -> str:
    return say(
        "{where}: training error {train}, validation error {validation}.",
        where=where,
        train=study.written(sweep.train[k]),
        validation=study.written(sweep.validation[k]),
    )


def result_of(study: Study, fit: Fit[Any], evidence: Evidence, found: Diagnosis) -> dict[str, Any]:
    return fits.result_of(study, fit) | {"goal": evidence.goal, "diagnosis": found.kind}


def _history(name: str, sweep: Sweep) -> dict[str, Array]:
    return {name: sweep.values, "train_error": sweep.train, "validation_error": sweep.validation}
