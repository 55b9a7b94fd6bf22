"""The learning curve, and the validation curves over the degree and over λ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Changes, Fit
from mlviz.models.diagnosis import curves
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves
from mlviz.models.diagnosis.remedies import best_remedies
from mlviz.models.diagnosis.study import Study
from mlviz.models.diagnosis.verdicts import Verdict, verdict_on
from mlviz.models.frames import Frames
from mlviz.models.sweeps.search import first_of_the_best, last_of_the_best
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import report, verdict
from mlviz.scenes.bias_variance.panels import error_axis, fit_panel, off_the_top
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import baseline_of, reference_examples, study_of
from mlviz.scenes.drawing.charts import Curve, count_axis
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.scenes.sweeps.tabs import TabSweep
from mlviz.scenes.sweeps.views import Plan
from mlviz.settings.controls import by_ratio
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

SIZES = 20  # points on a learning curve
LAYOUT = "01/01/01/02/02"  # the fit; the error curves above the diagnosis


@dataclass(frozen=True)
class Diagnosed:
    """Some frames, with the errors along their whole timeline and a verdict on each frame."""

    study: Study
    frames: Frames
    errors: ErrorCurves
    baseline: Baseline
    verdicts: list[Verdict]

    @staticmethod
    def of(s: Settings, study: Study, frames: Frames) -> "Diagnosed":
        """Measure the errors, and diagnose each frame."""
        errors = ErrorCurves.of(frames.whole, study)
        baseline = baseline_of(s, study)
        drawn = frames.own_part(np.arange(len(frames.whole)))
        verdicts = [verdict_on(errors, k, baseline) for k in drawn]
        return Diagnosed(study, frames, errors, baseline, verdicts)

    @property
    def result(self) -> dict[str, Any]:
        """The numbers and the diagnosis of the resting frame."""
        return report.result_of(self.study, self.frames.fit) | {
            "goal": self.baseline.error,
            "diagnosis": self.verdicts[self.frames.rest].diagnosis,
        }

    @property
    def history(self) -> dict[str, Any]:
        """The errors and the diagnosis of each frame."""
        return {
            "train_error": self.errors.training_errors,
            "validation_error": self.errors.validation_errors,
            "diagnosis": [each.diagnosis for each in self.verdicts],
        }

    @property
    def captions(self) -> list[str]:
        """The verdict of each frame, as a sentence."""
        return [verdict.caption(self.study, self.baseline, each) for each in self.verdicts]

    @property
    def axis(self) -> Axis:
        """The axis of every chart of the errors."""
        return error_axis(self.study, self.baseline, self.errors)

    def learning_panel(self) -> Panel:
        """Draw the training and validation errors at each size of the training set."""
        lines = [
            Curve(self.errors.training_errors, say("training")),
            Curve(self.errors.validation_errors, say("validation"), "heldout"),
        ]
        panel = timeline_panel(self.frames, say("Learning curve"), lines, "")
        x = count_axis(say("training examples m"), self.frames.places[-1])
        return self.against_baseline(replace(panel, x=x))

    def against_baseline(self, panel: Panel) -> Panel:
        """Add the baseline to a chart of the errors, and give it the axis of the diagnosis."""
        y = self.axis
        marks = [verdict.baseline_line(self.baseline, panel.x), *panel.marks]
        note = sentences(panel.note, off_the_top(y, self.errors))
        return replace(panel, marks=marks, y=y, note=note)

    def diagnosis_panel(self) -> Panel:
        """Draw the errors that decide the verdict."""
        return verdict.diagnosis_panel(self.study, self.baseline, self.verdicts, self.axis)


def learning(s: Settings, data: Dataset) -> Scene:
    """Show one model fitted to more and more examples."""
    study = study_of(s, data)
    frames = curves.learning_curve(study, curves.training_sizes(study, SIZES))
    diagnosed = Diagnosed.of(s, study, frames)
    titles = [
        say_count("The fit to {n:,} example", "The fit to {n:,} examples", m) for m in frames.places
    ]
    panels = [
        fit_panel(study, frames, titles, report.in_reserve(study)),
        diagnosed.learning_panel(),
        diagnosed.diagnosis_panel(),
    ]

    examples, _ = reference_examples(s, study)
    diagnosis = diagnosed.verdicts[-1].diagnosis
    remedies = best_remedies(study, frames.fit, diagnosis, diagnosed.baseline, examples)
    advice = ""
    if remedies:
        advice = say("Each button here lowers the validation error at m = {m:,}.", m=study.train.m)
    return scene_of(
        study.on_all_features(frames),
        panels,
        LAYOUT,
        captions=diagnosed.captions,
        with_scores=False,
        result=diagnosed.result,
        history=diagnosed.history,
        notice=_notices(advice, [_fix_for(changes, study) for changes in remedies]),
        timeline=size_timeline,
    )


def size_timeline(frames: Frames) -> Timeline:
    """Label each frame with the size of its training set."""
    sizes = frames.places.tolist()
    return Timeline("m", sizes, [say("m = {m:,} of {all:,}", m=m, all=sizes[-1]) for m in sizes])


def _fix_for(changes: Changes, study: Study) -> Fix:
    match changes:
        case {"spare": _}:
            return Fix(say("Use every feature"), changes)
        case {"dropped": dropped}:
            count = len(dropped) - len(set(study.dropped))
            label = say_count("Drop {n} useless feature", "Drop {n} useless features", count)
            return Fix(label, changes)
        case {"rows": m}:
            return Fix(say("Train on all {m:,} examples", m=m), changes)
    return fix_for(changes)


def over_degree(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Show the validation curve over the degree."""
    study = study_of(s, data)
    degrees = plan.typed("degree") or curves.degrees_to_try(study)
    frames = curves.validation_curve(study, "degree", degrees)
    return _validation_curve(plan, Diagnosed.of(s, study, frames))


