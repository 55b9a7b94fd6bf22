"""The six remedies, each tried for real and drawn before and after."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.curves import result_of, size_timeline
from mlviz.scenes.bias_variance.diagnosis import NAMES, NEGLIGIBLE, Part, examine
from mlviz.scenes.bias_variance.evidence import Evidence, evidence_of
from mlviz.scenes.bias_variance.fits import Sweep
from mlviz.scenes.bias_variance.panels import error_axis, goal_line, off_the_top, sweep_panel
from mlviz.scenes.bias_variance.prescriptions import NOTICEABLE, gain, prescription
from mlviz.scenes.bias_variance.settings import REMEDIES, Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.drawing.charts import Curve, count_axis, curve_marks
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

SIZES = 10
TREATS = {"data": "variance", "fewer": "variance", "up": "variance"}  # the others treat bias
OUTCOMES = {
    "helps": later("“{remedy}” helps."),
    "hurts": later("“{remedy}” makes it worse."),
    "same": later("“{remedy}” hardly changes it."),
    "unclear": later(
        "Whether “{remedy}” helps is unclear: the unseen rows are too few, or disagree."
    ),
    "untried": later("“{remedy}” cannot be tried."),
}
PURPOSES = {
    "bias": later("It is a remedy for bias."),
    "variance": later("It is a remedy for variance."),
}


def remedies(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    before = fits.over_sizes(s, study, fits.sizes_up_to(study, SIZES))
    evidence, fit = evidence_of(s, study), before.fits[-1]
    (found,) = examine(study, evidence, [fit], "lam")
    changes: Changes = {}
    treated, changed, after = study, s, before
    try:
        wanted = prescription(s, study, evidence)
        trial = s.model_copy(update=wanted)
        given = study.under(trial)
        after = _after(trial, given, before)
        changes, treated, changed = wanted, given, trial
        gained = gain(evidence, (study, fit), (treated, after.fits[-1]))
        outcome = _outcome(study, before.validation[-1], after.validation[-1], gained)
        why = sentences(_dropped(study, treated), _why(s.remedy, outcome, found.kind))
    except InputError as error:
        outcome, why = "untried", str(error)
    verdict = say(OUTCOMES[outcome], remedy=say(REMEDIES[s.remedy]))
    buttons = [Fix(say(label), {"remedy": name}) for name, label in REMEDIES.items()]
    buttons += [Fix(say("Keep the change"), changes)] * (outcome == "helps")
    sizes = after.values
    reached = np.minimum(np.arange(len(sizes)), len(before.values) - 1)
    panels = [
        _fit(later("Before: {model}"), s, study, before, reached),
        _fit(later("After: {model}"), changed, treated, after, np.arange(len(sizes))),
        _curves(study, before, after, evidence),
    ]
    return Scene(
        panels,
        "0022/1122",
        size_timeline(sizes),
        [_caption(study, before, after, j, k) for k, j in enumerate(reached.tolist())],
        result=result_of(study, fit, evidence, found)
        | {"changes": changes, "outcome": outcome}
        | {"after": fits.result_of(treated, after.fits[-1])},
        history={
            "m": sizes,
            "train_error_before": before.train[reached],
            "validation_error_before": before.validation[reached],
            "train_error_after": after.train,
            "validation_error_after": after.validation,
        },
        notice=Notice(sentences(say(NAMES[found.kind]), verdict, why), buttons, alert=False),
        fit=fits.on_all_features(study, fit),
    )


def _after(s: Settings, study: Study, before: Sweep) -> Sweep:
    """At the old sizes and, with more rows, at further ones."""
    further = np.linspace(before.values[-1], study.train.m, SIZES).astype(int)
    return fits.over_sizes(s, study, np.union1d(before.values, further))


def _outcome(study: Study, old: float, new: float, gained: Part) -> str:
    """What the validation rows show, provided that the wider evidence bears it out."""
    rows = study.validation
    slight = max(1.5 / rows.m, 0.01) if rows.classes else NEGLIGIBLE * rows.y.var()
    if abs(new - old) <= max(NOTICEABLE * old, slight + 1e-20 * np.abs(rows.y).max() ** 2):
        others_differ = gained.least > 2 * NOTICEABLE or gained.most < -2 * NOTICEABLE
        one_of_few = rows.classes and abs(new - old) > NOTICEABLE / 2
        return "unclear" if others_differ or one_of_few else "same"
    if new < old:
        return "helps" if gained.size > NOTICEABLE / 2 else "unclear"
    return "hurts" if gained.size < -NOTICEABLE / 2 else "unclear"


def _why(remedy: str, outcome: str, kind: str) -> str:
    treats = TREATS.get(remedy, "bias")
    if outcome in ("helps", "unclear") or kind in (treats, "both", "unclear"):
        return ""
    return say("There was little to mend.") if kind == "good" else say(PURPOSES[treats])


def _dropped(study: Study, treated: Study) -> str:
    names = [study.whole.features[j][:20] for j in study.kept if j not in treated.kept]
    text = say_count(
        "It drops {n} feature that explains no more than chance: {names}.",
        "It drops {n} features that explain no more than chance, such as {names}.",
        len(names),
        names=say(", ").join(names[:3]),
    )
    return text * bool(names)


def _fit(title: str, s: Settings, study: Study, sweep: Sweep, frames: Array) -> Panel:
    def model(m: int) -> str:
        listed = [say_count("{n:,} row", "{n:,} rows", m)]
        listed += [say_count("{n} feature", "{n} features", study.train.n)] * (study.whole.n > 1)
        listed += [say("degree {degree}", degree=s.degree), f"λ = {num(s.lam)}"]
        return say(", ").join(listed)

    titles = [say(title, model=model(m)) for m in sweep.values[frames].tolist()]
    panel = sweep_panel(Each(titles), study, [sweep.fits[k] for k in frames])
    return replace(panel, marks=[replace(mark, label="") for mark in panel.marks])


def _curves(study: Study, before: Sweep, after: Sweep, evidence: Evidence) -> Panel:
    sizes = after.values
    x, y = count_axis(say("training rows m"), sizes[-1]), error_axis(study, evidence, before, after)
    marks: list[Mark] = []
    pairs: list[tuple[str, Color, Array, Array]] = [
        (say("training"), "model", before.train, after.train),
        (say("validation"), "heldout", before.validation, after.validation),
    ]
    for label, color, earlier, later_on in pairs:
        marks += [
            Line(before.values, earlier, color=color, dash="dot", width=2, hover=say("before")),
            Points(before.values[-1], earlier[-1], color=color, hollow=True, size=14),
            *curve_marks(Curve(later_on, label, color, sizes), sizes),
        ]
    marks.append(Points([], [], color="muted", hollow=True, size=14, label=say("before")))
    note = off_the_top(y, before, after)
    return Panel(say("Learning curves"), [goal_line(evidence, x), *marks], x, y, note=note)


def _caption(study: Study, before: Sweep, after: Sweep, j: int, k: int) -> str:
    return say(
        "The training error goes from {a} to {b}, and the validation error from {c} to {d}.",
        a=study.written(before.train[j]),
        b=study.written(after.train[k]),
        c=study.written(before.validation[j]),
        d=study.written(after.validation[k]),
    )
