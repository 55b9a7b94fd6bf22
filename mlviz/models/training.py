"""Fitting models, within the one limit on work."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.models.contract import Fit, Model
from mlviz.progress import in_turn
from mlviz.words import later, say

MOST_WORK = 1e10  # operations of about a nanosecond, for all the fits behind one picture


def work_of(model: Model, train: Dataset) -> float:
    return model.work(train.m, train.n, len(train.classes))


def afford(work: float, remedy: str = "") -> None:
    """Refuse a job that may take much over ten seconds, before it starts."""
    remedy = remedy or say("Use fewer steps, terms or rows.")
    refuse_over(
        work, MOST_WORK, later("Too large: {n} operations, and the limit is {most}."), remedy
    )


def fit(model: Model, train: Dataset, remedy: str = "") -> Fit[Any]:
    afford(work_of(model, train), remedy)
    return model.fit(train)


def fit_each(jobs: Sequence[tuple[Model, Dataset]], remedy: str = "") -> list[Fit[Any]]:
    """Several fits that share the limit and the progress bar: folds, refits or rivals."""
    afford(sum(work_of(*job) for job in jobs), remedy)
    return in_turn(jobs, lambda job: job[0].fit(job[1]))


def over(
    model: Model, setting: str, values: Sequence[Any], train: Dataset, remedy: str = ""
) -> list[Fit[Any]]:
    """The model fitted at each value of one of its settings."""
    models: list[Model] = [replace(model, **{setting: value}) for value in values]  # type: ignore[type-var]
    afford(sum(work_of(each, train) for each in models), remedy)
    shared = model.path(setting, values, train) if hasattr(model, "path") else None
    return shared or in_turn(models, lambda each: each.fit(train))
