"""What neighbours, trees and stumps share in their pictures: votes, thresholds and their sides."""

import math
from collections.abc import Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Mark, Segments
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say
from mlviz.words.numbers import num

LARGEST_LOG_ODDS = 4  # those of a unanimous vote are infinite


def tally(counts: Array, classes: Sequence[str]) -> str:
    """Write the count or share of each class that has one, the largest first."""
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    digits = 7 if counts.dtype.kind == "i" else 3
    return ", ".join(
        say("{count} for {name}", count=num(counts[k], digits), name=classes[k]) for k in order
    )


def verdict(counts: Array, classes: Sequence[str]) -> str:
    """Say which class wins a vote."""
    name = classes[int(counts.argmax())]
    if np.sum(counts == counts.max()) > 1:
        return say("A tie goes to the first class, so it predicts {name}.", name=name)
    return say("So the prediction is {name}.", name=name)


def written_threshold(threshold: float, spread: float) -> str:
    """Write a threshold to three digits, or more if it is large beside its column's range."""
    if not spread or not threshold:
        return num(threshold)
    return num(threshold, 3 + max(0, math.ceil(math.log10(abs(threshold) / spread))))


def vote_picture(frames: Frames, axes: str = "along", aspect: float = 1.25) -> DataPicture:
    """Make the data picture of a model that predicts by shares of a vote."""
    plane = Plane(frames.data, resolution=64, aspect=aspect)
    name = say("log odds of the vote")
    return DataPicture(frames, axes, plane=plane, score_name=name, reach=LARGEST_LOG_ODDS)


def cut_marks(window: Array, axes: Array, thresholds: Array, classes: Array) -> list[Mark]:
    """Draw one cut a frame, across axis 0 or 1, and tint its sides by `classes`: (frames, 2).

    `window` is the range of each axis. A frame whose threshold is NaN has no cut.
    """
    frames = np.arange(len(axes))
    cuts = thresholds.clip(window[axes, 0], window[axes, 1])
    lower = np.tile(window[:, 0], (len(axes), 2, 1))  # (frames, sides, axes)
    upper = np.tile(window[:, 1], (len(axes), 2, 1))
    upper[frames, 0, axes] = cuts
    lower[frames, 1, axes] = cuts
    corners = map(Each, (lower[..., 0], lower[..., 1], upper[..., 0], upper[..., 1]))
    ends = map(Each, (lower[:, 1:, 0], lower[:, 1:, 1], upper[:, :1, 0], upper[:, :1, 1]))
    shown = Each(~np.isnan(thresholds))
    tints = Boxes(
        *corners, color=CLASS_COLORS, group=Each(classes), opacity=0.18, hover=None, shown=shown
    )
    return [tints, Segments(*ends, color="model", width=4, hover=None, shown=shown)]
