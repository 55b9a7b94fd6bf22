"""The pictures of the perceptron's updates."""

from collections.abc import Sequence

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap
from mlviz.player.marks import Color, Each, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, count_axis, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron.training import Training
from mlviz.words.numbers import subscript


def data_panel(t: Training, plane: Plane, under: Sequence[Mark] = ()) -> Panel:
    """Each frame's boundary, the one before it, and the mistake that led from one to the other."""
    now, before = t.weights(t.shown), t.weights(np.maximum(t.shown - 1, 0))
    places = plane.places[~t.data.held]
    lit = np.vstack([[np.nan, np.nan], places[t.model.run.rows[t.shown[1:] - 1]]])
    marks: list[Mark] = [
        halfplanes.side(plane, -now, "class0"),
        halfplanes.side(plane, now, "class1"),
        *under,
        halfplanes.line(plane, before, color="muted", dash="dash", width=2, label="before"),
        halfplanes.line(plane, now, color="model", width=3.5, label="now", pinnable=True),
    ]
    if t.s.algorithm == "pocket":
        kept = t.weights(t.model.answers[t.shown])
        marks.append(halfplanes.line(plane, kept, color="best", width=3.5, label="pocket"))
    x, y = Each(lit[:, :1]), Each(lit[:, 1:])
    over = [
        Points(x, y, color="alert", size=30, opacity=0.25, hover=None),
        Points(x, y, color="alert", size=30, hollow=True, hover=None, label="mistake"),
    ]
    if isinstance(t.proof, Overlap):
        boxed = places[t.proof.rows]
        over.append(Points(*boxed.T, shape="square", size=19, hollow=True, hover=None))
    every = "Not every update has a frame." * (len(t.shown) <= t.model.run.steps)
    return plane.panel("Data", marks, over, every)


def arrows_panel(t: Training, aspect: float) -> Panel:
    """w and y·x head to tail, in two of their coordinates."""
    run, axes = t.model.run, [1, 2] if t.data.n >= 2 else [1, 0]
    now, before = run.weights[t.shown][:, axes], run.weights[np.maximum(t.shown - 1, 0)][:, axes]
    window = np.array([span([0], now[:, j], before[:, j], pad=0.08) for j in (0, 1)])
    half = max(np.ptp(window[0]) / aspect, np.ptp(window[1])) / 2 * np.array([[aspect], [1]])
    x, y = (
        Axis(f"w{subscript(j)}", (low, high))
        for j, (low, high) in zip(axes, window.mean(axis=1)[:, None] + half * [-1, 1], strict=True)
    )
    marks = [
        _arrow(0 * now, before, "muted", "before"),
        _arrow(before, now, "alert", "+ y·x"),
        _arrow(0 * now, now, "model", "= now"),
    ]
    note = "In scaled units." * t.s.scale + f" 2 of its {t.data.n + 1} numbers." * (t.data.n > 2)
    return Panel("The vector w", marks, x, y, equal=True, note=note.strip())


def _arrow(tail: Array, head: Array, color: Color, label: str) -> Segments:
    x, y, x2, y2 = (Each(column[:, None]) for column in np.hstack([tail, head]).T)
    return Segments(x, y, x2, y2, arrow=True, width=3, color=color, label=label)


def mistakes_panel(t: Training) -> Panel:
    model, heldout = t.model, t.data.heldout
    pocketed = t.s.algorithm == "pocket"
    curves = [Curve(model.run.mistakes, "PLA" * (pocketed or heldout.m > 0))]
    if pocketed:
        curves.append(Curve(model.run.mistakes[model.answers], "pocket", "best"))
    if heldout.m:
        X = with_bias(model.scaler(heldout.X))
        wrong = [
            ((X @ w > 0) != heldout.y).sum() for w in model.run.weights[model.answers[t.shown]]
        ]
        curves.append(Curve(wrong, "held out", "heldout", t.shown))
    most = max(np.max(curve.values) for curve in curves)
    y = count_axis("wrong", most) if most < 7 else axis_for("wrong", [0, most])
    return curves_panel("Mistakes", curves, t.shown, "update", y, note=t.bound_in_words)
