"""Several models trained on the same examples, as more and more of them join the training set."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.data.split import random_keys
from mlviz.learn.run import Array
from mlviz.learn.validation import interleave
from mlviz.models import budgets, in_sight, training
from mlviz.models.contract import Fit, Model
from mlviz.models.frames import Frames, of_fits
from mlviz.progress import in_turn

SIZES = 7
FEWEST_EXAMPLES = 6
MOST_REMEMBERED = 4000  # numbers in the training set of a fit that is remembered


@dataclass(frozen=True)
class Growth:
    """Each model has a frame for each size of the training set."""

    frames: Mapping[str, Frames]
    joins: Array  # for each example, how many join before it; 0 for a validation example
    seconds: dict[str, float]  # of each model's fit to the whole training set

    def accuracies(self, key: str) -> Array:
        """Return a model's validation accuracy at every size."""
        return self.frames[key].whole.validation("accuracy")

    @property
    def unfinished(self) -> list[Fit[Any]]:
        """The SVMs that were stopped early."""
        fits = [fit for frames in self.frames.values() for fit in frames.whole.fits]
        return [fit for fit in fits if budgets.ran_out(fit)]


def sizes_for(m: int) -> Array:
    """Choose sizes of the training set that grow by a constant ratio, up to m."""
    fewest = min(FEWEST_EXAMPLES, max(2, m // 2))
    return np.unique(np.geomspace(fewest, m, SIZES).round().astype(int))


def grow(
    models: Mapping[str, Model],
    data: Dataset,
    seed: int,
    remember: bool,
    rests_near: int | None = None,
) -> Growth:
    """Fit each model at each size. With `remember`, a slider refits only the models it changes.

    The frames rest on the size that is nearest to `rests_near`, or else on the whole training set.
    """
    train = data.train
    every_size = sizes_for(train.m)
    count = len(every_size) * len(models)
    resting_size = rests_near or train.m
    rest = frame_near(every_size, resting_size)
    sizes = every_size[in_sight.values_to_fit(every_size, rest, few=3)]
    rest = frame_near(sizes, resting_size)
    turn = np.argsort(interleave(train.y, random_keys(train, seed)))
    training_sets = [train.take(turn < m) for m in sizes]
    shared = [budgets.with_share(model, count) for model in models.values()]
    jobs = [Job(model, examples) for model in shared for examples in training_sets]
    work = sum(training.work_of(job.model, job.train) for job in jobs)
    training.afford(work, refusals.sweep_too_large())

    def fit(job: Job) -> tuple[Fit[Any], float]:
        if remember and job.train.X.size <= MOST_REMEMBERED:
            return _remembered(job.key, job)
        return _timed(job)

    timed = in_turn(jobs, fit)
    spent = sum(budgets.usual_work(job.model, job.train) for job in jobs)
    fits = budgets.second_tries([fit for fit, _ in timed], spent)

    frames = {}
    seconds = {}
    for k, key in enumerate(models):
        end = (k + 1) * len(sizes)
        frames[key] = of_fits(fits[end - len(sizes) : end], "rows", sizes, data, rest)
        _, seconds[key] = timed[end - 1]
    joins = np.zeros(data.m)
    joins[~data.held] = turn
    return Growth(frames, joins, seconds)


def frame_near(sizes: Array, m: float) -> int:
    """Find the size that is nearest to m, by ratio."""
    return int(np.abs(np.log(sizes / m)).argmin())


def is_clear_lead(one: float, other: float, m: int) -> bool:
    """Say whether one accuracy on m examples is above another by over two standard errors."""
    variance = (one * (1 - one) + other * (1 - other)) / m
    return bool(one - other > 2 * np.sqrt(variance))


def lucky_gap(accuracy: float, m: int) -> float:
    """Return two standard errors of the gap between two such accuracies, each on m examples.

    One right and one wrong example are added, so that a perfect score is uncertain too.
    """
    p = (accuracy * m + 1) / (m + 2)
    return float(2 * np.sqrt(2 * p * (1 - p) / m))


@dataclass(frozen=True)
class Job:
    """A fit to be made. All jobs compare as equal, so that `key` alone finds it in the memory."""

    model: Model = field(compare=False)
    train: Dataset = field(compare=False)

    @property
    def key(self) -> tuple[object, ...]:
        """The model and all of its training set, as a value that can be hashed."""
        train = self.train
        numbers = (train.X.tobytes(), train.y.tobytes(), train.rows.tobytes())
        return self.model, *numbers, train.features, train.target, train.classes


@lru_cache(maxsize=100)
def _remembered(key: tuple[object, ...], job: Job) -> tuple[Fit[Any], float]:
    return _timed(job)


def _timed(job: Job) -> tuple[Fit[Any], float]:
    began = perf_counter()
    fit = job.model.fit(job.train)
    return fit, perf_counter() - began
