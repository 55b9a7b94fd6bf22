"""A polynomial model, and the training, validation and test sets on which it is studied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data import split
from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.learn.validation import TEST, TRAIN, VALIDATION, interleave
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.logistic import Logistic
from mlviz.models.mapped import only_columns, with_columns
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms


@dataclass(frozen=True)
class Split:
    """Every example, and the set that it belongs to."""

    data: Dataset
    parts: Array  # TRAIN, VALIDATION or TEST, for each example
    shuffled: Sequence[Array]  # for each set, the indices of its examples in a random order

    @staticmethod
    def of(data: Dataset, holdout: float, seed: int) -> "Split":
        """Use the user's own sets, or else halve the held-out examples for validation and test."""
        if not data.parts_given and data.test is None:
            parts = split.three_parts(data, [holdout / 2, holdout / 2], seed)
            return Split.into(data, parts, seed)
        data = split.hold_out(data, holdout, seed)
        parts = np.where(data.held, VALIDATION, TRAIN)
        if data.test:
            test = replace(data.test, rows=data.rows.max() + 1 + np.arange(data.test.m))
            data = joined(data, test)
            parts = np.append(parts, np.full(test.m, TEST))
        return Split.into(data, parts, seed)

    @staticmethod
    def into(data: Dataset, parts: Array, seed: int) -> "Split":
        """Shuffle each of the given sets, so that its first few examples are a fair sample."""
        data = replace(data, held=parts != TRAIN)
        strata = split.strata(data)
        keys = split.random_keys(data, seed)
        shuffled = []
        for part in (TRAIN, VALIDATION, TEST):
            members = np.flatnonzero(parts == part)
            shuffled.append(members[interleave(strata[members], keys[members])])
        return Split(data, parts, shuffled)


@dataclass(frozen=True)
class Study:
    """Least squares for a number, or logistic regression for two classes, on part of the data.

    The fields are named as the page's settings are, so a remedy is `replace(study, **changes)`.
    """

    split: Split
    degree: int
    lam: float
    scale: bool
    rows: int  # the most training examples to use
    spare: int  # how many of the last features to go without
    dropped: tuple[int, ...]  # other features to go without, counted from 1

    @property
    def data(self) -> Dataset:
        """Every example, with every feature."""
        return self.split.data

    @property
    def model(self) -> Ridge | Logistic:
        """Logistic regression for classes, or linear regression for numbers."""
        kind = Logistic if self.data.classes else Ridge
        return kind(degree=self.degree, lam=self.lam, scale=self.scale)

    @cached_property
    def features(self) -> list[int]:
        """The columns in use. There is always at least one."""
        dropped = set(self.dropped)
        kept = [j for j in range(self.data.n) if j + 1 not in dropped]
        return kept[: max(1, len(kept) - self.spare)]

    @cached_property
    def pool(self) -> Dataset:
        """Every training example, in the order in which they are taken up."""
        return self._part(TRAIN)

    @cached_property
    def train(self) -> Dataset:
        """The examples that are trained on: the first `rows` of the pool."""
        return self.pool.take(slice(self.rows))

    @cached_property
    def validation(self) -> Dataset:
        """The validation set."""
        return self._part(VALIDATION)

    @cached_property
    def test(self) -> Dataset:
        """The test set. It is empty if the user gave a validation set and no test set."""
        return self._part(TEST)

    @cached_property
    def in_use(self) -> Dataset:
        """The training examples in use, and then the validation set."""
        return joined(self.train, self.validation)

    def _part(self, part: int) -> Dataset:
        return self.narrowed(self.data.take(self.split.shuffled[part]))

    def narrowed(self, data: Dataset) -> Dataset:
        """Keep only the features in use."""
        if len(self.features) == data.n:
            return data
        return only_columns(data, self.features)

    def fit(self) -> Fit[Any]:
        """Fit the model to the training set."""
        return training.fit(self.model, self.train)

    @property
    def is_allowed(self) -> bool:
        """Whether the terms are few enough, and small enough on every example."""
        try:
            Terms.of(self.narrowed(self.data), self.degree, scale=False)
        except InputError:
            return False
        return True

    def on_all_features(self, frames: Frames) -> Frames:
        """Let the fits of some frames take examples that have every feature."""
        if len(self.features) == self.data.n:
            return frames
        pool = self.data.take(self.split.shuffled[TRAIN])
        validation = self.data.take(self.split.shuffled[VALIDATION])
        widened = {
            id(fit): with_columns(fit, self.features, pool.take(slice(fit.train.m)))
            for fit in frames.whole.fits
        }
        data = joined(pool.take(slice(self.rows)), validation)

        def widen(some: Frames) -> Frames:
            fits = [widened[id(fit)] for fit in some.fits]
            return replace(some, data=data, fits=fits, draft_of=some.draft_of and widen(some.whole))

        return widen(frames)


def joined(*parts: Dataset) -> Dataset:
    """Put the examples of several datasets into one."""
    return replace(
        parts[0],
        X=np.concatenate([part.X for part in parts]),
        y=np.concatenate([part.y for part in parts]),
        rows=np.concatenate([part.rows for part in parts]),
        held=np.concatenate([part.held for part in parts]),
    )
