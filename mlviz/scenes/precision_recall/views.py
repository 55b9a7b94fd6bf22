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
from mlviz.words import say, sentences
from mlviz.words.numbers import num, percent

THRESHOLDS = np.array([0.001, 0.002, 0.005, *evenly(0, 1, 0.01), 0.995, 0.998, 0.999])


def threshold(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    cloud = Cloud(scored)
    cells = cloud.cells(thresholds)
    lit = np.isin(cells, (1, 2) if s.ring == "mistakes" else list(CELLS).index(s.ring))
    rings = cloud.rings(
        lit,
        panels.ring_color(s.ring),
        say(CELLS[s.ring]) if s.ring in CELLS else say("mistakes"),
    )
    pictures = [
        cloud.panel(thresholds, [rings]),
        panels.histograms(scored, thresholds, counts),
        panels.confusion_matrix(data, counts, s.ring),
        panels.measures_table(counts),
    ]
    captions = [_arithmetic(*row) for row in counts.reshape(-1, 4)[:, 1:].tolist()]
    return _scene(s, scored, thresholds, counts, pictures, "0001111/0002233", captions)


def _arithmetic(fp: int, fn: int, tp: int) -> str:
    if tp + fp:
        precision = say("Precision = {sum}.", sum=_share(tp, fp))
    else:
        precision = say("Nothing is predicted positive, so precision, 0/0, is undefined.")
    if tp + fn == 0:
        return sentences(precision, say("No row is positive, so recall is undefined."))
    return sentences(precision, say("Recall = {sum}.", sum=_share(tp, fn)))


def _share(right: int, wrong: int) -> str:
    total = right + wrong
    sign = "≈" if 1000 * right % total else "="
    return f"{right:,}/({right:,} + {wrong:,}) {sign} {percent(right / total)}"


def curves(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    sweep = metrics.curve(scored.judged.y, scored.scores)[1]
    pictures = [
        panels.precision_recall_curve(sweep, counts),
        panels.roc_curve(sweep, counts),
        panels.histograms(scored, thresholds, counts),
    ]
    captions = [
        say(
            "Positives found: {found:,} of {positives:,}. False alarms: {false:,}, or {rate} of "
            "the negatives. Precision: {precision}.",
            found=tp,
            positives=tp + fn,
            false=fp,
            rate=percent(rate),
            precision=percent(precision),
        )
        for (_, fp, fn, tp), rate, precision in zip(
            counts.reshape(-1, 4).tolist(),
            metrics.false_positive_rate(counts).tolist(),
            metrics.precision(counts).tolist(),
            strict=True,
        )
    ]
    return _scene(s, scored, thresholds, counts, pictures, "01/01/01/01/01/22/22/22", captions)


def f1(s: Settings, data: Dataset) -> Scene:
    scored, thresholds, counts = _sweep(s, data)
    precision, recall, score = metrics.precision(counts), metrics.recall(counts), metrics.f1(counts)
    mean, best = (precision + recall) / 2, int(np.nan_to_num(score).argmax())
    lines = [
        *_traced(thresholds, precision, say("precision"), "class3", width=2),
        *_traced(thresholds, recall, say("recall"), "class4", width=2),
        *_traced(thresholds, mean, say("plain mean"), "ink", dash="dash"),
        *_traced(thresholds, score, "F₁", "model", width=4),
    ]
    star = Points(
        thresholds[best], score[best], color="best", shape="star", size=17, label=say("best")
    )
    axes = Axis(say("threshold"), (-0.02, 1.02)), Axis("", panels.UNIT)
    rows = [[percent(v) for v in row] for row in np.c_[precision, recall, mean, score].tolist()]
    others = [
        [say("best F₁"), *rows[best]],
        [say("always yes"), *rows[0]],
        [say("always no"), *rows[-1]],
    ]
    header, now = ["", "P", "R", say("mean"), "F₁"], say("now")
    tables = [[header, [now, *row], *others] for row in rows]
    pictures = [
        Panel(scored.rows_in_words, [*lines, star], *axes),
        _equal_scores(precision, recall, mean, score),
        Panel("", [Table(Each(tables), lit=[(1, -1)])], axes=False),
    ]
    captions = [
        say(
            "P is {p} and R is {r}: their plain mean is {mean}, and F₁ is {f1}.",
            p=p,
            r=r,
            mean=m,
            f1=f,
        )
        for p, r, m, f in rows
    ]
    top = float(thresholds[best])
    text = say(
        "Of the thresholds tried, {threshold} has the best F₁ on these rows: {f1}.",
        threshold=num(top),
        f1=rows[best][3],
    )
    fixes = [Fix(say("Use {value}", value=num(top)), {"threshold": top})]
    fixes *= bool(score[best] > np.nan_to_num(score[thresholds == s.threshold][0]))
    notice = Notice(text, fixes, alert=False)
    return _scene(s, scored, thresholds, counts, pictures, "00011/00011/00022", captions, notice)


def _traced(thresholds: Array, values: Array, label: str, color: Color, **style: Any) -> list[Mark]:
    """A whole curve, and a dot on it at the frame's threshold."""
    return [
        Line(thresholds, values, color=color, label=label, pinnable=True, **style),
        Points(Each(thresholds), Each(values), color=color, size=14, hover=label, pinnable=True),
    ]


def _equal_scores(precision: Array, recall: Array, mean: Array, score: Array) -> Panel:
    """Every (R, P) that either average would rank level with the present one."""
    f = np.where(score > 0, score, np.nan)[:, None]
    # The curve is its own mirror image in P = R, and bends most near that line.
    beyond = f + (1 - f) * np.linspace(0, 1, 25) ** 2
    along = np.hstack([metrics.precision_for_f1(f, beyond[:, :0:-1]), beyond])
    level = np.c_[np.maximum(2 * mean - 1, 0), np.minimum(2 * mean, 1)]
    marks = [
        Line(recall, precision, color="faint", width=2, hover=say("other thresholds")),
        Line(Each(level), Each(level[:, ::-1]), dash="dash", label=say("same mean")),
        Line(Each(along), Each(along[:, ::-1]), color="model", label=say("same F₁")),
        Points(Each(recall), Each(precision), size=14, hover=say("this threshold"), pinnable=True),
    ]
    return Panel(
        say("Equal scores"),
        marks,
        Axis(say("recall"), panels.UNIT),
        Axis(say("precision"), panels.UNIT),
    )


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
        value_timeline(say("threshold"), thresholds, rest=s.threshold, setting="threshold"),
        captions,
        result=result_of(s, scored),
        history={
            "threshold": thresholds,
            **dict(zip(CELLS, counts.reshape(-1, 4).T, strict=True)),
            **{name: measure(counts) for name, measure in MEASURES.items()},
        },
        notice=warning(s, scored) or notice,
        fit=scored.at(s.threshold),
    )
