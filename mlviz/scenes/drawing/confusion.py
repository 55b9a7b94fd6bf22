"""The standard confusion matrix."""

from collections.abc import Sequence

import numpy as np

from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Boxes, Each, Mark, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.plane import shortened
from mlviz.words import say

MOST_WRITTEN = 12  # with more classes, a count is read by hovering


def confusion_counts(frames: Frames) -> Array:
    """Count actual against predicted classes, on the validation set if there is one.

    The result is (frames, actual, predicted).
    """
    examples = frames.data.heldout if frames.has_validation else frames.fit.train
    K = len(frames.data.classes)
    return np.array([metrics.confusion(examples.y, row, K) for row in frames.predict(examples.X)])


def which_set(frames: Frames) -> str:
    """Say which examples are counted."""
    if frames.has_validation:
        return say("On the validation set.")
    return say("On the training set.")


def confusion_panel(frames: Frames, title: str = "", cell_names: Sequence[str] = ()) -> Panel:
    """Draw the confusion matrix, with a row for each actual class. Cells may have names, as TP."""
    counts = confusion_counts(frames)
    classes = frames.data.classes
    K = len(classes)
    actual, predicted = np.indices((K, K)).reshape(2, -1)
    shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    opacities = np.where(counts > 0, 0.12 + 0.45 * shares, 0.02).reshape(len(frames), -1)
    cells = counts.reshape(len(frames), -1)
    marks: list[Mark] = [
        Boxes(
            predicted - 0.47,
            -actual - 0.47,
            predicted + 0.47,
            -actual + 0.47,
            color=("best", "alert"),
            group=(actual != predicted).astype(int),
            opacity=Each(opacities.round(2)),
            hover=say("examples"),
            value=Each(cells),
        )
    ]
    if K <= MOST_WRITTEN:
        hide_zeros = K > 4
        texts = [["" if hide_zeros and not n else f"{n:,}" for n in row] for row in cells.tolist()]
        if cell_names:
            texts = [list(map("{} {}".format, cell_names, row)) for row in texts]
        marks.append(Text(predicted, -actual, Each(texts), bold=K <= 4, hover=None))
    across = [(float(k), shortened(name, max(2, 24 // K))) for k, name in enumerate(classes)]
    down = [(float(-k), shortened(name, 10)) for k, name in enumerate(classes)]
    return Panel(
        title or say("Confusion matrix"),
        marks,
        Axis(say("predicted class"), (-0.5, K - 0.5), ticks=across),
        Axis(say("actual class"), (0.5 - K, 0.5), ticks=down),
        note=which_set(frames),
    )
