"""The six remedies, each tried for real and drawn before and after."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.curves import all_rows_fix, size_timeline
from mlviz.scenes.bias_variance.diagnosis import (
    Goal,
    diagnose,
    error_text,
    explain,
    goal_of,
    too_small_to_tell,
)
from mlviz.scenes.bias_variance.fits import Sweep
from mlviz.scenes.bias_variance.panels import error_axis, fit_panel, goal_line, off_the_top
from mlviz.scenes.bias_variance.settings import HIGHEST_DEGREE, REMEDIES, Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.drawing.charts import Curve, count_axis, curve_marks
from mlviz.words.numbers import count, num

SIZES = 10
TREATS = {"data": "variance", "fewer": "variance", "up": "variance"}  # the others treat bias
NOTICEABLE = 0.1  # the share by which the validation error must change
OUTCOMES = {"helps": "helps", "hurts": "makes it worse", "same": "hardly changes it"}


def prescription(s: Settings, study: Study) -> Changes:
    """The settings that the remedy changes. Raises an InputError if it has nothing to work with."""
    m, n, spare = study.train.m, study.train.n, study.whole.n - study.train.n
    match s.remedy:
        case "data" if m < study.pool.m:
            return {"rows": min(5 * m, study.pool.m)}
        case "fewer" if s.degree > 1:
            return {"degree": s.degree // 2}
        case "fewer" if n > 1:
            return {"spare": spare + n // 2}
        case "more" if spare:
            return {"spare": 0}
        case "terms" if s.degree < HIGHEST_DEGREE:
            return {"degree": min(s.degree + (2 if n <= 3 else 1), HIGHEST_DEGREE)}
        case "down" if s.lam:
            return {"lam": float(f"{s.lam / 10:.6g}")}
        case "up":
            return {"lam": min(max(float(f"{s.lam * 10:.6g}"), 0.1), 1e9)}
    lacks = {
        "data": "Every training row is in use already.",
        "fewer": "Only one feature is left.",
        "more": "Every feature is in use already.",
        "terms": "The degree is at its highest.",
        "down": "λ is 0 already.",
    }
    raise InputError(lacks[s.remedy])


def remedies(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    before = fits.over_sizes(s, study, fits.sizes_up_to(study, SIZES))
    changes: Changes = {}
    treated, changed, after = study, s, before
    try:
        wanted = prescription(s, study)
        trial = s.model_copy(update=wanted)
        redealt = Study.dealt(trial, study.whole, study.parts)
        further = np.linspace(study.train.m, redealt.train.m, SIZES).astype(int)
        after = fits.over_sizes(trial, redealt, np.union1d(before.values, further))
        changes, treated, changed, obstacle = wanted, redealt, trial, ""
    except InputError as error:
        obstacle = str(error)
    old, new = before.validation[-1], after.validation[-1]
    goal = goal_of(s, study, min(old, new))
    kind = diagnose(study, before.train[-1], old, goal)
    outcome = _outcome(study, old, new) if changes else "untried"
    verdict = _verdict(s.remedy, outcome, kind) if changes else f"cannot be tried. {obstacle}"
    buttons = [Fix(label, {"remedy": name}) for name, label in REMEDIES.items()]
    sizes = after.values
    reached = np.minimum(np.arange(len(sizes)), len(before.values) - 1)
    panels = [
        _fit("Before", s, study, before, reached),
        _fit("After", changed, treated, after, np.arange(len(sizes))),
        _curves(study, before, after, goal),
    ]
    return Scene(
        panels,
        "0022/1122",
        size_timeline(sizes),
        [_caption(study, before, after, j, k) for k, j in enumerate(reached.tolist())],
        result=fits.result_of(s, study, before.fits.take([-1]))
        | {"goal": goal.error, "diagnosis": kind, "changes": changes, "outcome": outcome}
        | {"after": fits.result_of(changed, treated, after.fits.take([-1]))},
        history={
            "m": sizes,
            "train_error_before": before.train[reached],
            "validation_error_before": before.validation[reached],
            "train_error_after": after.train,
            "validation_error_after": after.validation,
        },
        notice=Notice(
            f"{explain(study, before.train[-1], old, goal)} “{REMEDIES[s.remedy]}” {verdict}",
            buttons + [Fix("Keep the change", changes)] * bool(changes) + all_rows_fix(s, study),
            alert=False,
        ),
    )


def _outcome(study: Study, old: float, new: float) -> str:
    if abs(new - old) <= max(NOTICEABLE * old, too_small_to_tell(study)):
        return "same"
    return "helps" if new < old else "hurts"


def _verdict(remedy: str, outcome: str, kind: str) -> str:
    treats = TREATS.get(remedy, "bias")
    if outcome == "helps" or kind == "unlucky":
        return f"{OUTCOMES[outcome]}."
    if kind == "good":
        return f"{OUTCOMES[outcome]}: there was little to mend."
    if kind in (treats, "both"):
        return f"{OUTCOMES[outcome]} here, though it treats {treats}."
    return f"{OUTCOMES[outcome]}: it treats {treats}."


def _fit(when: str, s: Settings, study: Study, sweep: Sweep, frames: Array) -> Panel:
    features = f"{study.train.n} of {study.whole.n} features, " * (study.whole.n > 1)
    model = f"{features}degree {s.degree}, λ = {num(s.lam)}"
    titles = [f"{when}: {count(m, 'row')}, {model}" for m in sweep.values[frames].tolist()]
    panel = fit_panel(Each(titles), study, sweep.fits.take(frames), sweep.values[frames])
    return replace(panel, marks=[replace(mark, label="") for mark in panel.marks])


def _curves(study: Study, before: Sweep, after: Sweep, goal: Goal) -> Panel:
    sizes = after.values
    x, y = count_axis("training rows m", sizes[-1]), error_axis(study, goal, before, after)
    marks: list[Mark] = [goal_line(goal, x)]
    pairs: list[tuple[str, Color, Array, Array]] = [
        ("training", "model", before.train, after.train),
        ("validation", "heldout", before.validation, after.validation),
    ]
    for label, color, earlier, later in pairs:
        marks += [
            Line(before.values, earlier, color=color, dash="dot", width=2, hover=f"{label} before"),
            Points(before.values[-1], earlier[-1], color=color, hollow=True, size=14),
            *curve_marks(Curve(later, label, color, sizes), sizes),
        ]
    note = f"Dotted, to the rings: before. Solid: after. {off_the_top(y, before, after)}"
    return Panel("Learning curves", marks, x, y, note=note.strip())


def _caption(study: Study, before: Sweep, after: Sweep, j: int, k: int) -> str:
    errors = (before.train[j], after.train[k], before.validation[j], after.validation[k])
    words = "Before → after: training error {} → {}, validation error {} → {}."
    return words.format(*(error_text(study, error) for error in errors))
