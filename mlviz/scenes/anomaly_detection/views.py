"""The tabs of the anomaly-detection page. Both have a timeline over ε."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.anomaly import epsilons_to_try, suitable_epsilon
from mlviz.player.scene import Notice, Panel, Scene
from mlviz.scenes.anomaly_detection.settings import (
    COVARIANCES,
    Settings,
    model_of,
    with_anomalies_as_class_1,
)
from mlviz.scenes.anomaly_detection.thresholds import Thresholds
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.confusion import confusion_panel, which_set
from mlviz.scenes.drawing.curves import share_axis
from mlviz.scenes.drawing.findings import fix_for, notice_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.words import Spoiler, say
from mlviz.words.numbers import num, percent

FRAMES = 30


def density(s: Settings, full: Dataset) -> Scene:
    """Show one density, and what each ε does to F₁ and to accuracy."""
    data = with_anomalies_as_class_1(s, full)
    fit = training.fit(model_of(s), data.train, say("Use fewer features."))
    best = suitable_epsilon(fit.learned, data)
    epsilons = sorted({*epsilons_to_try(fit.learned, data, FRAMES), best, s.epsilon})
    run = Thresholds(fit, epsilons, s.epsilon, data)

    panels = [run.panel(say("The density p(x)"), s.scale)]
    if data.has_labels:
        accuracy = run.curve(metrics.accuracy(run.counts), say("accuracy"), "ink")
        curves = [accuracy, run.curve(run.f1, "F₁", "heldout")]
        panels.append(_chart(run, say("F₁ and accuracy"), curves))
        panels.append(confusion_panel(run.frames))
    else:
        flagged = run.curve(run.outliers / fit.train.m, "", "alert")
        panels.append(_chart(run, say("Share flagged"), [flagged]))

    of_density = notice_of(fit)
    by_threshold = dict(zip(-run.log_epsilons, run.counts, strict=True))
    return scene_of(
        run.frames,
        panels,
        captions=run.captions(),
        with_scores=False,
        result=run.result(),
        history=run.columns(),
        notice=lambda each: of_density or _nothing_found(by_threshold[each.threshold], best),
    )


def covariances(s: Settings, full: Dataset) -> Scene:
    """Show separate variances beside a full covariance, at the same ε."""
    data = with_anomalies_as_class_1(s, full)
    jobs = [(replace(model_of(s), covariance=name), data.train) for name in COVARIANCES]
    fits = training.fit_each(jobs, say("Use fewer features."))
    tried = {s.epsilon}
    for fit in fits:
        tried.add(suitable_epsilon(fit.learned, data))
        tried.update(epsilons_to_try(fit.learned, data, FRAMES // 2))
    separate, joint = (Thresholds(fit, sorted(tried), s.epsilon, data) for fit in fits)

    names = [say(name) for name in COVARIANCES.values()]
    if data.has_labels:
        title = "F₁"
        values = [separate.f1, joint.f1]
    else:
        title = say("Share flagged")
        values = [run.outliers / fits[0].train.m for run in (separate, joint)]
    curves = [separate.curve(values[0], names[0], "ink"), joint.curve(values[1], names[1], "model")]
    panels = [
        separate.panel(names[0], s.scale, aspect=0.8),
        joint.panel(names[1], s.scale, aspect=0.8),
        _chart(joint, title, curves),
    ]
    chosen = joint if s.covariance == "full" else separate
    notice = notice_of(chosen.frames.fit)
    return scene_of(
        chosen.frames,
        panels,
        "00011122",
        captions=_side_by_side(separate, joint),
        with_scores=False,
        result=chosen.result(),
        history=chosen.columns(),
        notice=lambda each: notice,
    )


def _chart(run: Thresholds, title: str, curves: Sequence[Curve]) -> Panel:
    across = axis_for("log₁₀ ε", curves[0].places)
    shown = np.log10(run.frames.places)
    note = which_set(run.frames) if run.data.has_labels else ""
    up = share_axis("", np.zeros(1))
    return curves_panel(title, curves, shown, across, up, note=note, whole=True)


def _nothing_found(counts: Array, best: float) -> Notice | None:
    """Explain an ε at which there are anomalies, and none of them is flagged."""
    missed, found = counts[1]
    if found or not missed:
        return None
    text = say(
        "No anomaly is found, so F₁ is 0. Accuracy is still {accuracy}, because it counts every "
        "normal example that is left alone.",
        accuracy=percent(float(metrics.accuracy(counts))),
    )
    return Notice(text, [fix_for({"epsilon": best})], alert=False)


def _side_by_side(separate: Thresholds, joint: Thresholds) -> list[str]:
    if separate.data.has_labels:
        form = say("F₁ is {separate} with separate variances, and {full} with a full covariance.")
        values = [separate.f1, joint.f1]
    else:
        form = say("Separate variances flag {separate} examples, and a full covariance {full}.")
        values = [separate.outliers, joint.outliers]
    pairs = zip(*(joint.frames.own_part(each).tolist() for each in values), strict=True)
    return [Spoiler(form.format(separate=num(one, 3), full=num(two, 3))) for one, two in pairs]
