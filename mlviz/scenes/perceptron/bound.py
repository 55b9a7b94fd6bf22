"""The perceptron convergence theorem: why the updates must end on linearly separable data."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.perceptron import least_progress, most_length
from mlviz.learn.separation import Separator
from mlviz.models.frames import Frames
from mlviz.models.perceptron import Weights
from mlviz.player.marks import Line, Mark, Points
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.perceptron import panels
from mlviz.scenes.perceptron.run import bound_sentence, run_frames, run_scene
from mlviz.scenes.perceptron.settings import Settings
from mlviz.words import Spoiler, say
from mlviz.words.numbers import num


def bound(s: Settings, data: Dataset) -> Scene:
    """Show the margin ρ on the data, and the two inequalities of the proof."""
    frames = run_frames(s, data)
    picture = panels.picture_of(s, frames, aspect=1.0)
    pictures = [panels.update_panel(s, picture, _margin_lines(picture)), _proof_panel(s, frames)]
    return run_scene(s, frames, pictures, "01", _length_sentences(frames))


def _margin_lines(picture: DataPicture) -> list[Mark]:
    """Draw where the best unit vector w* scores ρ and −ρ. No example lies between them."""
    learned: Weights = picture.frames.fit.learned
    if picture.projection or not isinstance(learned.proof, Separator):
        return []
    lines: list[Mark] = []
    for score, label in [(learned.proof.margin, "w*ᵀx = ±ρ"), (-learned.proof.margin, "")]:
        shifted = learned.scaler.to_own_units(learned.proof.w).copy()
        shifted[0] -= score
        lines.append(halfplanes.line(picture.plane, shifted, dash="dot", width=2, label=label))
    return lines


def _length_sentences(frames: Frames) -> list[str]:
    learned: Weights = frames.fit.learned
    formulas = []
    for w in learned.run.weights[frames.records]:
        length = say("{formula}.", formula=f"‖w‖ = {num(float(np.linalg.norm(w)), 3)}")
        if isinstance(learned.proof, Separator):
            constants = f"R = {num(learned.radius, 3)}, ρ = {num(learned.proof.margin, 3)}"
            progress = f"w*ᵀw = {num(w @ learned.proof.w, 3)}"
            length = Spoiler(f"{constants}, {progress}, {length}", safe=length)
        formulas.append(length)
    return formulas


def _proof_panel(s: Settings, frames: Frames) -> Panel:
    """Draw w*ᵀw and ‖w‖, between a floor that rises like t and a ceiling that rises like √t."""
    learned: Weights = frames.fit.learned
    weights = learned.run.weights
    lengths = np.linalg.norm(weights, axis=1)
    t = np.geomspace(1, 2 * max(len(weights), learned.bound or 0), 60)
    first = min(1, learned.run.steps)  # a log axis has no place for update 0
    steps = frames.fit.steps[first:]
    is_textbook = lengths[0] == 0 and s.eta == 1

    ceiling = most_length(t, s.eta * learned.radius, lengths[0])
    label = "R√t" if is_textbook else say("upper bound")
    marks: list[Mark] = [Line(t, ceiling, color="muted", dash="dash", label=label)]
    curves = [Curve(lengths[first:], "‖w‖", "model", steps)]
    heights = [ceiling, lengths]
    if isinstance(learned.proof, Separator) and learned.bound is not None:
        progress = weights @ learned.proof.w
        gain = s.eta * learned.proof.margin
        floor = least_progress(t, gain, progress[0])
        meeting = least_progress(np.array(learned.bound), gain, progress[0])
        star = Points(learned.bound, meeting, color="best", shape="star", size=16)
        marks.append(Line(t, floor, dash="dot", label="ρt" if is_textbook else say("lower bound")))
        marks.append(replace(star, label=say("mistake bound"), spoiler=True))
        curves.append(Curve(progress[first:], "w*ᵀw", "ink", steps))
        heights.append(floor)

    x = axis_for(say("updates t"), t, log=True)
    y = axis_for(say("length"), *heights, log=True)
    title = say("The length of w")
    if learned.bound is not None:
        title = Spoiler(say("Why PLA halts"), title)
    return curves_panel(title, curves, frames.places, x, y, marks, bound_sentence(learned))
