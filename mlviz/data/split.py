"""Setting a Dataset's rows aside: shuffled, and stratified for classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn import validation
from mlviz.learn.run import Array


def strata(data: Dataset) -> Array:
    """The groups that every part takes its share of: the classes, or else all rows as one."""
    return data.y if data.classes else np.zeros(data.m, dtype=int)


def lots(data: Dataset, seed: int) -> Array:
    """A random lot for each row. The highest are set aside first.

    A row's lot is tied to its name, so adding or moving a point hardly disturbs the split.
    Hand-placed points are the last to be set aside.
    """
    drawn = np.random.default_rng([seed, 1]).random(data.rows.max(initial=0) + 1)
    return -np.where(data.rows >= 0, drawn[np.maximum(data.rows, 0)], 1 + (data.rows * 0.618) % 1)


def hold_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Mark `share` of the rows, of each class, as held out, leaving at least one to train on."""
    if share == 0 or data.m == 0:
        return data
    _check_enough(data, 2, "training and held-out rows. Add more, or hold out none.")
    parts = validation.split(strata(data), lots(data, seed), [share])
    return replace(data, held=parts != validation.TRAIN)


def three_parts(data: Dataset, shares: Sequence[float], seed: int) -> Array:
    """TRAIN, VALIDATION or TEST for each row; `shares` are those of the last two."""
    _check_enough(data, 3, "training, validation and test rows. Add more.")
    return validation.split(strata(data), lots(data, seed), shares)


def folds(data: Dataset, k: int, seed: int) -> Array:
    """Each row's fold, 0 to k − 1. Every fold holds every class."""
    _check_enough(data, k, f"{k} folds. Add more, or use fewer folds.")
    return validation.k_fold(strata(data), lots(data, seed), k)


def _check_enough(data: Dataset, least: int, into: str) -> None:
    for stratum, count in zip(*np.unique(strata(data), return_counts=True), strict=True):
        if count < least:
            what = f"The class “{data.classes[stratum]}”" if data.classes else "The data"
            rows = "one row" if count == 1 else f"{count} rows"
            raise InputError(f"{what} has only {rows}, too few to split into {into}")
