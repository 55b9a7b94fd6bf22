"""Fitting models, within the one limit on work."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.models.contract import Fit, Model
from mlviz.progress import in_turn

MOST_WORK = 1e10  # operations of about a nanosecond, for all the fits behind one picture
if sys.platform == "emscripten":  # in a browser, which has no BLAS, a long run is four times slower
    MOST_WORK /= 4
RECORDING_WORK = 2500  # counted for each parameter recorded, which bounds the memory


@dataclass(frozen=True)
class FinishedJob:
    """Fits that a draft made, which the whole scene need not make again."""

    models: Sequence[Model]
    train: Dataset
    fits: list[Fit[Any]]


_finished: ContextVar[list[FinishedJob] | None] = ContextVar("finished", default=None)
_allowance: ContextVar[float] = ContextVar("allowance", default=1.0)


@contextmanager
def allowing(factor: float) -> Iterator[None]:
    """Within the block, raise the limit on work by this factor. It is never used on a server."""
    token = _allowance.set(factor)
    try:
        yield
    finally:
        _allowance.reset(token)


def allowance() -> float:
    """Return the factor by which the limit on work is raised."""
    return _allowance.get()


@contextmanager
def remembering(finished: list[FinishedJob]) -> Iterator[None]:
    """Within the block, reuse the fits in this list, and add new ones to it."""
    token = _finished.set(finished)
    try:
        yield
    finally:
        _finished.reset(token)


def work_of(model: Model, train: Dataset) -> float:
    """Bound the operations of one fit."""
    return model.work(train.m, train.n, len(train.classes))


def afford(work: float, remedy: str = "") -> None:
    """Refuse a job that may take much over ten seconds, before it starts."""
    refuse_over(work, MOST_WORK * allowance(), refusals.OPERATIONS, remedy or refusals.LESS_WORK)


def changed(model: Model, **changes: Any) -> Model:
    """Return the model with other values for some hyperparameters."""
    if hasattr(model, "with_changes"):
        other: Model = model.with_changes(**changes)
        return other
    return replace(model, **changes)  # type: ignore[type-var]


def fit(model: Model, train: Dataset, remedy: str = "") -> Fit[Any]:
    """Fit one model. `remedy` tells the user what to do if that is too much work."""
    afford(work_of(model, train), remedy)
    return _once([model], train, lambda: [model.fit(train)])[0]


def fit_each(jobs: Sequence[tuple[Model, Dataset]], remedy: str = "") -> list[Fit[Any]]:
    """Make several fits that share the limit and the progress bar: folds, refits or rivals."""
    afford(sum(work_of(model, train) for model, train in jobs), remedy)
    return in_turn(jobs, lambda job: fit(*job))


def over(
    model: Model, setting: str, values: Sequence[Any], train: Dataset, remedy: str = ""
) -> list[Fit[Any]]:
    """Fit the model at each value of one of its settings."""
    models = [changed(model, **{setting: value}) for value in values]
    afford(sum(work_of(each, train) for each in models), remedy)

    def fit_all() -> list[Fit[Any]]:
        shared = model.path(setting, values, train) if hasattr(model, "path") else None
        return shared or in_turn(models, lambda each: each.fit(train))

    return _once(models, train, fit_all)


def _once(
    models: Sequence[Model], train: Dataset, fit_all: Callable[[], list[Fit[Any]]]
) -> list[Fit[Any]]:
    """Call `fit_all`, unless these models have already been fitted to this training set."""
    finished = _finished.get()
    if finished is None:
        return fit_all()
    for job in finished:
        if job.models == models and _same_examples(job.train, train):
            return list(job.fits)
    fits = fit_all()
    finished.append(FinishedJob(models, train, list(fits)))
    return fits


def _same_examples(one: Dataset, other: Dataset) -> bool:
    if (one.m, one.features, one.classes) != (other.m, other.features, other.classes):
        return False
    same_rows = np.array_equal(one.rows, other.rows)
    return same_rows and np.array_equal(one.y, other.y) and np.array_equal(one.X, other.X)
