"""How a sweep's values, scores and outcome are written."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from mlviz.models.metrics import SHARES
from mlviz.models.sweeps.search import Scores, Sweep
from mlviz.scenes.drawing.curves import METRIC_NAMES
from mlviz.scenes.drawing.plane import shortened
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.words import Spoiler, say, say_count, sentences
from mlviz.words.numbers import num, percent

Namer = Callable[[str, Any], str]
"""(a hyperparameter's name, one of its values) -> that value as the user knows it."""


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def plain_value(name: str, value: Any) -> str:
    """Write a number as a number, and anything else as Python does."""
    return num(value) if is_number(value) else shortened(str(value), 24)


def cell_names(scores: Scores, named: Namer) -> list[str]:
    """Name each cell, such as "C = 10, σ = 0.5"."""
    return [_cell_name(cell, named) for cell in scores.grid.cells]


def _cell_name(cell: Mapping[str, Any], named: Namer) -> str:
    return ", ".join(f"{symbol_of(name)} = {named(name, value)}" for name, value in cell.items())


def metric_name(scores: Scores) -> str:
    return say(METRIC_NAMES[scores.metric])


def score_text(scores: Scores, value: float) -> str:
    """Write a score: a share in per cent, and anything else to three digits."""
    return percent(value) if scores.metric in SHARES else num(value, 3)


def cell_sentence(scores: Scores, cell: int, name: str) -> str:
    """Give a cell's training and validation scores."""
    facts = {
        "values": name,
        "metric": metric_name(scores),
        "training": score_text(scores, scores.training[cell].mean()),
        "validation": score_text(scores, scores.means[cell]),
    }
    on_each_fold = scores.validation[cell]
    if len(on_each_fold) == 1:
        return say(
            "At {values}, {metric} is {training} in training and {validation} in validation.",
            **facts,
        )
    return say(
        "At {values}, {metric} is {training} in training and {validation} in cross-validation, "
        "whose {folds} folds score from {low} to {high}.",
        folds=len(on_each_fold),
        low=score_text(scores, on_each_fold.min()),
        high=score_text(scores, on_each_fold.max()),
        **facts,
    )


def best_sentence(sweep: Sweep, name: str) -> str:
    """Give the best cell's scores, and that on the test set."""
    scores = sweep.scores
    facts = {
        "values": name,
        "metric": metric_name(scores),
        "training": score_text(scores, scores.training[sweep.best].mean()),
        "validation": score_text(scores, scores.means[sweep.best]),
    }
    if len(sweep.folds) == 1:
        best = say(
            "The best is {values}: {metric} is {training} in training and {validation} in "
            "validation.",
            **facts,
        )
    else:
        best = say(
            "The best is {values}: {metric} is {training} in training and {validation} in "
            "cross-validation, with a standard error of {error}.",
            error=score_text(scores, scores.standard_errors[sweep.best]),
            **facts,
        )
    if sweep.test is None or sweep.test_score is None:
        return Spoiler(best)
    tested = say_count(
        "On the {n:,} test example it is {score}.",
        "On the {n:,} test examples it is {score}.",
        sweep.test.m,
        score=score_text(scores, sweep.test_score),
    )
    return Spoiler(sentences(best, tested))


def relation_sentence(scores: Scores, cell: int, name: str) -> str:
    """Say how the run that a click opens relates to the cell's score."""
    facts = {
        "values": name,
        "metric": metric_name(scores),
        "score": score_text(scores, scores.means[cell]),
    }
    folds = scores.validation.shape[1]
    if folds == 1:
        return say(
            "In the sweep, {metric} at {values} was {score} on your validation set. This is the "
            "same model.",
            **facts,
        )
    return say(
        "In the sweep, {metric} at {values} was {score}: the mean of {folds} folds, each scored by "
        "a model that had not seen it. This run is trained on all the folds, so its scores differ.",
        folds=folds,
        **facts,
    )
