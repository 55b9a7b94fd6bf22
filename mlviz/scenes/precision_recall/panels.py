"""What a threshold does to the counts: histograms, the confusion matrix and the curves."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Boxes, Color, Each, Line, Mark, Points, Table, Text
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import CURVE_POINTS
from mlviz.scenes.precision_recall.scoring import MEASURES, Scored, log_odds
from mlviz.scenes.precision_recall.settings import CELLS
from mlviz.words import later, say
from mlviz.words.numbers import num, percent

REACH, BINS = 8.0, 32  # the histograms cover θᵀx from −REACH to REACH
UNIT = (-0.04, 1.04)
SHORT = [name.upper() for name in CELLS]
MEASURE_NAMES = (later("accuracy"), later("precision"), later("recall"), "F₁")


def histograms(scored: Scored, thresholds: Array, counts: Array) -> Panel:
    """Positives stand on the axis and negatives hang from it, so the threshold cuts four cells."""
    scores, y = np.clip(scored.scores, -REACH, REACH), scored.judged.y
    edges = np.linspace(-REACH, REACH, BINS + 1)
    bins = np.array([np.histogram(scores[y == k], edges)[0] for k in (0, 1)])
    tallest = bins.max(axis=1)
    heights = bins / np.maximum(tallest, 1)[:, None] * [[-1], [1]]
    cut = np.clip(log_odds(thresholds), -REACH - 0.1, REACH + 0.1)
    marks: list[Mark] = [
        Boxes(
            edges[:-1] + 0.03, 0, edges[1:] - 0.03, heights[k], color=CLASS_COLORS[k], value=bins[k]
        )
        for k in (0, 1)
    ]
    marks.append(
        Line(Each(np.c_[cut, cut]), [-1.6, 1.6], width=3, hover=say("threshold"), pinnable=True)
    )
    for cell, name in enumerate(SHORT):
        actual, predicted = divmod(cell, 2)
        words = Each([f"{name} {n:,}" for n in counts[:, actual, predicted].tolist()])
        color: Color = "ink" if actual == predicted else "alert"
        place = REACH * (2 * predicted - 1) * 0.98, 1.3 * (2 * actual - 1)
        marks.append(
            Text(*place, words, align="right" if predicted else "left", color=color, bold=True)
        )
    ticks = [(float(log_odds(h)), num(h)) for h in (0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999)]
    x = Axis(
        say("h(x), stretched near 0 and 1"),
        (-REACH - 0.3, REACH + 0.3),
        ticks=ticks,
    )
    peaks = [(-1.0, f"{tallest[0]:,}"), (0.0, "0"), (1.0, f"{tallest[1]:,}")]
    note = say("Positives up, negatives down, each to its own scale.")
    return Panel(
        say("Scores"), marks, x, Axis(say("number of rows"), (-1.6, 1.6), ticks=peaks), note=note
    )


def confusion_matrix(data: Dataset, counts: Array, ring: str) -> Panel:
    """Actual classes down and predicted across. The cell whose points are ringed has a frame."""
    actual, predicted = np.divmod(np.arange(4), 2)
    x, y, wrong = predicted + 0.5, 1.5 - actual, actual != predicted
    ringed = wrong if ring == "mistakes" else np.array([name == ring for name in CELLS])
    flat = counts.reshape(-1, 4)
    shade = 0.08 + 0.42 * flat / np.maximum(counts.sum(axis=2), 1)[:, actual]
    corners = np.array([x - 0.47, y - 0.46, x + 0.47, y + 0.46])
    numbers = Each([[f"{n:,}" for n in row] for row in flat.tolist()])
    marks = [
        Boxes(
            *corners,
            color=CLASS_COLORS,
            group=actual,
            opacity=Each(shade),
            hover=[*map(say, CELLS.values())],
        ),
        Boxes(*corners[:, ringed], hollow=True, color=ring_color(ring), hover=None),
        Text(x, y, numbers, size=1.5, bold=True, dy=0.4, hover=None),
        Text(x, y, SHORT, dy=-1, hover=None),
        Text([0.5, 1.5], 2, [say("says no"), say("says yes")], dy=0.6, hover=None),
        Text(0, [1.5, 0.5], data.classes, align="right", dx=-0.2, room=0.9, hover=None),
    ]

    def choose(x: float, y: float, handle: int) -> Changes:
        cell = list(CELLS)[2 * (y < 1) + (x > 1)]
        return {"ring": "mistakes" if cell == ring else cell}

    action = Action(say("Click a cell."), choose, drag=False)
    window = Axis("", (-0.95, 2.05)), Axis("", (-0.02, 2.35))
    return Panel(say("Confusion matrix"), marks, *window, axes=False, action=action)


def ring_color(ring: str) -> Color:
    return "best" if ring in ("tn", "tp") else "alert"


def measures_table(counts: Array) -> Panel:
    """Beside the classifier that never says yes."""
    never = np.column_stack([counts[0].sum(axis=1), [0, 0]])
    rows = []
    for name, measure in zip(MEASURE_NAMES, MEASURES.values(), strict=True):
        said, idle = say(name), percent(float(measure(never)))
        rows.append([[said, percent(value), idle] for value in measure(counts).tolist()])
    header = ["", say("model"), say("always no")]
    tables = [[header, *table] for table in zip(*rows, strict=True)]
    return Panel(say("Measures"), [Table(Each(tables), size=1.1)], axes=False)


def precision_recall_curve(sweep: Array, counts: Array) -> Panel:
    """Drawn in steps, whose area is the average precision."""
    kept = _corners(sweep)[1:]
    recall, precision = metrics.recall(kept), metrics.precision(kept)
    share = float(metrics.precision(sweep[-1]))
    x, y = np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2)
    marks = [
        Line([0, 1], [share] * 2, color="muted", dash="dash", width=2, label=say("guessing")),
        Line(x, y, color="heldout", width=3, pinnable=True),
        _here(metrics.recall(counts), metrics.precision(counts)),
    ]
    title = say("PR curve: average precision {area}", area=num(metrics.average_precision(sweep), 3))
    return Panel(
        title, marks, Axis(say("recall"), UNIT), Axis(say("precision"), UNIT), note=_thinned(sweep)
    )


def roc_curve(sweep: Array, counts: Array) -> Panel:
    kept = _corners(sweep)
    marks = [
        Line([0, 1], [0, 1], color="muted", dash="dash", width=2, label=say("guessing")),
        Line(
            metrics.false_positive_rate(kept),
            metrics.recall(kept),
            color="heldout",
            width=3,
            pinnable=True,
        ),
        _here(metrics.false_positive_rate(counts), metrics.recall(counts)),
    ]
    x, y = Axis(say("false positive rate"), UNIT), Axis(say("recall"), UNIT)
    return Panel(
        say("ROC curve: area {area}", area=num(metrics.roc_area(sweep), 3)),
        marks,
        x,
        y,
        note=_thinned(sweep),
    )


def _here(x: Array, y: Array) -> Points:
    return Points(Each(x), Each(y), size=16, hover=say("this threshold"), pinnable=True)


def _corners(sweep: Array) -> Array:
    """All of a short curve; of a long one, points evenly spaced in recall and in false alarms."""
    if len(sweep) <= CURVE_POINTS:
        return sweep
    along = metrics.recall(sweep) + metrics.false_positive_rate(sweep)
    return np.asarray(sweep[np.unique(np.searchsorted(along, np.linspace(0, 2, CURVE_POINTS)))])


def _thinned(sweep: Array) -> str:
    return say("Thinned for drawing.") * (len(sweep) > CURVE_POINTS)
