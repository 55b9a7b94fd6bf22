"""What every page gets from its scene's Fit: `scene.model`, honest scores, and a new example."""

import csv
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, SettingError
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.predictor import Predictor
from mlviz.player.marks import Points
from mlviz.player.scene import Panel, Scene
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import as_typed, num, percent


def with_model(scene: Scene, data: Dataset) -> Scene:
    fit: Fit[Any] | None = scene.fit
    if fit is None:
        return scene
    errors, captions = {}, list(scene.captions)
    if fit.train.features == data.features and fit.train.classes == data.classes:
        if data.held.any() and not np.isin(data.rows[data.held], fit.train.rows).any():
            errors["validation_error"] = fit.error(data.heldout)
        if data.test is not None and data.test.m and "test_error" not in scene.result:
            errors["test_error"] = fit.error(data.test)
            rest = -1 if scene.timeline.rest is None else scene.timeline.rest
            captions[rest] = sentences(captions[rest], _test_score(data.test, errors["test_error"]))
    return replace(
        scene,
        panels=[replace(panel, predicts=True) if panel.row_at else panel for panel in scene.panels],
        captions=captions,
        result={**errors, **scene.result},
        model=Predictor(fit),
    )


def _test_score(test: Dataset, error: float) -> str:
    if test.classes:
        return say_count(
            "On the {n:,} test row, {share} is right.",
            "On the {n:,} test rows, {share} are right.",
            test.m,
            share=percent(1 - error),
        )
    return say_count(
        "On the {n:,} test row the squared error is {error}.",
        "On the {n:,} test rows the mean squared error is {error}.",
        test.m,
        error=num(error),
    )


def with_example(scene: Scene, typed: str) -> Scene:
    """The scene with a new example marked, and its prediction worked out above the picture."""
    fit: Fit[Any] = scene.fit
    x = _row(fit.train, typed)
    prediction = scene.model.fit.predict(x[None])[0]
    result = {
        "prediction": fit.train.labels(np.array([prediction]))[0]
        if fit.train.classes
        else prediction
    }
    if fit.probability:
        result["probabilities"] = fit.probability(fit.scores(x[None]))[0]
    return replace(
        scene,
        panels=[_marked(panel, fit.train, x, float(prediction)) for panel in scene.panels],
        lead=sentences(
            say("The new example, ★:"), *(_closed(line) for line in fit.learned.working(x))
        ),
        result={**result, **scene.result},
    )


def _closed(line: str) -> str:
    return line if line.endswith((".", "。")) else f"{line};"


def _row(train: Dataset, typed: str) -> Array:
    """A value for each of the data's own columns or, as a click gives, for each feature."""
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
    raise SettingError(
        "new",
        say(
            "The new example needs a value for each of these, with commas between: {columns}.",
            columns=", ".join(train.columns[:12]) + ", …" * (len(train.columns) > 12),
        ),
    )


def _marked(panel: Panel, train: Dataset, x: Array, prediction: float) -> Panel:
    place = dict(zip(train.features, x.tolist(), strict=True)) | {train.target: prediction}
    if not panel.predicts or panel.z or not {panel.x.label, panel.y.label} <= place.keys():
        return panel
    at = [place[panel.x.label]], [place[panel.y.label]]
    halo = Points(*at, shape="star", size=26, color="paper", hover=None)
    star = Points(*at, shape="star", size=19, label=say("new example"))
    return replace(panel, marks=[*panel.marks, halo, star])