def over_lambda(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Show the validation curve over λ."""
    study = study_of(s, data)
    lams = by_ratio(1e-3, 1e3, (1, 3)) if data.classes else by_ratio(1e-5, 1e3, (1, 2, 3, 5))
    frames = curves.validation_curve(study, "lam", plan.typed("lam") or lams)
    return _validation_curve(plan, Diagnosed.of(s, study, frames))


def _validation_curve(plan: Plan, diagnosed: Diagnosed) -> Scene:
    """Show the fit at each value. The validation set picks one, and only that one is tested."""
    study = diagnosed.study
    frames = diagnosed.frames
    whole = frames.whole
    errors = diagnosed.errors.validation_errors
    choose = last_of_the_best if frames.over == "lam" else first_of_the_best  # the simplest model
    best = choose(-errors)
    best_value = whole.places[best].item()

    def choice(value: float) -> str:
        return f"{symbol_of(frames.over)} = {num(value)}"

    titles = [say("The fit with {choice}", choice=choice(value)) for value in frames.places]
    error_metric = "error" if study.data.classes else "mse"
    swept = TabSweep.of(plan, frames, error_metric, choose)
    if swept.metric == error_metric:
        curve = diagnosed.against_baseline(swept.panel(diagnosed.axis))
    else:
        curve = swept.panel()
    panels = [
        fit_panel(study, frames, titles, report.in_reserve(study)),
        curve,
        diagnosed.diagnosis_panel(),
    ]

    result = diagnosed.result | {"best": best_value}
    if study.test.m:
        result["best_test_error"] = whole.fits[best].error(study.test)
        if study.data.test is None:  # a user's own test set scores the fit that they chose
            result["test_error"] = result["best_test_error"]
    finding = say(
        "The validation error is lowest at {choice}, where it is {error}.",
        choice=choice(best_value),
        error=report.written(study, errors[best]),
    )
    fixes = []
    if errors[best] < 0.98 * errors[whole.rest]:
        fixes.append(fix_for({frames.over: best_value}))
    text = sentences(finding, report.test_error(study, whole.fits[best]))
    if swept.edge:
        text = sentences(text, swept.edge.text)
        fixes.extend(swept.edge.fixes)
    return scene_of(
        study.on_all_features(frames),
        panels,
        LAYOUT,
        captions=diagnosed.captions,
        with_scores=False,
        result=result,
        history=diagnosed.history,
        notice=_notices(text, fixes),
    )


def _notices(text: str, fixes: list[Fix]) -> Callable[[Fit[Any]], Notice | None]:
    """Say the same at every frame, and add a word where that frame's cost has no minimum."""

    def notice(fit: Fit[Any]) -> Notice | None:
        if "no-optimum" in fit.findings:
            return Notice(sentences(text, explain("no-optimum", fit.evidence)), fixes, alert=False)
        return Notice(text, fixes, alert=False) if text else None

    return notice
