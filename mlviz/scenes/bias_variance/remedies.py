"""The six remedies, each tried for real and drawn before and after."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.diagnosis import Diagnosis
from mlviz.learn.run import Array
from mlviz.models.contract import Changes
from mlviz.models.diagnosis import curves
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves
from mlviz.models.diagnosis.remedies import TREATS, changes_for, outcome_of
from mlviz.models.diagnosis.study import Study
from mlviz.models.diagnosis.verdicts import verdict_on
from mlviz.models.frames import Frames, of_fits
from mlviz.player.marks import Color, Line, Mark, Points
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.bias_variance import report, verdict
from mlviz.scenes.bias_variance.curves import size_timeline
from mlviz.scenes.bias_variance.panels import error_axis, fit_panel, off_the_top
from mlviz.scenes.bias_variance.settings import REMEDIES, Settings
from mlviz.scenes.bias_variance.study import baseline_of, reference_examples, study_of
from mlviz.scenes.drawing.charts import Curve, count_axis, curve_marks
from mlviz.scenes.drawing.scene import result_of, scene_of
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

SIZES = 10  # points on a learning curve
OUTCOMES = {
    "helps": later("“{remedy}” lowers the final validation error."),
    "hurts": later("“{remedy}” raises the final validation error."),
    "same": later("“{remedy}” hardly changes the final validation error."),
    "unclear": later("“{remedy}” changes the final validation error, but that could be chance."),
    "untried": later("“{remedy}” cannot be tried."),
}
PURPOSES = {
    "bias": later("It is a remedy for high bias."),
    "variance": later("It is a remedy for high variance."),
}
OBSTACLES = {
    "data": later("Every training example is in use already."),
    "fewer": later("Every feature in use is useful, and the degree is 1."),
    "more": later("Every feature is in use already."),
    "terms": later("The degree is at its highest."),
    "down": later("λ is 0 already."),
}


@dataclass(frozen=True)
class Trial:
    """A study and its learning curve, with the changes that led to it."""

    study: Study
    errors: ErrorCurves
    changes: Changes


def remedies(s: Settings, data: Dataset) -> Scene:
    """Show a model and its learning curve, before and after one remedy."""
    study = study_of(s, data)
    sizes = curves.training_sizes(study, SIZES)
    errors = ErrorCurves.of(curves.learning_curve(study, sizes).whole, study)
    before = Trial(study, errors, {})
    baseline = baseline_of(s, study)
    diagnosis = verdict_on(errors, -1, baseline).diagnosis

    outcome: str
    try:
        after = _try_remedy(s, before)
    except InputError as error:
        after = before
        outcome = "untried"
        why = str(error)
    else:
        outcome = outcome_of(study, errors.fits[-1], after.study, after.errors.fits[-1], baseline)
        why = sentences(_dropped(study, after.study), _why(s.remedy, outcome, diagnosis))
    text = sentences(say(OUTCOMES[outcome], remedy=say(REMEDIES[s.remedy])), why)
    buttons = [_next_remedy(s.remedy)]
    if outcome == "helps":
        buttons.append(Fix(say("Keep the change"), after.changes))

    # With more data the timeline runs on, while the old model waits at its last size.
    sizes = after.errors.values
    reached = np.minimum(np.arange(len(sizes)), len(errors.values) - 1)
    old_frames = of_fits([errors.fits[k] for k in reached], "m", sizes, study.in_use)
    new_frames = of_fits(after.errors.fits, "m", sizes, after.study.in_use)
    old_indices = old_frames.own_part(reached).tolist()
    new_indices = new_frames.own_part(np.arange(len(sizes))).tolist()

    curves_panel = _curves_panel(before, after, baseline, new_frames.places)
    verdicts = [verdict_on(errors, k, baseline) for k in old_indices]
    title = later("Before: {diagnosis}")
    panels = [
        _fit_panel(later("Before: {model}"), study, old_frames),
        _fit_panel(later("After: {model}"), after.study, new_frames),
        curves_panel,
        verdict.diagnosis_panel(study, baseline, verdicts, curves_panel.y, title),
    ]
    after_result = result_of(after.study.on_all_features(new_frames))
    after_result |= report.result_of(after.study, new_frames.fit)
    scene = scene_of(
        study.on_all_features(old_frames),
        panels,
        "03/12",
        captions=[
            _caption(before, after, *both) for both in zip(old_indices, new_indices, strict=True)
        ],
        with_scores=False,
        result=report.result_of(study, old_frames.fit)
        | {
            "goal": baseline.error,
            "diagnosis": diagnosis,
            "changes": after.changes,
            "outcome": outcome,
            "after": after_result,
        },
        notice=lambda _: Notice(text, buttons, alert=False),
        timeline=size_timeline,
    )
    history = {
        "m": sizes,
        "train_error_before": errors.training_errors[reached],
        "validation_error_before": errors.validation_errors[reached],
        "train_error_after": after.errors.training_errors,
        "validation_error_after": after.errors.validation_errors,
    }
    return replace(scene, history=history)


def _try_remedy(s: Settings, before: Trial) -> Trial:
    """Apply the chosen remedy. Raises an InputError that says why, if it cannot be applied."""
    examples, _ = reference_examples(s, before.study)
    changes = changes_for(s.remedy, before.study, examples)
    if not changes:
        raise InputError(say(OBSTACLES[s.remedy]))
    study = replace(before.study, **changes)
    further_sizes = np.linspace(before.study.train.m, study.train.m, SIZES).astype(int)
    sizes = np.union1d(before.errors.values, further_sizes)
    return Trial(study, ErrorCurves.of(curves.learning_curve(study, sizes).whole, study), changes)


def _next_remedy(remedy: str) -> Fix:
    """Offer the remedy that follows this one, or after the last the first."""
    names = list(REMEDIES)
    following = names[(names.index(remedy) + 1) % len(names)]
    return Fix(say("Try “{remedy}”", remedy=say(REMEDIES[following])), {"remedy": following})


def _why(remedy: str, outcome: str, diagnosis: Diagnosis) -> str:
    """Explain a remedy that did no good, if the diagnosis foretold that."""
    if outcome in ("helps", "unclear") or diagnosis in (TREATS[remedy], "both", "unclear"):
        return ""
    if diagnosis == "good":
        return say("The fit was good already.")
    return say(PURPOSES[TREATS[remedy]])


def _dropped(study: Study, treated: Study) -> str:
    names = [study.data.features[j][:20] for j in study.features if j not in treated.features]
    if not names:
        return ""
    return say_count(
        "It drops {n} feature that explains no more than chance: {names}.",
        "It drops {n} features that explain no more than chance, such as {names}.",
        len(names),
        names=say(", ").join(names[:3]),
    )


def _fit_panel(title: str, study: Study, frames: Frames) -> Panel:
    titles = [say(title, model=_model_name(study, fit.train.m)) for fit in frames.fits]
    panel = fit_panel(study, frames, titles)
    return replace(panel, marks=[replace(mark, label="") for mark in panel.marks])


def _model_name(study: Study, m: int) -> str:
    facts = [f"m = {m:,}"]
    if study.data.n > 1:
        facts.append(say_count("{n} feature", "{n} features", study.train.n))
    facts.append(say("degree {degree}", degree=study.degree))
    facts.append(f"λ = {num(study.lam)}")
    return say(", ").join(facts)


def _curves_panel(before: Trial, after: Trial, baseline: Baseline, shown: Array) -> Panel:
    old = before.errors
    new = after.errors
    x = count_axis(say("training examples m"), new.values[-1])
    y = error_axis(before.study, baseline, old, new)

    def pair(label: str, color: Color, old_errors: Array, new_errors: Array) -> list[Mark]:
        return [
            Line(old.values, old_errors, color=color, dash="dot", width=2, hover=say("before")),
            Points(old.values[-1], old_errors[-1], color=color, hollow=True, size=14),
            *curve_marks(Curve(new_errors, label, color, new.values), shown),
        ]

    marks = [
        verdict.baseline_line(baseline, x),
        *pair(say("training"), "model", old.training_errors, new.training_errors),
        *pair(say("validation"), "heldout", old.validation_errors, new.validation_errors),
        Points([], [], color="muted", hollow=True, size=14, label=say("before")),
    ]
    return Panel(say("Learning curves"), marks, x, y, note=off_the_top(y, old, new))


def _caption(before: Trial, after: Trial, old_frame: int, new_frame: int) -> str:
    study = before.study
    return say(
        "The training error goes from {a} to {b}, and the validation error from {c} to {d}.",
        a=report.written(study, before.errors.training[old_frame].error),
        b=report.written(study, after.errors.training[new_frame].error),
        c=report.written(study, before.errors.validation[old_frame].error),
        d=report.written(study, after.errors.validation[new_frame].error),
    )
