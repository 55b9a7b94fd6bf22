"""A dataset in three parts, and what is known of the function behind it."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data import split
from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.learn.validation import TEST, TRAIN, VALIDATION, interleave
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings import loading


@dataclass(frozen=True)
class Study:
    """`whole` has every row and feature. The parts have only those that the model is given."""

    whole: Dataset
    parts: Array  # TRAIN, VALIDATION or TEST for each row of `whole`
    pool: Dataset  # every training row, in the order in which they are taken up
    train: Dataset
    validation: Dataset
    test: Dataset

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Study":
        """Shuffled and stratified. The held-out rows are half for validation, half for the test."""
        if s.holdout == 0:
            raise InputError("holdout cannot be 0 here: errors are measured on held-out rows.")
        whole = two_of(data, s.positive, s.negative) if data.classes else data
        whole.check_trainable()
        return Study.dealt(s, whole, split.three_parts(whole, [s.holdout / 2] * 2, s.seed))

    @staticmethod
    def dealt(s: Settings, whole: Dataset, parts: Array) -> "Study":
        whole = replace(whole, held=parts != TRAIN)
        given = first_features(whole, max(1, whole.n - s.spare))
        pool, validation, test = (
            _shuffled(given.take(parts == part), s.seed) for part in (TRAIN, VALIDATION, TEST)
        )
        return Study(whole, parts, pool, pool.take(slice(s.rows)), validation, test)

    @property
    def measure(self) -> str:
        return "share misclassified" if self.whole.classes else "mean squared error"

    @property
    def reserves(self) -> str:
        """What the model goes without, in words."""
        train, pool, n = self.train, self.pool, self.whole.n
        rows = f"{train.m:,} of the {pool.m:,} training rows" * (train.m < pool.m)
        features = f"{train.n} of the {n} features" * (train.n < n)
        return f"Uses {' and '.join(filter(None, (rows, features)))}." if rows or features else ""


def _shuffled(part: Dataset, seed: int) -> Dataset:
    return part.take(interleave(split.strata(part), split.lots(part, seed)))


def first_features(data: Dataset, n: int) -> Dataset:
    extent = data.extent[[*range(n), -1]]
    return replace(data, X=data.X[:, :n], features=data.features[:n], extent=extent)


def generate(s: Settings, **knobs: float) -> Dataset:
    """The generated regression source, with some of its knobs turned."""
    return loading.original(s.model_copy(update=knobs), "regression", None)


def noiseless(s: Settings, study: Study) -> Dataset | None:
    """The rows of `whole` with the true function's values for y, where that function is known."""
    source = CATALOGUE.get(s.dataset)
    if not source or study.whole.classes or s.edits or {"rng", "size", "noise"} - {*source.knobs}:
        return None
    clean = generate(s, noise=0)
    return clean if np.array_equal(clean.X, study.whole.X) else None


def true_values(clean: Dataset, part: Dataset) -> Array:
    """The y of `noiseless` for the rows of one part."""
    by_name = np.argsort(clean.rows)
    return np.asarray(clean.y[by_name[np.searchsorted(clean.rows, part.rows, sorter=by_name)]])
