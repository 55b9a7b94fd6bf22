"""Curves over all thresholds: precision against recall, ROC, and the F₁ score."""

from dataclasses import replace

import numpy as np

from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import CURVE_POINTS, Curve, curves_panel
from mlviz.words import Spoiler, say
from mlviz.words.numbers import num

UNIT = (-0.04, 1.04)


def precision_recall_panel(curve: Array, counts: Array) -> Panel:
    """Draw the PR curve in steps, whose area is the average precision.

    `curve` has a confusion matrix for every threshold, and `counts` one for each frame.
    """
    corners = _thinned(curve)[1:]  # at the first, nothing is predicted and precision is undefined
    x = np.append(0, metrics.recall(corners).repeat(2)[:-1])
    y = metrics.precision(corners).repeat(2)
    share_positive = float(metrics.precision(curve[-1]))
    marks = [
        _guessing([share_positive, share_positive]),
        Line(x, y, color="heldout", width=3, pinnable=True, spoiler=True),
        _this_threshold(metrics.recall(counts), metrics.precision(counts)),
    ]
    area = num(metrics.average_precision(curve), 3)
    title = Spoiler(say("PR curve: average precision {area}", area=area), say("PR curve"))
    axes = Axis(say("recall"), UNIT), Axis(say("precision"), UNIT)
    return Panel(title, marks, *axes, note=_thinning_note(curve))


def roc_panel(curve: Array, counts: Array) -> Panel:
    """Draw the ROC curve: the true positive rate, which is recall, against the false one."""
    corners = _thinned(curve)
    x = metrics.false_positive_rate(corners)
    marks = [
        _guessing([0, 1]),
        Line(x, metrics.recall(corners), color="heldout", width=3, pinnable=True, spoiler=True),
        _this_threshold(metrics.false_positive_rate(counts), metrics.recall(counts)),
    ]
    area = num(metrics.roc_area(curve), 3)
    title = Spoiler(say("ROC curve: area {area}", area=area), say("ROC curve"))
    axes = Axis(say("false positive rate"), UNIT), Axis(say("recall"), UNIT)
    return Panel(title, marks, *axes, note=_thinning_note(curve))


def scores_panel(title: str, thresholds: Array, counts: Array, shown: Array) -> Panel:
    """Draw precision, recall and both their means against the threshold, and star the best F₁."""
    precision = metrics.precision(counts)
    recall = metrics.recall(counts)
    f1 = metrics.f1(counts)
    curves = [
        Curve(precision, say("precision"), "class3", thresholds),
        Curve(recall, say("recall"), "class4", thresholds),
        Curve((precision + recall) / 2, say("mean"), "ink", thresholds),
        Curve(f1, "F₁", "model", thresholds),
    ]
    x = Axis(say("threshold"), (-0.02, 1.02))
    panel = curves_panel(title, curves, shown, x, Axis("", UNIT), whole=True)
    best = metrics.best_f1(counts)
    star = Points(thresholds[best], f1[best], color="best", shape="star", size=17, spoiler=True)
    return replace(panel, marks=[*panel.marks, replace(star, label=say("best"))])


def equal_scores_panel(all_counts: Array, counts: Array) -> Panel:
    """Draw every (R, P) that has the same mean as the frame's, and every one with the same F₁."""
    precision = metrics.precision(counts)
    recall = metrics.recall(counts)
    total = precision + recall
    same_mean = np.column_stack([np.maximum(total - 1, 0), np.minimum(total, 1)])

    # Both lines are their own mirror images in P = R, where the one for F₁ bends most.
    f1 = metrics.f1(counts)[:, None]
    f1 = np.where(f1 > 0, f1, np.nan)
    above_f1 = f1 + (1 - f1) * np.linspace(0, 1, 25) ** 2
    below_f1 = metrics.precision_for_f1(f1, above_f1[:, :0:-1])
    same_f1 = np.hstack([below_f1, above_f1])

    others = Line(metrics.recall(all_counts), metrics.precision(all_counts), spoiler=True)
    marks: list[Mark] = [
        replace(others, color="faint", width=2, hover=say("other thresholds")),
        Line(Each(same_mean), Each(same_mean[:, ::-1]), dash="dash", label=say("same mean")),
        Line(Each(same_f1), Each(same_f1[:, ::-1]), color="model", label=say("same F₁")),
        _this_threshold(recall, precision),
    ]
    axes = Axis(say("recall"), UNIT), Axis(say("precision"), UNIT)
    return Panel(say("Equal scores"), marks, *axes)


def _guessing(heights: list[float]) -> Line:
    return Line([0, 1], heights, color="muted", dash="dash", width=2, label=say("random guessing"))


def _this_threshold(x: Array, y: Array) -> Points:
    return Points(Each(x), Each(y), size=16, hover=say("this threshold"), pinnable=True)


def _thinned(curve: Array) -> Array:
    """Return all of a short curve. Of a long one, take points at even steps along the ROC curve."""
    if len(curve) <= CURVE_POINTS:
        return curve
    distance = metrics.recall(curve) + metrics.false_positive_rate(curve)
    kept = np.searchsorted(distance, np.linspace(0, 2, CURVE_POINTS))
    return np.asarray(curve[np.unique(kept)])


def _thinning_note(curve: Array) -> str:
    return say("Thinned for drawing.") if len(curve) > CURVE_POINTS else ""
