"""The pictures of a run: the boundary on the data, the vector w, and the count of mistakes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap
from mlviz.models.frames import Frames
from mlviz.models.perceptron import Weights
from mlviz.player.marks import Color, Each, Mark, Numbers, Points, Segments
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, count_axis, span
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.perceptron.run import bound_sentence
from mlviz.scenes.perceptron.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import subscript

ARROWS_ASPECT = 1.7


def picture_of(s: Settings, frames: Frames, aspect: float) -> DataPicture:
    """Set up the standard picture of the data."""
    return DataPicture(frames, s.axes, aspect=aspect, score_name=say("score wᵀx"))


def update_panel(s: Settings, picture: DataPicture, under: Sequence[Mark] = ()) -> Panel:
    """Draw each frame's boundary, the one before it, and the mistake that led from one to it."""
    frames = picture.frames
    learned: Weights = frames.fit.learned
    over = _corrected_rings(picture)
    if isinstance(learned.proof, Overlap):
        boxed = Points(*_places_of(picture, learned.proof.rows), shape="square", size=19)
        over.append(replace(boxed, hollow=True, hover=None, spoiler=True))
    note = ""
    if len(frames.whole) <= learned.run.steps:
        note = Spoiler(say("Not every update has a frame."))
    return picture.panel(
        say("Data"),
        under,
        over,
        note,
        model=None if picture.projection else _boundaries(s, picture),
        hover=picture.score_name,
        value=Each(picture.drawn_scores.astype(np.float32)),
    )


def _boundaries(s: Settings, picture: DataPicture) -> list[Mark]:
    """Tint the sides of the w that predicts, and draw PLA's line before and after the update."""
    plane = picture.plane
    records = picture.frames.records
    learned: Weights = picture.frames.fit.learned
    answer = learned.parameters(records)
    now = learned.of_pla[records]
    before = learned.of_pla[_previous(records)]
    marks: list[Mark] = [
        *halfplanes.sides(plane, answer),
        halfplanes.line(plane, before, color="muted", dash="dash", width=2, label=say("before")),
        halfplanes.line(plane, now, color="model", width=3.5, label=say("now"), pinnable=True),
    ]
    if s.algorithm == "pocket":
        marks.append(halfplanes.line(plane, answer, color="best", width=3.5, label=say("pocket")))
    return marks


def _previous(records: Array) -> Array:
    return np.asarray(np.maximum(records - 1, 0))


def _places_of(picture: DataPicture, examples: Array) -> tuple[Numbers, Array]:
    """Return where these training examples are drawn."""
    if picture.projection:
        return picture.projection.places(picture.frames.fit.train.X[examples])
    x, y = picture.plane.places[~picture.data.held][examples].T
    return x, y


def _corrected_rings(picture: DataPicture) -> list[Mark]:
    """Ring the example that each frame's update corrected, and at the start the first mistake."""
    frames = picture.frames
    corrected = frames.fit.learned.run.rows
    if not len(corrected):
        return []
    x, y = _places_of(picture, corrected[_previous(frames.records)])
    if isinstance(x, Each):  # every frame places every example, and needs only its own
        x = np.diagonal(x.frames)
    ring = Points(Each(np.c_[x]), Each(np.c_[y]), color="alert", size=30, hover=None)
    return [replace(ring, opacity=0.25), replace(ring, hollow=True, label=say("mistake"))]


def arrows_panel(s: Settings, frames: Frames) -> Panel:
    """Draw w and y·x head to tail, in two of their coordinates."""
    n = frames.data.n
    coordinates = [1, 2] if n >= 2 else [1, 0]
    path = frames.fit.learned.run.weights[:, coordinates]
    now = path[frames.records]
    before = path[_previous(frames.records)]
    origin = np.zeros_like(now)
    marks = [
        _arrow(origin, before, "muted", say("before")),
        _arrow(before, now, "alert", "y·x" if s.eta == 1 else "η·y·x"),
        _arrow(origin, now, "model", say("now")),
    ]
    ranges = np.array([span([0], column, pad=0.08) for column in path.T])
    height = max(np.ptp(ranges[0]) / ARROWS_ASPECT, np.ptp(ranges[1]))
    x = _axis_around(coordinates[0], ranges[0].mean(), height * ARROWS_ASPECT)
    y = _axis_around(coordinates[1], ranges[1].mean(), height)
    notes = []
    if s.scale:
        notes.append(say("On standardised features."))
    if n > 2:
        notes.append(say("2 of its {n} weights.", n=n + 1))
    return Panel(say("Weight vector w"), marks, x, y, equal=True, note=sentences(*notes))


def _axis_around(j: int, middle: float, length: float) -> Axis:
    return Axis(f"w{subscript(j)}", (middle - length / 2, middle + length / 2))


def _arrow(tails: Array, heads: Array, color: Color, label: str) -> Segments:
    return Segments(
        Each(tails[:, :1]),
        Each(tails[:, 1:]),
        Each(heads[:, :1]),
        Each(heads[:, 1:]),
        arrow=True,
        width=3,
        color=color,
        label=label,
    )


def mistakes_panel(s: Settings, frames: Frames) -> Panel:
    """Draw the number of mistakes after each update."""
    learned: Weights = frames.fit.learned
    steps = frames.fit.steps
    curves = [Curve(learned.run.mistakes, x=steps)]
    if s.algorithm == "pocket":
        curves.append(Curve(learned.mistakes, say("pocket"), "best", steps))
    if frames.has_validation:
        wrong = np.round(frames.whole.validation("error") * frames.data.held.sum())
        curves.append(Curve(wrong, say("validation"), "heldout"))
    if len(curves) > 1:
        curves[0] = replace(curves[0], label="PLA")
    most = max(np.max(curve.values) for curve in curves)
    label = say("mistakes")
    y = count_axis(label, most) if most < 7 else axis_for(label, [0, most])
    note = bound_sentence(learned)
    return timeline_panel(frames, say("Mistakes"), curves, y, x=say("update"), note=note)
