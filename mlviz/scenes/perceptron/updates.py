"""The updates one by one, or a histogram of many runs."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.models.frames import Frames
from mlviz.models.perceptron import Weights, work_of_run
from mlviz.models.repeats import repeat
from mlviz.player.scene import Fix, Notice, Scene
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.perceptron import panels
from mlviz.scenes.perceptron.run import run_frames, run_scene
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import total

WRITTEN = 3  # weights in a caption
DIGITS = 3  # of the new w
MOST_DIGITS = 12  # of the old w and of x: any more would show rounding errors


def updates(s: Settings, data: Dataset) -> Scene:
    """Show each update on the data and as a sum of vectors."""
    frames = run_frames(s, data)
    if s.repeats > 1:
        return _repeated(s, frames)
    pictures = [
        panels.update_panel(s, panels.picture_of(s, frames, aspect=1.15)),
        panels.arrows_panel(s, frames),
        panels.mistakes_panel(s, frames),
    ]
    layout = "/".join(["000001111"] * 3 + ["000002222"] * 2)
    return run_scene(s, frames, pictures, layout, _update_sentences(s, frames))


def _repeated(s: Settings, frames: Frames) -> Scene:
    """Show the histogram of all the runs, beside the one that is chosen."""
    model = replace(model_of(s), prove=False)
    runs = repeat(lambda run: replace(model, run=run), s.repeats, frames.data, work_of_run)
    key = measured(s.measure, runs, auto="steps" if runs["converged"].all() else "unseen_error")
    label = {"steps": say("updates"), "cost": say("share of mistakes")}.get(key, "")
    pictures = [
        replace(histogram_panel(runs, key, s.run, label), spoiler=True),
        panels.update_panel(s, panels.picture_of(s, frames, aspect=1.5)),
        panels.mistakes_panel(s, frames),
    ]
    captions = _update_sentences(s, frames)
    scene = run_scene(s, frames, pictures, "01/01/01/02/02", captions, repeats=runs)
    if s.order != "cyclic":
        return scene
    text = say("The cyclic order has no random choice, so every run is the same.")
    fixes = [Fix(say("Use a random cycle"), {"order": "shuffled"})]
    return replace(scene, notice=Notice(text, fixes, alert=False))


def _update_sentences(s: Settings, frames: Frames) -> list[str]:
    """Write out each frame's w + η·y·x, in the units that PLA trains in."""
    learned: Weights = frames.fit.learned
    train = frames.fit.train
    weights = learned.run.weights[:, : WRITTEN + 1]  # one more, so that a longer w ends in "…"
    later_records = frames.records[1:]
    corrected = learned.run.rows[later_records - 1]
    X = with_bias(learned.scaler(train.X[corrected]))[:, : WRITTEN + 1]
    multiples = s.eta * np.where(train.y[corrected], 1, -1)
    sums = map(_written_update, weights[later_records - 1].tolist(), multiples.tolist(), X.tolist())
    start = vector(weights[0], DIGITS, WRITTEN)
    return [say("w = {w}.", w=text) for text in [start, *sums]]


def _written_update(w: list[float], multiple: float, x: list[float]) -> str:
    """Write w + multiple × x, with as many digits as it takes for the answer to follow."""
    answer = _answer(w, multiple, x)
    for digits in range(DIGITS, MOST_DIGITS + 1):
        if _answer(_rounded(w, digits), multiple, _rounded(x, digits)) == answer:
            break
    sign = "+" if multiple > 0 else "−"
    rate = "" if abs(multiple) == 1 else f"{num(abs(multiple), MOST_DIGITS)} × "
    return f"{vector(w, digits, WRITTEN)} {sign} {rate}{vector(x, digits, WRITTEN)} = {answer}"


def _answer(w: list[float], multiple: float, x: list[float]) -> str:
    new_w = [total(wj, multiple * xj) for wj, xj in zip(w, x, strict=True)]
    return vector(new_w, DIGITS, WRITTEN)


def _rounded(values: list[float], digits: int) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values]
