"""The learning curve, and the validation curves over the degree and over λ."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.diagnosis import curves
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves
from mlviz.models.diagnosis.remedies import Changes, best_remedies
from mlviz.models.diagnosis.study import Study
from mlviz.models.diagnosis.verdicts import Verdict, verdicts_of
from mlviz.player.marks import Each, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import report, verdict
from mlviz.scenes.bias_variance.panels import error_axis, off_the_top, sweep_panel
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import baseline_of, reference_examples, study_of
from mlviz.scenes.drawing import charts
from mlviz.scenes.drawing.charts import Curve
from mlviz.settings.controls import by_ratio
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

SIZES = 20  # points on a learning curve
LAYOUT = "01/01/01/02/02"  # the fit; the error curves above the diagnosis


def learning(s: Settings, data: Dataset) -> Scene:
    """Show one model fitted to more and more examples."""
    study = study_of(s, data)
    errors = curves.learning_curve(study, curves.training_sizes(study, SIZES))
    baseline = baseline_of(s, study)
    verdicts = verdicts_of(errors, baseline)
    sizes = errors.values.tolist()
    fit = errors.fits[-1]

    titles = [say_count("The fit to {n:,} example", "The fit to {n:,} examples", m) for m in sizes]
    x = charts.count_axis(say("training examples m"), sizes[-1])
    captions = _captions([f"m = {m:,}" for m in sizes], study, baseline, verdicts)
    if study.data.test:
        captions[-1] = sentences(captions[-1], report.test_error(study, fit))
    return Scene(
        [
            sweep_panel(Each(titles), study, errors.fits, report.in_reserve(study)),
            *_error_panels(say("Learning curve"), study, errors, baseline, verdicts, x),
        ],
        LAYOUT,
        size_timeline(errors.values),
        captions,
        result=result_of(study, fit, baseline, verdicts[-1]),
        history=_history("m", errors, verdicts),
        notice=_advice(s, study, fit, baseline, verdicts[-1]),
        fit=study.on_all_features(fit),
    )


def size_timeline(sizes: Array) -> Timeline:
    labels = [say("m = {m:,} of {all:,}", m=m, all=sizes[-1]) for m in sizes.tolist()]
    return Timeline("m", sizes.tolist(), labels)


def _advice(
    s: Settings, study: Study, fit: Fit[Any], baseline: Baseline, found: Verdict
) -> Notice | None:
    """Offer the remedies that were tried on the last fit, and helped."""
    examples, _ = reference_examples(s, study)
    remedies = best_remedies(study, fit, found.diagnosis, baseline, examples)
    text = _no_optimum(fit)
    if remedies:
        tried = say("These changes lower the validation error at m = {m:,}.", m=study.train.m)
        text = sentences(text, tried)
    fixes = [Fix(_label_of(changes, study), changes) for changes in remedies]
    return Notice(text, fixes, alert=False) if text else None


def _label_of(changes: Changes, study: Study) -> str:
    match changes:
        case {"spare": _}:
            return say("Use every feature")
        case {"dropped": dropped}:
            count = len(dropped) - len(set(study.dropped))
            return say_count("Drop {n} useless feature", "Drop {n} useless features", count)
        case {"rows": m}:
            return say("Train on all {m:,} examples", m=m)
        case {"degree": degree}:
            return say("Use degree {degree}", degree=degree)
    return say("Use λ = {lam}", lam=num(changes["lam"], 3))


def over_degree(s: Settings, data: Dataset) -> Scene:
    """Show the validation curve over the degree."""
    study = study_of(s, data)
    degrees = curves.degrees_to_try(study)
    ticks = [(float(degree), str(degree)) for degree in degrees]
    x = Axis(say("degree"), charts.span(degrees, pad=0.04), ticks=ticks)
    return _validation_curve(s, study, "degree", degrees, x, degrees)


def over_lambda(s: Settings, data: Dataset) -> Scene:
    """Show the validation curve over λ."""
    tried = by_ratio(1e-3, 1e3, (1, 3)) if data.classes else by_ratio(1e-5, 1e3, (1, 2, 3, 5))
    lams = np.union1d(tried, [s.lam])
    places = np.maximum(lams, lams[lams > 0][0] / 10)  # a log axis has no place for λ = 0
    label = say("λ (the leftmost point is λ = 0)") if s.lam == 0 else "λ"
    x = charts.axis_for(label, places, log=True)
    return _validation_curve(s, study_of(s, data), "lam", lams, x, places)


def _validation_curve(
    s: Settings, study: Study, setting: str, values: Array, x: Axis, places: Array
) -> Scene:
    """Show the fit at each value. The validation set picks one, and only that one is tested."""
    errors = curves.validation_curve(study, setting, values)
    baseline = baseline_of(s, study)
    verdicts = verdicts_of(errors, baseline)
    validation = errors.validation_errors
    lowest = np.flatnonzero(validation == validation.min())
    best = int(lowest[-1] if setting == "lam" else lowest[0])  # of equals, the simplest model
    chosen = values.tolist().index(getattr(s, setting))

    name = "λ" if setting == "lam" else say("degree")
    choices = [f"{name} = {num(value)}" for value in values]
    captions = _captions(choices, study, baseline, verdicts)
    if study.data.test and chosen != best:
        captions[chosen] = sentences(
            captions[chosen], report.test_error(study, errors.fits[chosen])
        )
    text = sentences(
        say(
            "The validation error is lowest at {choice}, where it is {error}.",
            choice=choices[best],
            error=report.written(study, validation[best]),
        ),
        report.test_error(study, errors.fits[best]),
        _no_optimum(errors.fits[chosen]),
    )
    fixes = []
    if validation[best] < 0.98 * validation[chosen]:
        fixes.append(Fix(say("Use {value}", value=choices[best]), {setting: values[best].item()}))

    result = result_of(study, errors.fits[chosen], baseline, verdicts[chosen])
    result["best"] = values[best].item()
    if study.test.m:
        result["best_test_error"] = errors.fits[best].error(study.test)
        result.setdefault("test_error", result["best_test_error"])

    titles = Each([say("The fit with {choice}", choice=choice) for choice in choices])
    star = Points(
        places[best], validation[best], color="best", shape="star", size=17, hover=say("lowest")
    )
    placed = replace(errors, values=places)
    return Scene(
        [
            sweep_panel(titles, study, errors.fits, report.in_reserve(study)),
            *_error_panels(say("Validation curve"), study, placed, baseline, verdicts, x, star),
        ],
        LAYOUT,
        charts.value_timeline(name, values, rest=values[chosen], setting=setting),
        captions,
        result=result,
        history=_history(setting, errors, verdicts),
        notice=Notice(text, fixes, alert=False),
        fit=study.on_all_features(errors.fits[chosen]),
    )


def _no_optimum(fit: Fit[Any]) -> str:
    if "no-optimum" not in fit.findings:
        return ""
    return say(
        "The training set is linearly separable and λ = 0, so θ has no optimum: it grows without "
        "end."
    )


def _error_panels(
    title: str,
    study: Study,
    errors: ErrorCurves,
    baseline: Baseline,
    verdicts: list[Verdict],
    x: Axis,
    star: Points | None = None,
) -> list[Panel]:
    """Draw the two error curves, and the diagnosis of the frame in sight."""
    y = error_axis(study, baseline, errors)
    lines = [
        Curve(errors.training_errors, say("training"), "model", errors.values),
        Curve(errors.validation_errors, say("validation"), "heldout", errors.values),
    ]
    under = [verdict.baseline_line(baseline, x), *([star] if star else [])]
    note = off_the_top(y, errors)
    return [
        charts.curves_panel(title, lines, errors.values, x, y, under, note, whole=bool(star)),
        verdict.diagnosis_panel(study, baseline, verdicts, y),
    ]


def _captions(
    where: list[str], study: Study, baseline: Baseline, verdicts: list[Verdict]
) -> list[str]:
    captions = []
    for place, found in zip(where, verdicts, strict=True):
        figures = say(
            "{where}: training error {train}, validation error {validation}.",
            where=place,
            train=report.written(study, found.training.error),
            validation=report.written(study, found.validation.error),
        )
        reason = verdict.reason(study, baseline, found)
        captions.append(sentences(figures, reason))
    return captions


def result_of(study: Study, fit: Fit[Any], baseline: Baseline, found: Verdict) -> dict[str, Any]:
    return report.result_of(study, fit) | {"goal": baseline.error, "diagnosis": found.diagnosis}


def _history(name: str, errors: ErrorCurves, verdicts: list[Verdict]) -> dict[str, Any]:
    return {
        name: errors.values,
        "train_error": errors.training_errors,
        "validation_error": errors.validation_errors,
        "diagnosis": [found.diagnosis for found in verdicts],
    }
