"""The three views whose timeline is the threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points, Table
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import value_timeline
from mlviz.scenes.precision_recall import panels
from mlviz.scenes.precision_recall.points import Cloud
from mlviz.scenes.precision_recall.scoring import MEASURES, Scored, result_of, warning
from mlviz.scenes.precision_recall.settings import CELLS, Settings
from mlviz.settings.controls import evenly
from mlviz.words.numbers import count, num, percent

THRESHOLDS = np.array([0.001, 0.002, 0.005, *evenly(0, 1, 0.01), 0.995, 0.998, 0.999])


def threshold(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    cloud = Cloud(scored)
    cells = cloud.cells(thresholds)
    lit = np.isin(cells, (1, 2) if s.ring == "mistakes" else list(CELLS).index(s.ring))
    rings = cloud.rings(lit, panels.ring_color(s.ring), CELLS.get(s.ring, s.ring).lower())
    pictures = [
        cloud.panel(thresholds, [rings]),
        panels.histograms(scored, thresholds, counts),
        panels.confusion_matrix(data, counts, s.ring),
        panels.measures_table(counts),
    ]
    captions = [_arithmetic(*row) for row in counts.reshape(-1, 4)[:, 1:].tolist()]
    return _scene(s, scored, thresholds, counts, pictures, "0001111/0002233", captions)


def _arithmetic(fp: int, fn: int, tp: int) -> str:
    recall = f"Recall = {tp:,}/({tp:,} + {fn:,}) = {percent(tp / (tp + fn))}."
    if tp + fp == 0:
        return f"Nothing is predicted positive, so precision, 0/0, is undefined. {recall}"
    return f"Precision = {tp:,}/({tp:,} + {fp:,}) = {percent(tp / (tp + fp))}. {recall}"


def curves(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    sweep = metrics.curve(scored.judged.y, scored.scores)[1]
    pictures = [
        panels.precision_recall_curve(sweep, counts),
        panels.roc_curve(sweep, counts),
        panels.histograms(scored, thresholds, counts),
    ]
    captions = [
        f"{tp:,} of {count(tp + fn, 'positive')} found, with {count(fp, 'false alarm')}: "
        f"{percent(fp / (fp + tn))} of the negatives. Precision is {percent(precision)}."
        for (tn, fp, fn, tp), precision in zip(
            counts.reshape(-1, 4).tolist(), metrics.precision(counts).tolist(), strict=True
        )
    ]
    return _scene(s, scored, thresholds, counts, pictures, "01/01/22", captions)


def f1(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    precision, recall, score = metrics.precision(counts), metrics.recall(counts), metrics.f1(counts)
    mean, best = (precision + recall) / 2, int(score.argmax())
    lines = [
        *_traced(thresholds, precision, "precision", "class3", dash="dot"),
        *_traced(thresholds, recall, "recall", "class4", dash="dot"),
        *_traced(thresholds, mean, "plain mean", "ink", dash="dash"),
        *_traced(thresholds, score, "F₁", "model", width=4),
    ]
    star = Points(thresholds[best], score[best], color="best", shape="star", size=17, label="best")
    axes = Axis("threshold", (-0.02, 1.02)), Axis("", panels.UNIT)
    rows = [[percent(v) for v in row] for row in np.c_[precision, recall, mean, score].tolist()]
    others = [["best F₁", *rows[best]], ["always yes", *rows[0]], ["always no", *rows[-1]]]
    tables = [[["", "P", "R", "mean", "F₁"], ["now", *row], *others] for row in rows]
    pictures = [
        Panel(scored.rows_in_words, [*lines, star], *axes),
        _equal_scores(precision, recall, mean, score),
        Panel("", [Table(Each(tables), lit=[(1, -1)])], axes=False),
    ]
    captions = [
        f"P is {p} and R is {r}: their plain mean is {m}, and F₁ is {f}." for p, r, m, f in rows
    ]
    top = float(thresholds[best])
    text = f"Of the thresholds tried, {num(top)} has the best F₁ on these rows: {rows[best][3]}."
    fixes = [Fix(f"Use {num(top)}", {"threshold": top})] * (top != s.threshold)
    notice = Notice(text, fixes, alert=False)
    return _scene(s, scored, thresholds, counts, pictures, "00011/00011/00022", captions, notice)


def _traced(thresholds: Array, values: Array, label: str, color: Color, **style: Any) -> list[Mark]:
    """A whole curve, and a dot on it at the frame's threshold."""
    return [
        Line(thresholds, values, color=color, label=label, pinnable=True, **style),
        Points(Each(thresholds), Each(values), color=color, size=14, hover=label),
    ]


def _equal_scores(precision: Array, recall: Array, mean: Array, score: Array) -> Panel:
    """Every (R, P) that either average would rank level with the present one."""
    f = np.where(score > 0, score, np.nan)[:, None]
    along = f / (2 - f) * ((2 - f) / f) ** np.linspace(0, 1, 33)
    level = np.c_[np.maximum(2 * mean - 1, 0), np.minimum(2 * mean, 1)]
    marks = [
        Line(recall, precision, color="faint", width=2, hover="other thresholds"),
        Line(Each(level), Each(level[:, ::-1]), dash="dash", label="same mean"),
        Line(Each(along), Each(along[:, ::-1]), color="model", label="same F₁"),
        Points(Each(recall), Each(precision), size=14, hover="this threshold"),
    ]
    return Panel("Ties", marks, Axis("recall", panels.UNIT), Axis("precision", panels.UNIT))


def _sweep(s: Settings, data: Dataset) -> tuple[Scored, Array, Array]:
    scored, thresholds = Scored.of(s, data), np.union1d(THRESHOLDS, [s.threshold])
    return scored, thresholds, scored.counts(thresholds)


def _scene(
    s: Settings,
    scored: Scored,
    thresholds: Array,
    counts: Array,
    pictures: Sequence[Panel],
    layout: str,
    captions: Sequence[str],
    notice: Notice | None = None,
) -> Scene:
    return Scene(
        pictures,
        layout,
        value_timeline("threshold", thresholds, rest=s.threshold),
        captions,
        result=result_of(s, scored),
        history={
            "threshold": thresholds,
            **dict(zip(CELLS, counts.reshape(-1, 4).T, strict=True)),
            **{name: measure(counts) for name, measure in MEASURES.items()},
        },
        notice=warning(s, scored) or notice,
    )
