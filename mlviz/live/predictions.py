"""A new example: its star on the picture, and its prediction worked out at every frame."""

import csv
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, SettingError
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Numbers, Points
from mlviz.player.scene import Panel, Scene
from mlviz.words import say, sentences
from mlviz.words.numbers import as_typed


def with_example(scene: Scene, typed: str) -> Scene:
    """Mark a new example, and work out its prediction at every frame."""
    from mlviz.scenes.workings import working  # it imports every model, which slows a first picture

    frames: Frames = scene.frames
    fit = frames.fit
    x = _row(fit.train, typed)
    scores = frames.scores(x[None])[frames.rest]
    prediction = fit.decide(scores)
    if fit.train.classes and fit.predicts and not fit.clusters:
        prediction = fit.train.labels(prediction)
    result = {"prediction": prediction[0]} if fit.predicts else {}
    if fit.probability:
        result["probabilities"] = fit.probability(scores)[0]
    workings = []
    for each, record in zip(frames.fits, frames.records.tolist(), strict=True):
        lines = working(each.learned, each, x, record)
        workings.append(sentences(say("The new example, ★:"), *map(_closed, lines)))
    return replace(
        scene,
        panels=[_marked(panel, frames, x) for panel in scene.panels],
        workings=workings,
        result={**result, **scene.result},
    )


def _closed(line: str) -> str:
    return line if line.endswith((".", "。")) else f"{line};"


def _row(train: Dataset, typed: str) -> Array:
    """Read a value for each of the data's own columns or, as a click gives, for each feature."""
    text = " ".join(as_typed(typed).split())
    cells = [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), [])]
    cells = text.split() if len(cells) == 1 < len(train.columns) else cells
    try:
        if len(cells) == train.n != len(train.columns):
            x = np.array(cells, dtype=float)
        else:
            x = train.inputs([cells])[0]
        if (np.abs(x) < 1e50).all():
            return np.asarray(x)
    except (InputError, ValueError):
        pass
    names = ", ".join(train.columns[:12])
    if len(train.columns) > 12:
        names += ", …"
    raise SettingError(
        "new",
        say(
            "The new example needs a value for each of these, with commas between: {columns}.",
            columns=names,
        ),
    )


def _marked(panel: Panel, frames: Frames, x: Array) -> Panel:
    """Add a star for the new example, if the panel has a place for it."""
    place = _place_in(panel, frames, x)
    if place is None:
        return panel
    halo = Points(*place, shape="star", size=26, color="paper", hover=None)
    star = Points(*place, shape="star", size=19, label=say("new example"))
    return replace(panel, marks=[*panel.marks, halo, star])


def _place_in(panel: Panel, frames: Frames, x: Array) -> tuple[Numbers, Numbers] | None:
    train = frames.fit.train
    if panel.place_of:
        return panel.place_of(x[None])
    if not panel.predicts or panel.z or panel.x.label not in train.features:
        return None
    across = [x[train.features.index(panel.x.label)]]
    if panel.y.label in train.features:
        return across, [x[train.features.index(panel.y.label)]]
    if panel.y.label == train.target:
        return across, Each(frames.predict(x[None]).astype(float))
    return None
