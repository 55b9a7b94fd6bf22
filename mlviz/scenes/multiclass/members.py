"""A small panel for each base classifier, or for softmax for each class's probability."""

from math import ceil
from typing import Any

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.multiclass import Classifiers
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Color, Each, Mark, Points
from mlviz.player.scene import Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass.probe import MOST_CLASSES_SHOWN, Probe
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.window import Window, weights_of
from mlviz.scenes.workings.multiclass import titles_of
from mlviz.words import say, sentences

MOST_POINTS = 900  # in all the small panels together


def turns_of(frames: Frames) -> Array:
    """Return the base classifier that is training at each frame, or −1 for softmax."""
    learned = frames.fit.learned
    if not isinstance(learned, Classifiers):
        return np.full(len(frames), -1)
    return np.asarray(np.maximum(learned.firsts.searchsorted(frames.records) - 1, 0))


def example_counts(fit: Fit[Any]) -> Array:
    """Count each classifier's positive and negative training examples: (classifiers, 2)."""
    sides = fit.learned.sides
    sizes = np.bincount(fit.train.y)[fit.learned.classes]
    return np.column_stack([(sides > 0) @ sizes, (sides < 0) @ sizes])


def members_note(s: Settings, frames: Frames, plane: Plane) -> str:
    """Say what the small panels leave out."""
    notes = []
    if len(frames.fit.learned.sides) > MOST_CLASSES_SHOWN:
        if s.strategy == "ovo":
            notes.append(say("Small panels: pairs with the probe's winner."))
        else:
            notes.append(say("Small panels: the six classes that lead at the probe."))
    if _stride(frames, plane) > 1:
        notes.append(say("Small panels draw a sample."))
    return sentences(*notes)


def member_panels(s: Settings, frames: Frames, window: Window, probe: Probe) -> list[Panel]:
    """Draw each classifier with the examples that it trains on, and frame the one in training."""
    plane = window.plane
    fit = frames.fit
    weights = window.weights(weights_of(frames))
    titles = titles_of(fit.learned, fit.train.classes)
    counts = example_counts(fit)
    turns = turns_of(frames)[:-1]  # at the last frame all have finished
    left, right = plane.x.range
    low, high = plane.y.range
    if s.strategy == "softmax":
        coarse = Plane(plane.data, resolution=36, equal=False)
        probabilities = softmax(with_bias(coarse.grid) @ weights.swapaxes(1, 2))

    panels = []
    for k in _worth_showing(s, fit.learned.sides, probe):
        side = fit.learned.sides[k]
        positive = CLASS_COLORS[fit.learned.classes[side.argmax()]]
        negative: Color = "muted"
        if s.strategy == "ovo":
            negative = CLASS_COLORS[fit.learned.classes[side.argmin()]]
        examples = _examples(frames, plane, side, positive, negative)
        marks: list[Mark]
        if s.strategy == "softmax":
            shading = coarse.field(
                probabilities[..., k], scale="heat", color=positive, opacity=0.45, hover="h"
            )
            marks = [shading, examples]
            title = say("Probability of {name}", name=titles[k])
            note = ""
        else:
            marks = [halfplanes.side(plane, weights[:, k], positive)]
            if s.strategy == "ovo":
                marks.append(halfplanes.side(plane, -weights[:, k], negative))
            marks += [examples, halfplanes.line(plane, weights[:, k], pinnable=True)]
            title = titles[k]
            note = say("{ours:,} vs {theirs:,} examples", ours=counts[k, 0], theirs=counts[k, 1])
        border = ["model" if turn == k else "faint" for turn in turns] + ["faint"]
        marks.append(Points(*probe.place, shape="cross", size=11, hover=say("probe")))
        marks.append(Boxes(left, low, right, high, hollow=True, color=Each(border), hover=None))
        panels.append(Panel(title, marks, plane.x, plane.y, axes=False, note=note))
    return panels


def _worth_showing(s: Settings, sides: Array, probe: Probe) -> list[int]:
    """Choose every classifier or, if they are too many, those that matter most at the probe."""
    if len(sides) <= MOST_CLASSES_SHOWN:
        return list(range(len(sides)))
    if s.strategy != "ovo":
        return probe.leaders
    has_winner = sides[:, probe.winners[-1]] != 0
    both_lead = np.count_nonzero(sides[:, probe.leaders], axis=1) == 2
    return np.flatnonzero(has_winner & both_lead).tolist()


def _stride(frames: Frames, plane: Plane) -> int:
    """Return k, such that every k-th example is few enough for the small panels."""
    counts = example_counts(frames.fit)
    largest_share = counts.sum(axis=1).max() / plane.data.m
    panels = min(len(counts), MOST_CLASSES_SHOWN)
    return ceil(float(largest_share) * len(plane.drawn) * panels / MOST_POINTS)


def _examples(
    frames: Frames, plane: Plane, side: Array, positive: Color, negative: Color
) -> Points:
    """Draw the training examples that one classifier sees, in its two colours."""
    data = plane.data
    classes = frames.fit.learned.classes
    is_seen = ~data.held[plane.drawn] & np.isin(data.y[plane.drawn], classes[side != 0])
    seen = plane.drawn[is_seen]
    by_class = seen[np.argsort(data.y[seen], kind="stable")]
    drawn = by_class[:: _stride(frames, plane)]
    colors = [negative] * len(data.classes)
    colors[classes[side.argmax()]] = positive
    x, y = plane.places[drawn].T
    size = 6.5 if len(drawn) > 20 else 9.5
    return Points(x, y, color=tuple(colors), shape=CLASS_SHAPES, group=data.y[drawn], size=size)
