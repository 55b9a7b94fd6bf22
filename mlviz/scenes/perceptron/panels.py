"""The pictures of the perceptron's updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap
from mlviz.player.marks import Color, Each, Mark, Numbers, Points, Segments
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing import along, halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, count_axis, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron.training import Training
from mlviz.words import say, sentences
from mlviz.words.numbers import subscript


def data_panel(t: Training, plane: Plane, under: Sequence[Mark] = ()) -> Panel:
    """Each frame's boundary, the one before it, and the mistake that led from one to the other."""
    note = say("Not every update has a frame.") * (len(t.shown) <= t.run.steps)
    if along.wanted(t.s.axes, t.data):
        return _along_panel(t, note)
    now, before = t.weights(t.shown), t.weights(np.maximum(t.shown - 1, 0))
    answer = t.fit.learned.own[t.shown]
    marks: list[Mark] = [
        halfplanes.side(plane, -answer, "class0"),
        halfplanes.side(plane, answer, "class1"),
        *under,
        halfplanes.line(plane, before, color="muted", dash="dash", width=2, label=say("before")),
        halfplanes.line(plane, now, color="model", width=3.5, label=say("now"), pinnable=True),
    ]
    if t.s.algorithm == "pocket":
        marks.append(halfplanes.line(plane, answer, color="best", width=3.5, label=say("pocket")))
    places = plane.places[~t.data.held]
    over = _rings(*places[_ringed(t)].T)
    if isinstance(t.proof, Overlap):
        over.append(_boxes(*places[t.proof.rows].T))
    scores = Each(t.fit.learned.scores(t.data.X[plane.drawn], t.shown).astype(np.float32))
    return plane.panel(say("Data"), marks, over, note, hover=say("score wᵀx"), value=scores)


def _along_panel(t: Training, note: str) -> Panel:
    """Each row at its distance from the boundary, which is the pocket's if there is one."""
    learned, X = t.fit.learned, t.fit.train.X
    lengths = np.linalg.norm(t.run.weights[learned.answers[t.shown]], axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    label = say("score wᵀx, over the length of w")
    seen = along.Along(t.data, lambda rows: learned.scores(rows, t.shown) / lengths, label)
    across, up = seen.places(X[_ringed(t)])
    over = _rings(across.diagonal(), up)
    if isinstance(t.proof, Overlap):
        across, up = seen.places(X[t.proof.rows])
        over.append(_boxes(Each(across), up))
    if t.s.algorithm == "pocket":
        return seen.panel(say("Data"), (), over, note, color="best", label=say("pocket"))
    return seen.panel(say("Data"), (), over, note, color="model", label=say("now"))


def _ringed(t: Training) -> Array:
    """Return the example that each frame's update corrected, and at the start the first mistake."""
    if not t.run.steps:
        return t.run.rows
    return np.asarray(t.run.rows[np.maximum(t.shown - 1, 0)])


def _rings(x: Array, y: Array) -> list[Mark]:
    if not len(x):
        return []
    across, up = Each(x[:, None]), Each(y[:, None])
    ring = Points(across, up, color="alert", size=30, hover=None)
    return [replace(ring, opacity=0.25), replace(ring, hollow=True, label=say("mistake"))]


def _boxes(x: Numbers, y: Numbers) -> Points:
    return Points(x, y, shape="square", size=19, hollow=True, hover=None)


def arrows_panel(t: Training, aspect: float) -> Panel:
    """w and y·x head to tail, in two of their coordinates."""
    run, axes = t.run, [1, 2] if t.data.n >= 2 else [1, 0]
    now, before = run.weights[t.shown][:, axes], run.weights[np.maximum(t.shown - 1, 0)][:, axes]
    window = np.array([span([0], now[:, j], before[:, j], pad=0.08) for j in (0, 1)])
    half = max(np.ptp(window[0]) / aspect, np.ptp(window[1])) / 2 * np.array([[aspect], [1]])
    x, y = (
        Axis(f"w{subscript(j)}", (low, high))
        for j, (low, high) in zip(axes, window.mean(axis=1)[:, None] + half * [-1, 1], strict=True)
    )
    marks = [
        _arrow(0 * now, before, "muted", say("before")),
        _arrow(before, now, "alert", "y·x" if t.s.eta == 1 else "η·y·x"),
        _arrow(0 * now, now, "model", say("now")),
    ]
    note = sentences(
        say("In scaled units.") * t.s.scale,
        say("2 of its {n} numbers.", n=t.data.n + 1) * (t.data.n > 2),
    )
    return Panel(say("The vector w"), marks, x, y, equal=True, note=note)


def _arrow(tail: Array, head: Array, color: Color, label: str) -> Segments:
    x, y, x2, y2 = (Each(column[:, None]) for column in np.hstack([tail, head]).T)
    return Segments(x, y, x2, y2, arrow=True, width=3, color=color, label=label)


def mistakes_panel(t: Training) -> Panel:
    pocketed, held = t.s.algorithm == "pocket", t.data.held.any()
    curves = [Curve(t.run.mistakes, "PLA" if pocketed or held else "")]
    if pocketed:
        curves.append(Curve(t.run.mistakes[t.fit.learned.answers], say("pocket"), "best"))
    if held:
        curves.append(Curve(t.held_wrong, say("held out"), "heldout", t.shown))
    most, label = max(np.max(curve.values) for curve in curves), say("wrong")
    y = count_axis(label, most) if most < 7 else axis_for(label, [0, most])
    return curves_panel(say("Mistakes"), curves, t.shown, say("update"), y, note=t.bound_in_words)
