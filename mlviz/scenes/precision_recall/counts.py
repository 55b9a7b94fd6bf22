"""What a threshold does to the counts: the histograms, the confusion matrix and the metrics."""

from dataclasses import replace

import numpy as np

from mlviz.learn.metrics import log_odds
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Line, Mark, Table, Text
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.confusion import confusion_panel
from mlviz.scenes.precision_recall.judging import METRICS, Judged
from mlviz.scenes.precision_recall.points import cells_of, ring_color
from mlviz.scenes.precision_recall.settings import CELLS
from mlviz.words import later, say
from mlviz.words.numbers import num, percent

REACH = 8.0  # the histograms cover θᵀx from −REACH to REACH
BINS = 32
TICKS = (0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999)
SHORT_NAMES = [name.upper() for name in CELLS]
METRIC_NAMES = (later("accuracy"), later("precision"), later("recall"), "F₁")


def histograms_panel(judged: Judged, thresholds: Array) -> Panel:
    """Stand the positives on the axis and hang the negatives, so a threshold cuts four cells."""
    scores = np.clip(judged.scores, -REACH, REACH)
    edges = np.linspace(-REACH, REACH, BINS + 1)
    marks: list[Mark] = []
    y_ticks = [(0.0, "0")]
    for k, direction in enumerate([-1.0, 1.0]):
        bins, _ = np.histogram(scores[judged.examples.y == k], edges)
        heights = direction * bins / max(bins.max(), 1)
        bars = Boxes(edges[:-1] + 0.03, 0, edges[1:] - 0.03, heights)
        marks.append(replace(bars, color=CLASS_COLORS[k], value=bins))
        y_ticks.append((direction, f"{bins.max():,}"))

    cuts = np.clip(log_odds(thresholds), -REACH - 0.1, REACH + 0.1)
    upright = Each(np.column_stack([cuts, cuts]))
    marks.append(Line(upright, [-1.6, 1.6], width=3, hover=say("threshold"), pinnable=True))
    marks += _corner_counts(judged.confusions(thresholds))
    x_ticks = [(float(log_odds(h)), num(h)) for h in TICKS]
    return Panel(
        say("Predicted probabilities"),
        marks,
        Axis(say("h(x), stretched near 0 and 1"), (-REACH - 0.3, REACH + 0.3), ticks=x_ticks),
        Axis(say("examples"), (-1.6, 1.6), ticks=sorted(y_ticks)),
        note=say("Positives up, negatives down, each to its own scale."),
    )


def _corner_counts(counts: Array) -> list[Mark]:
    """Write each cell's count in the corner of the histograms that holds its examples."""
    texts: list[Mark] = []
    for cell, name in enumerate(SHORT_NAMES):
        actual, predicted = divmod(cell, 2)
        text = Text(
            0.98 * REACH if predicted else -0.98 * REACH,
            1.3 if actual else -1.3,
            Each([f"{name} {n:,}" for n in counts[:, actual, predicted].tolist()]),
            align="right" if predicted else "left",
            color="ink" if actual == predicted else "alert",
            bold=True,
        )
        texts.append(text)
    return texts


def clickable_confusion_panel(frames: Frames, ring: str) -> Panel:
    """Draw the confusion matrix. A click on a cell rings its examples, and frames the cell."""
    actual, predicted = np.divmod(cells_of(ring), 2)
    outlines = Boxes(predicted - 0.47, -actual - 0.47, predicted + 0.47, -actual + 0.47)

    def choose(x: float, y: float, handle: int) -> Changes:
        row = 1 if y < -0.5 else 0
        column = 1 if x > 0.5 else 0
        cell = list(CELLS)[2 * row + column]
        return {"ring": "mistakes" if cell == ring else cell}

    panel = confusion_panel(frames, cell_names=SHORT_NAMES)
    return replace(
        panel,
        marks=[*panel.marks, replace(outlines, hollow=True, color=ring_color(ring), hover=None)],
        note="",
        action=Action(say("Click a cell."), choose, drag=False),
    )


def metrics_panel(counts: Array) -> Panel:
    """Tabulate each frame's metrics, beside those of a baseline that always predicts negative."""
    negatives, positives = counts[0].sum(axis=1)
    baseline = np.array([[negatives, 0], [positives, 0]])
    rows_by_metric = []
    for name, metric in zip(METRIC_NAMES, METRICS.values(), strict=True):
        of_baseline = percent(float(metric(baseline)))
        values = metric(counts).tolist()
        rows_by_metric.append([[say(name), percent(value), of_baseline] for value in values])
    header = ["", say("model"), say("always no")]
    tables = [[header, *rows] for rows in zip(*rows_by_metric, strict=True)]
    return Panel(say("Metrics"), [Table(Each(tables), size=1.1)], axes=False)
