"""The main view: each base classifier as it trains, and what they predict together."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.data.shown import key_of
from mlviz.errors import refuse_over
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_records, of_run, thin
from mlviz.models.multiclass import Classifiers
from mlviz.player.scene import Fix, Notice, Scene
from mlviz.scenes.drawing.confusion import confusion_counts, confusion_panel
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.multiclass.images import images_panel
from mlviz.scenes.multiclass.members import example_counts, member_panels, turns_of
from mlviz.scenes.multiclass.probe import Probe, probe_panel, probe_result
from mlviz.scenes.multiclass.settings import Settings, model_of
from mlviz.scenes.multiclass.together import together_panel
from mlviz.scenes.multiclass.window import Window
from mlviz.scenes.workings.multiclass import titles_of
from mlviz.words import later, say, say_count, speaking
from mlviz.words.numbers import num

USUAL_FRAMES = 18  # shared between the base classifiers, each of which gets at least two
MOST_FRAMES = 41
MOST_SCORES = 2e7  # frames × examples × base classifiers


def classifiers(s: Settings, data: Dataset) -> Scene:
    """Show the classes' regions or, for pictures, their weights as images."""
    frames = _frames(s, data)
    window = Window.of(s, frames)
    probe = Probe.of(s, frames, window)
    if s.images == "none":
        small = member_panels(s, frames, window, probe)
        panels = [together_panel(s, frames, window, probe), *small, probe_panel(s, frames, probe)]
        layout = _layout(len(small))
    else:
        panels = [images_panel(s, frames), confusion_panel(frames)]
        layout = "01"
    keys = _keys(frames.fit)
    scene = scene_of(
        frames,
        panels,
        layout,
        captions=_captions(s, frames),
        result={**_result(s, frames, keys), **probe_result(s, frames, probe)},
        notice=lambda fit: _notice(s, fit),
    )
    history: dict[str, Any] = {
        "step": frames.places,
        "training": [keys[k] if k >= 0 else "softmax" for k in turns_of(frames)],
        "accuracy": frames.training("accuracy"),
    }
    return replace(scene, history=history)


def _frames(s: Settings, data: Dataset) -> Frames:
    """Train, and give each base classifier its share of the frames."""
    refuse_over(
        len(data.classes),
        MOST_CLASSES,
        later("Too large: {n} classes, and the limit is {most}."),
        say("Choose a target with fewer."),
    )
    train = data.train
    fit = training.fit(model_of(s, train), train, say("Use fewer features, examples or steps."))
    learned = fit.learned
    if not isinstance(learned, Classifiers):
        return of_run(fit, data, USUAL_FRAMES)
    each = max(2, USUAL_FRAMES // len(learned.fits))
    shares = [
        first + thin(len(member.steps) - 1, each + 1)
        for member, first in zip(learned.fits, learned.firsts[:-1], strict=True)
    ]
    records = np.unique(np.concatenate(shares))
    most = int(np.clip(MOST_SCORES / (data.m * len(learned.fits)), 2, MOST_FRAMES))
    if len(records) > most:
        records = records[np.linspace(0, len(records) - 1, most).round().astype(int)]
    return of_records(fit, records, fit.steps[records], data)


def _layout(small: int) -> str:
    """Put the regions on the left, and on the right a grid of small panels over the probe's table.

    With three small panels, the table takes the fourth cell of the grid.
    """
    columns = 3 if small > 4 else min(small, 2)
    table = str(small + 1)
    cells = "".join(str(k + 1) for k in range(small))
    cells = cells.ljust(columns * ceil(small / columns), table if small == 3 else ".")
    grid = [cells[first : first + columns] for first in range(0, len(cells), columns)]
    rows = [row for row in grid for _ in range(7)]
    if small != 3:
        rows += [table * columns] * (2 * len(grid))
    return "/".join("0" * columns + row for row in rows)


def _captions(s: Settings, frames: Frames) -> list[str]:
    fit = frames.fit
    K = len(fit.learned.classes)
    if s.strategy == "softmax":
        form = say("All {K} classes train together: J = {cost}.")
        return [form.format(K=K, cost=num(cost)) for cost in frames.costs]
    titles = titles_of(fit.learned, fit.train.classes)
    captions = [say("Now training: {title}.", title=titles[k][:50]) for k in turns_of(frames)]
    captions[-1] = say_count(
        "{n} classifier for {K} classes.", "{n} classifiers for {K} classes.", len(titles), K=K
    )
    return captions


def _keys(fit: Fit[Any]) -> list[str]:
    """Return the classifiers' titles as results have them, which is the same in any language."""
    with speaking("en"):
        return titles_of(fit.learned, [key_of(name) for name in fit.train.classes])


def _result(s: Settings, frames: Frames, keys: list[str]) -> dict[str, Any]:
    return {
        "classifiers": 1 if s.strategy == "softmax" else len(keys),
        "classifier_names": keys,
        "counts": example_counts(frames.fit),
        "confusion": confusion_counts(frames.take([frames.rest]))[0],
    }


def _notice(s: Settings, fit: Fit[Any]) -> Notice | None:
    """Explain a run that did not converge. Its remedies are for all the classifiers at once."""
    if "no-optimum" in fit.findings:
        return Notice(explain("no-optimum", {}), [fix_for({"lam": 0.1})], alert=False)
    if fit.stop == "converged":
        return None
    if s.base == "perceptron":
        text = say_count(
            "{n} perceptron did not halt, so it predicts with its pocket's w.",
            "{n} perceptrons did not halt, so each predicts with its pocket's w.",
            sum(member.stop != "converged" for member in fit.learned.fits),
        )
        return Notice(text, alert=False)
    fixes = []
    if s.steps:
        fixes.append(Fix(say("Train until it converges"), {"steps": 0}))
    elif not s.scale:
        fixes.append(fix_for({"scale": True}))
    return Notice(explain("unfinished", {}), fixes, alert=False)
