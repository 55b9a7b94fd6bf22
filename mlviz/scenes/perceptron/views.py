"""The updates one by one, and the proof that they end."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.separation import Separator
from mlviz.player.marks import Line, Mark, Points
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron import panels
from mlviz.scenes.perceptron.settings import Settings
from mlviz.scenes.perceptron.training import Training
from mlviz.words.numbers import count, num, vector


def updates(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    run, X, y = t.model.run, t.model.X[:, :4], t.model.y
    sums = [f"w = {vector(run.weights[0, :4], 3, 3)}."]
    for step, i in zip(t.shown[1:], run.rows[t.shown[1:] - 1], strict=True):
        before, now = (vector(w, 3, 3) for w in run.weights[step - 1 : step + 1, :4].tolist())
        sums.append(
            f"w = {before} {'+' if y[i] > 0 else '−'} {vector(X[i].tolist(), 3, 3)} = {now}."
        )
    captions = [f"{text} {state}" for text, state in zip(sums, _states(t), strict=True)]
    pictures = [
        panels.data_panel(t, Plane(data, aspect=1.15)),
        panels.arrows_panel(t, aspect=1.7),
        panels.mistakes_panel(t),
    ]
    return t.scene(pictures, "/".join(["000001111"] * 3 + ["000002222"] * 2), captions)


def bound(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    plane, under = Plane(data, aspect=1.0), list[Mark]()
    lengths = np.linalg.norm(t.model.run.weights[t.shown], axis=1)
    numbers = [f"‖w‖ = {num(length, 3)}" for length in lengths.tolist()]
    if isinstance(t.proof, Separator):
        best, margin = t.model.scaler.to_own_units(t.proof.w), t.proof.margin
        for sign, label in ((1, "ρ"), (-1, "")):
            edge = best + sign * margin * np.eye(len(best))[0]
            under.append(halfplanes.line(plane, edge, dash="dot", width=2, label=label))
        ahead = t.model.run.weights[t.shown] @ t.proof.w
        numbers = [
            f"R = {num(t.radius, 3)}, ρ = {num(margin, 3)}, w*ᵀw = {num(along, 3)}, {length}"
            for along, length in zip(ahead.tolist(), numbers, strict=True)
        ]
    captions = [f"{text}  ·  {state}" for text, state in zip(numbers, _states(t), strict=True)]
    return t.scene([panels.data_panel(t, plane, under), _squeeze_panel(t)], "01", captions)


def _states(t: Training) -> list[str]:
    run = t.model.run
    states = [count(wrong, "mistake") for wrong in run.mistakes[t.shown].tolist()]
    if t.s.algorithm == "pocket":
        kept = run.mistakes[t.model.answers[t.shown]].tolist()
        states = [f"{state}; the pocket has {k:,}" for state, k in zip(states, kept, strict=True)]
    if run.stop == "converged":
        states[-1] = f"No mistakes: halted after {count(run.steps, 'update')}"
    return [f"{state}." for state in states]


def _squeeze_panel(t: Training) -> Panel:
    """w is caught between a floor that rises like t and a ceiling that rises like √t."""
    weights, limit = t.model.run.weights, t.bound
    steps = np.geomspace(1, 2 * max(len(weights), limit or 0), 60)
    lengths = np.linalg.norm(weights, axis=1)
    ceiling = np.sqrt(lengths[0] ** 2 + steps * t.radius**2)
    names = ("R√t", "ρt") if lengths[0] == 0 else ("ceiling", "floor")
    marks: list[Mark] = [Line(steps, ceiling, color="muted", dash="dash", label=names[0])]
    values = {"‖w‖": lengths}
    heights = [ceiling, lengths]
    if isinstance(t.proof, Separator) and limit is not None:
        values["w*ᵀw"] = weights @ t.proof.w
        floor = values["w*ᵀw"][0] + steps * t.proof.margin
        meeting = values["w*ᵀw"][0] + limit * t.proof.margin
        marks += [
            Line(steps, floor, dash="dot", label=names[1]),
            Points(limit, meeting, color="best", shape="star", size=16, label="bound"),
        ]
        heights.append(floor)
    first = min(1, len(weights) - 1)  # a log axis has no place for update 0
    places = np.arange(first, len(weights))
    curves = [
        Curve(each[first:], name, "ink" if k else "model", places)
        for k, (name, each) in enumerate(values.items())
    ]
    x, y = axis_for("updates t", steps, log=True), axis_for("length", *heights, log=True)
    title = "Why it halts" if limit is not None else "The length of w"
    return curves_panel(title, curves, t.shown, x, y, marks, t.bound_in_words)
