"""The updates one by one, and the proof that they end."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.separation import Separator
from mlviz.models.perceptron import work_of_run
from mlviz.models.repeats import repeat
from mlviz.player.marks import Line, Mark, Points
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.accuracy import held_out_accuracy
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.perceptron import panels
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.scenes.perceptron.training import Training
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, vector
from mlviz.words.sums import ROUNDING


def updates(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    sums = [say("w = {w}.", w=vector(t.run.weights[0, :4], 3, 3)), *_sums(t)]
    captions = [sentences(*both) for both in zip(sums, _states(t), strict=True)]
    if s.repeats > 1:
        return _repeated(t, captions)
    pictures = [
        panels.data_panel(t, Plane(data, aspect=1.15)),
        panels.arrows_panel(t, aspect=1.7),
        panels.mistakes_panel(t),
    ]
    return t.scene(pictures, "/".join(["000001111"] * 3 + ["000002222"] * 2), captions)


def _sums(t: Training) -> list[str]:
    """Each frame's w + η·y·x, with as many digits as it takes for the answer to follow."""
    rows = t.run.rows[t.shown[1:] - 1]
    w, x = t.run.weights[t.shown[1:] - 1, :4], t.X[rows, :4]
    times = t.s.eta * (2.0 * t.fit.train.y[rows, None] - 1)
    after, noise = w + times * x, ROUNDING * np.abs(w)
    after[np.abs(after) < noise] = 0
    answers = np.array([float(f"{v:.3g}") for v in after.ravel().tolist()]).reshape(after.shape)
    digits = np.full(len(rows), 17)
    slack = np.maximum(0.499 * _last_place(after, 3) * (after != 0), noise)
    for count in range(12, 2, -1):
        follows = np.abs(_rounded(w, count) + times * _rounded(x, count) - answers) <= slack
        digits[follows[:, :3].all(axis=1)] = count
    size = "" if t.s.eta == 1 else f"{num(t.s.eta, 12)} × "
    signs = np.where(times[:, 0] > 0, "+", "−")
    return [
        say("w = {w}.", w=f"{vector(a, d, 3)} {sign} {size}{vector(b, d, 3)} = {vector(c, 3, 3)}")
        for a, sign, b, c, d in zip(
            *(v.tolist() for v in (w, signs, x, after, digits)), strict=True
        )
    ]


def _last_place(values: Array, digits: int) -> Array:
    return np.asarray(10 ** (np.floor(np.log10(np.abs(values) + (values == 0))) + 1 - digits))


def _rounded(values: Array, digits: int) -> Array:
    """To significant digits. A tie could be written either way, so it gives NaN."""
    scaled = values / (place := _last_place(values, digits))
    return np.where(np.abs(scaled % 1 - 0.5) < 1e-3, np.nan, scaled.round() * place)


def _repeated(t: Training, captions: list[str]) -> Scene:
    """The histogram of all the runs, beside the one that is shown."""
    s, model = t.s, replace(model_of(t.s), prove=False)
    runs = repeat(lambda run: replace(model, run=run), s.repeats, t.data, work_of_run)
    key = measured(s.measure, runs, "steps" if runs["converged"].all() else "unseen_error")
    label = {"steps": say("updates"), "cost": say("share of mistakes")}.get(key, "")
    pictures = [
        histogram_panel(runs, key, s.run, label),
        panels.data_panel(t, Plane(t.data, aspect=1.5)),
        panels.mistakes_panel(t),
    ]
    scene = t.scene(pictures, "/".join(["01"] * 3 + ["02"] * 2), captions, repeats=runs)
    if s.order != "cyclic":
        return scene
    text = say("In cyclic order nothing is left to luck, so every run is the same.")
    fixes = [Fix(say("Use a random cycle"), {"order": "shuffled"})]
    return replace(scene, notice=Notice(text, fixes, alert=False))


def bound(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    plane, under = Plane(data, aspect=1.0), list[Mark]()
    lengths = np.linalg.norm(t.run.weights[t.shown], axis=1)
    numbers = [f"‖w‖ = {num(length, 3)}" for length in lengths.tolist()]
    if isinstance(t.proof, Separator):
        best, margin = t.fit.learned.scaler.to_own_units(t.proof.w), t.proof.margin
        for sign, label in ((1, "ρ"), (-1, "")):
            edge = best + sign * margin * np.eye(len(best))[0]
            under.append(halfplanes.line(plane, edge, dash="dot", width=2, label=label))
        ahead = t.run.weights[t.shown] @ t.proof.w
        numbers = [
            f"R = {num(t.radius, 3)}, ρ = {num(margin, 3)}, w*ᵀw = {num(along, 3)}, {length}"
            for along, length in zip(ahead.tolist(), numbers, strict=True)
        ]
    captions = [
        sentences(say("{formula}.", formula=text), state)
        for text, state in zip(numbers, _states(t), strict=True)
    ]
    return t.scene([panels.data_panel(t, plane, under), _squeeze_panel(t)], "01", captions)


def _states(t: Training) -> list[str]:
    run = t.run
    states = [say_count("{n:,} mistake.", "{n:,} mistakes.", n) for n in run.mistakes[t.shown]]
    if t.s.algorithm == "pocket":
        kept = run.mistakes[t.fit.learned.answers[t.shown]].tolist()
        states = [
            sentences(state, say("The pocket has {n:,}.", n=n))
            for state, n in zip(states, kept, strict=True)
        ]
    if t.fit.stop == "converged":
        states[-1] = say_count(
            "No mistakes: halted after {n:,} update.",
            "No mistakes: halted after {n:,} updates.",
            run.steps,
        )
    if not (held := t.data.held.sum()):
        return states
    return [
        sentences(state, held_out_accuracy(1 - wrong / held))
        for state, wrong in zip(states, t.held_wrong, strict=True)
    ]


def _squeeze_panel(t: Training) -> Panel:
    """w is caught between a floor that rises like t and a ceiling that rises like √t."""
    weights, limit, eta = t.run.weights, t.bound, t.s.eta
    steps = np.geomspace(1, 2 * max(len(weights), limit or 0), 60)
    lengths = np.linalg.norm(weights, axis=1)
    ceiling = np.sqrt(lengths[0] ** 2 + steps * (eta * t.radius) ** 2)
    is_textbook = lengths[0] == 0 and eta == 1
    names = ("R√t", "ρt") if is_textbook else (say("at most"), say("at least"))
    marks: list[Mark] = [Line(steps, ceiling, color="muted", dash="dash", label=names[0])]
    values = {"‖w‖": lengths}
    heights = [ceiling, lengths]
    if isinstance(t.proof, Separator) and limit is not None:
        values["w*ᵀw"] = weights @ t.proof.w
        floor = values["w*ᵀw"][0] + steps * eta * t.proof.margin
        meeting = values["w*ᵀw"][0] + limit * eta * t.proof.margin
        marks += [
            Line(steps, floor, dash="dot", label=names[1]),
            Points(limit, meeting, color="best", shape="star", size=16, label=say("bound")),
        ]
        heights.append(floor)
    first = min(1, len(weights) - 1)  # a log axis has no place for update 0
    places = np.arange(first, len(weights))
    curves = [
        Curve(each[first:], name, "ink" if k else "model", places)
        for k, (name, each) in enumerate(values.items())
    ]
    x, y = axis_for(say("updates t"), steps, log=True), axis_for(say("length"), *heights, log=True)
    title = say("Why it halts") if limit is not None else say("The length of w")
    return curves_panel(title, curves, t.shown, x, y, marks, t.bound_in_words)
