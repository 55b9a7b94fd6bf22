"""The three views whose timeline is the threshold."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_fits
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.precision_recall.counts import (
    clickable_confusion_panel,
    histograms_panel,
    metrics_panel,
)
from mlviz.scenes.precision_recall.curves import (
    equal_scores_panel,
    precision_recall_panel,
    roc_panel,
    scores_panel,
)
from mlviz.scenes.precision_recall.judging import METRICS, Judged, result_of, warning
from mlviz.scenes.precision_recall.points import picture_of, points_panel
from mlviz.scenes.precision_recall.settings import CELLS, Settings
from mlviz.settings.controls import evenly
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num, percent

THRESHOLDS = np.array([0.001, 0.002, 0.005, *evenly(0, 1, 0.01), 0.995, 0.998, 0.999])


def threshold(s: Settings, data: Dataset) -> Scene:
    """Show how a threshold sorts the examples into the cells of the confusion matrix."""
    judged = Judged.of(s, data)
    frames = _over_thresholds(s, judged)
    counts = judged.confusions(frames.places)
    panels = [
        points_panel(picture_of(frames, aspect=0.82), judged.title, s.ring),
        histograms_panel(judged, frames.places),
        clickable_confusion_panel(frames, s.ring),
        metrics_panel(counts),
    ]
    captions = [_worked_metrics(fp, fn, tp) for (_, fp), (fn, tp) in counts.tolist()]
    return _scene(s, judged, frames, panels, "0001111/0002233", captions)


def _worked_metrics(fp: int, fn: int, tp: int) -> str:
    precision = say("Nothing is predicted positive, so precision, 0/0, is undefined.")
    if tp + fp:
        precision = say("Precision = {sum}.", sum=_worked_share(tp, fp))
    recall = say("No example is positive, so recall is undefined.")
    if tp + fn:
        recall = say("Recall = {sum}.", sum=_worked_share(tp, fn))
    return sentences(precision, recall)


def _worked_share(right: int, wrong: int) -> str:
    total = right + wrong
    is_exact = 1000 * right % total == 0
    equals = "=" if is_exact else "≈"
    return f"{right:,}/({right:,} + {wrong:,}) {equals} {percent(right / total)}"


def curves(s: Settings, data: Dataset) -> Scene:
    """Show the threshold as a point on the PR curve and on the ROC curve."""
    judged = Judged.of(s, data)
    frames = _over_thresholds(s, judged)
    counts = judged.confusions(frames.places)
    panels = [
        precision_recall_panel(judged.curve, counts),
        roc_panel(judged.curve, counts),
        histograms_panel(judged, frames.places),
    ]
    captions = [
        say(
            "Recall is {recall}, precision is {precision}, and the false positive rate is {rate}.",
            recall=percent(recall),
            precision=percent(precision),
            rate=percent(rate),
        )
        for recall, precision, rate in zip(
            metrics.recall(counts).tolist(),
            metrics.precision(counts).tolist(),
            metrics.false_positive_rate(counts).tolist(),
            strict=True,
        )
    ]
    return _scene(s, judged, frames, panels, "01/01/01/01/01/22/22/22", captions)


def f1(s: Settings, data: Dataset) -> Scene:
    """Compare F₁, the harmonic mean of precision and recall, with their arithmetic mean."""
    judged = Judged.of(s, data)
    frames = _over_thresholds(s, judged)
    thresholds = frames.whole.places
    all_counts = judged.confusions(thresholds)
    counts = frames.own_part(all_counts)
    best = metrics.best_f1(all_counts)

    rows = _written_scores(counts)
    of_best, of_always_yes, of_always_no = _written_scores(all_counts[[best, 0, -1]])
    header = ["", "P", "R", say("mean"), "F₁"]
    others = [
        [say("best F₁"), *map(_hidden, of_best)],
        [say("always yes"), *map(_hidden, of_always_yes)],
        [say("always no"), *map(_hidden, of_always_no)],
    ]
    tables = [[header, [say("now"), *map(_hidden, row)], *others] for row in rows]
    panels = [
        scores_panel(judged.title, thresholds, all_counts, frames.places),
        equal_scores_panel(all_counts, counts),
        Panel("", [Table(Each(tables), lit=[(1, -1)])], axes=False),
    ]
    form = say("P is {p} and R is {r}: their arithmetic mean is {mean}, and F₁ is {f1}.")
    captions = [Spoiler(form.format(p=p, r=r, mean=mean, f1=f1)) for p, r, mean, f1 in rows]

    best_threshold = float(thresholds[best])
    text = say(
        "Of the thresholds tried, {threshold} has the best F₁ on these examples: {f1}.",
        threshold=num(best_threshold),
        f1=of_best[-1],
    )
    use_best = Fix(say("Use {value}", value=num(best_threshold)), {"threshold": best_threshold})

    def advice(fit: Fit[Any]) -> Notice:
        is_best = fit.threshold == frames.whole.fits[best].threshold
        return Notice(text, [] if is_best else [use_best], alert=False)

    return _scene(s, judged, frames, panels, "00011/00011/00022", captions, advice)


def _written_scores(counts: Array) -> list[list[str]]:
    """Write P, R, their mean and F₁ for each confusion matrix."""
    precision = metrics.precision(counts)
    recall = metrics.recall(counts)
    scores = np.column_stack([precision, recall, (precision + recall) / 2, metrics.f1(counts)])
    return [list(map(percent, row)) for row in scores.tolist()]


def _hidden(cell: str) -> str:
    return Spoiler(cell, safe="?")


def _over_thresholds(s: Settings, judged: Judged) -> Frames:
    thresholds = np.union1d(THRESHOLDS, [s.threshold])
    rest = int(thresholds.searchsorted(s.threshold))
    return of_fits(judged.fits_at(thresholds), "threshold", thresholds, judged.data, rest)


def _scene(
    s: Settings,
    judged: Judged,
    frames: Frames,
    panels: Sequence[Panel],
    layout: str,
    captions: Sequence[str],
    advice: Callable[[Fit[Any]], Notice | None] = lambda fit: None,
) -> Scene:
    """Make the scene. A warning about the model or the data comes before the view's `advice`."""
    counts = judged.confusions(frames.places)
    history = dict(zip(CELLS, counts.reshape(-1, 4).T, strict=True))
    history |= {name: metric(counts) for name, metric in METRICS.items()}
    warned = warning(s, judged)
    return scene_of(
        frames,
        panels,
        layout,
        captions=captions,
        with_scores=False,
        result=result_of(judged, s.threshold),
        history=history,
        notice=lambda fit: warned or advice(fit),
    )
