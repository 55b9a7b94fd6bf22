"""Frames: a fitted model at each place on a timeline. Every picture of a model is drawn from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import in_sight, training
from mlviz.models.contract import Fit, Learned, Model
from mlviz.models.metrics import METRICS, predictions_from
from mlviz.progress import in_turn, tick

MOST_FRAMES = 60
SCORES_AT_ONCE = 2_000_000  # frames × examples, which bounds the memory
QUICK_WORK = 2e7  # fits that take less are all made even under a held control


@dataclass(frozen=True, eq=False)
class Frames:
    """Frame k is record `records[k]` of `fits[k]`, at `places[k]` on the timeline.

    Every array that it gives has the frames on its first axis. A draft holds only the few frames
    that are needed at once; `whole` then holds them all, for curves over the timeline.
    """

    data: Dataset  # with its validation and test sets
    fits: Sequence[Fit[Any]]
    records: Array
    places: Array  # rising: steps, or values of a setting
    rest: int  # the frame that the settings ask for, on which the opening play stops
    over: str = "step"  # what the places are: "step", or the name of a setting
    draft_of: Frames | None = None
    _measured: dict[tuple[str, str], Array] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def whole(self) -> Frames:
        """All the frames, whether or not these are a draft."""
        return self.draft_of or self

    @property
    def fit(self) -> Fit[Any]:
        """The fit that the settings ask for."""
        return self.fits[self.rest]

    @property
    def is_one_run(self) -> bool:
        """Whether the frames are the steps of one fit."""
        return self.over == "step"

    @property
    def has_cost(self) -> bool:
        """Whether the model minimises a cost."""
        return len(self.fit.costs) > 0

    @property
    def costs(self) -> Array:
        """J at each frame, with any penalty."""
        return np.array([fit.costs[r] for fit, r in zip(self.fits, self.records, strict=True)])

    @cached_property
    def has_validation(self) -> bool:
        """Whether there are validation examples, and none of them was trained on."""
        held_out = self.data.rows[self.data.held]
        return len(held_out) > 0 and not np.isin(held_out, self.fit.train.rows).any()

    @cached_property
    def thetas(self) -> Array | None:
        """θ at each frame in the data's units, or None. A term that a fit lacks has θⱼ = 0."""
        if self._as_one:
            return parameters_of(*self._as_one)
        each = [parameters_of(learned, records) for learned, records in self._one_by_one]
        rows = [theta[0] for theta in each if theta is not None]
        if len(rows) < len(self):
            return None
        if any(row.ndim > 1 for row in rows):  # a θ for each class
            return np.array(rows) if len({row.shape for row in rows}) == 1 else None
        table = np.zeros((len(rows), max(len(row) for row in rows)))
        for k, row in enumerate(rows):
            table[k, : len(row)] = row
        return table

    def scores(self, X: Array) -> Array:
        """Score examples: (frames, examples), or (frames, examples, K) for K outputs."""
        if self._as_one:
            learned, records = self._as_one
            return learned.scores(X, records)
        return np.concatenate([learned.scores(X, at) for learned, at in self._one_by_one])

    def grid_scores(self, x: Array, y: Array, row: Array) -> Array:
        """Score a grid over the first two features, with the others as in `row`.

        The result is (frames, len(y) × len(x)), with the lowest row of the grid first.
        """
        parts = [self._as_one] if self._as_one else self._one_by_one
        quick = [_quick_grid(learned, x, y, row, records) for learned, records in parts]
        if all(grid is not None for grid in quick):
            return np.concatenate([grid for grid in quick if grid is not None])
        X = np.tile(row, (len(y) * len(x), 1))
        X[:, 0] = np.tile(x, len(y))
        X[:, 1] = np.repeat(y, len(x))
        return self.scores(X)

    def predict(self, X: Array) -> Array:
        """Predict numbers, or indices of classes or clusters: (frames, examples)."""
        return predictions_from(self.fits, self.scores(X))

    def measure(self, metric: str, examples: Dataset) -> Array:
        """Return one of `METRICS` on any examples, a value a frame."""
        at_once = max(1, SCORES_AT_ONCE // max(examples.m, 1))
        if len(self) <= at_once:
            return METRICS[metric](self.fits, self.scores(examples.X), examples.y)
        values = []
        for first in range(0, len(self), at_once):
            tick(1.0)
            some = self.take(np.arange(first, min(first + at_once, len(self))))
            values.append(some.measure(metric, examples))
        return np.concatenate(values)

    def training(self, metric: str) -> Array:
        """Return a metric on each frame's own training set."""
        if ("training", metric) not in self._measured:
            if self._share_training_set:
                values = self.measure(metric, self.fit.train)
            else:
                each = [self.take([k]).training(metric) for k in range(len(self))]
                values = np.concatenate(each)
            self._measured["training", metric] = values
        return self._measured["training", metric]

    def validation(self, metric: str) -> Array:
        """Return a metric on the validation set. Ask `has_validation` first."""
        if ("validation", metric) not in self._measured:
            self._measured["validation", metric] = self.measure(metric, self.data.heldout)
        return self._measured["validation", metric]

    def own_part(self, values: Array) -> Array:
        """From values for each of `whole`, pick those of these frames."""
        return np.asarray(values[np.searchsorted(self.whole.places, self.places)])

    def take(self, indices: ArrayLike) -> Frames:
        """Return some of the frames. They rest on the one nearest to where these rest."""
        kept = np.asarray(indices)
        fits = [self.fits[k] for k in kept]
        rest = int(np.abs(kept - self.rest).argmin())
        return Frames(self.data, fits, self.records[kept], self.places[kept], rest, self.over)

    def drafted(self) -> Frames:
        """Return these frames or, if a draft is being built, only those that it needs."""
        kept = in_sight.frames_to_draw(self.places, self.rest)
        if len(kept) == len(self):
            return self
        return replace(self.take(kept), draft_of=self)

    @cached_property
    def _share_training_set(self) -> bool:
        return all(fit.train is self.fit.train for fit in self.fits)

    @cached_property
    def _one_by_one(self) -> list[tuple[Learned, Array]]:
        return [(fit.learned, self.records[k : k + 1]) for k, fit in enumerate(self.fits)]

    @cached_property
    def _as_one(self) -> tuple[Learned, Array] | None:
        """One thing that scores every frame at once, and each frame's record in it."""
        learned = self.fit.learned
        if all(fit.learned is learned for fit in self.fits):
            return learned, self.records
        finished = all(r == len(f.steps) - 1 for f, r in zip(self.fits, self.records, strict=True))
        if not (finished and self._share_training_set and hasattr(learned, "joined")):
            return None
        joined = learned.joined([fit.learned for fit in self.fits])
        if joined is None:
            return None
        return joined, np.arange(len(self))


def over_steps(model: Model, data: Dataset, most: int = MOST_FRAMES, remedy: str = "") -> Frames:
    """Train the model, and make a frame for each of at most `most` of its steps."""
    return of_run(training.fit(model, data.train, remedy), data, most)


def of_run(fit: Fit[Any], data: Dataset, most: int = MOST_FRAMES) -> Frames:
    """Make frames for the steps of a finished fit."""
    records = thin(len(fit.steps) - 1, most)
    return of_records(fit, records, fit.steps[records], data)


def of_records(
    fit: Fit[Any], records: Array, places: Array, data: Dataset, rest: int = -1, over: str = "step"
) -> Frames:
    """Make a frame for each of these records of one fit, at these places on the timeline."""
    fits = [fit] * len(records)
    return Frames(data, fits, records, places, rest % len(fits), over).drafted()


def of_runs(
    fit: Fit[Any], others: Sequence[Fit[Any]], data: Dataset, most: int = MOST_FRAMES
) -> Frames:
    """Make frames for a fit that is shown beside others. They last until all have ended.

    Every one of these fits has a record for each step.
    """
    steps = thin(max(len(each.steps) for each in (fit, *others)) - 1, most)
    records = np.minimum(steps, len(fit.steps) - 1)
    return of_records(fit, records, steps, data)


def over_values(
    model: Model,
    setting: str,
    values: Sequence[float],
    data: Dataset,
    remedy: str = "",
    cheaper: Model | None = None,
) -> Frames:
    """Fit the model at each value of a setting. Its own value is added, and is where they rest.

    A `cheaper` form of the model, if one is given, is used for all the other values.
    """
    train = data.train
    chosen = getattr(model, setting)
    tried = sorted({*values, chosen})
    needed = in_sight.values_to_fit(np.array(tried), tried.index(chosen))
    if len(needed) < len(tried) and _is_slow(model, len(tried), train):
        tried = [tried[k] for k in needed]
    rest = tried.index(chosen)
    if cheaper is None:
        fits = training.over(model, setting, tried, train, remedy)
    else:
        jobs = [(model, [chosen]), (cheaper, tried[:rest] + tried[rest + 1 :])]
        own, others = in_turn(
            jobs, lambda job: training.over(job[0], setting, job[1], train, remedy)
        )
        fits = others[:rest] + own + others[rest:]
    return of_fits(fits, setting, tried, data, rest)


def of_fits(
    fits: Sequence[Fit[Any]], over: str, places: ArrayLike, data: Dataset, rest: int = -1
) -> Frames:
    """Make a frame for the end of each fit. `over` names what differs between them."""
    records = np.array([len(fit.steps) - 1 for fit in fits])
    return Frames(data, fits, records, np.asarray(places), rest % len(fits), over).drafted()


def thin(steps: int, most: int = 100) -> Array:
    """Choose at most `most` of the steps 0 … `steps`, with both ends, densest at the start."""
    if steps < most:
        return np.arange(steps + 1)
    skipped = (steps - most + 1) * np.linspace(0, 1, most) ** 3
    return np.asarray(np.arange(most) + np.round(skipped), dtype=int)


def is_linear(learned: Learned) -> bool:
    """Say whether the model declares its score to be a linear function of the features."""
    return bool(getattr(learned, "is_linear", False))


def parameters_of(learned: Learned, records: Array) -> Array | None:
    """Return θ at these records in the data's own units, if the model has a θ."""
    if not hasattr(learned, "parameters"):
        return None
    thetas: Array | None = learned.parameters(records)
    return thetas


def _is_slow(model: Model, count: int, train: Dataset) -> bool:
    return count * training.work_of(model, train) > QUICK_WORK


def _quick_grid(learned: Learned, x: Array, y: Array, row: Array, records: Array) -> Array | None:
    if not hasattr(learned, "grid_scores"):
        return None
    grid: Array | None = learned.grid_scores(x, y, row, records)
    return grid
