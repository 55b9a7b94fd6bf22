"""The numbers and sentences that every view of the page shares."""

from typing import Any

import numpy as np

from mlviz.models.contract import Fit
from mlviz.models.diagnosis.study import Study
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent


def result_of(study: Study, fit: Fit[Any]) -> dict[str, Any]:
    """Give what the standard result lacks: m, and θ of the features in use."""
    return {"rows": study.train.m, "theta": fit.learned.own[-1]}


def error_name(study: Study) -> str:
    """Name the error that the study measures."""
    return say("share misclassified") if study.data.classes else say("mean squared error")


def written(study: Study, error: float) -> str:
    """Write an error as it is shown. One that is only rounding is 0."""
    if study.data.classes:
        return percent(error)
    rounding = 1e-22 * np.abs(study.data.extent[-1]).max() ** 2
    return num(error, 3) if error > rounding else "0"


def in_reserve(study: Study) -> str:
    """Say which examples and features the model goes without."""
    examples = features = ""
    if study.train.m < study.pool.m:
        examples = say(
            "The model uses {some:,} of the {all:,} training examples.",
            some=study.train.m,
            all=study.pool.m,
        )
    if study.train.n < study.data.n:
        features = say(
            "It sees {some} of the {all} features.", some=study.train.n, all=study.data.n
        )
    return sentences(examples, features)


def test_error(study: Study, fit: Fit[Any]) -> str:
    """Give the test error in a sentence, if there is a test set."""
    if not study.test.m:
        return ""
    return say_count(
        "Its test error, on {n:,} example, is {error}.",
        "Its test error, on {n:,} examples, is {error}.",
        study.test.m,
        error=written(study, fit.error(study.test)),
    )
