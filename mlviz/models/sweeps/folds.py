"""The folds of a cross-validation: ours, the user's own, or their validation set."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data import split
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.user_code import explained


@dataclass(frozen=True)
class Fold:
    """A model is fitted to `train`, its scaling included, and scored on `validation`."""

    train: Dataset
    validation: Dataset


def has_own_validation_set(data: Dataset) -> bool:
    """Say whether the user named the validation examples, so that no folds are needed."""
    return data.parts_given and bool(data.held.any())


def folds_of(data: Dataset, folds: Any, seed: int) -> list[Fold]:
    """Cut the training set into folds, given as a number, a splitter or pairs of row numbers."""
    train = data.train
    if has_own_validation_set(data):
        return [Fold(train, data.heldout)]
    if isinstance(folds, Integral):
        fold = split.folds(train, int(folds), seed)
        return [Fold(train.take(fold != k), train.take(fold == k)) for k in range(int(folds))]
    if isinstance(folds, str):
        raise refusals.bad_folds()
    if hasattr(folds, "split"):
        y = train.labels(train.y) if train.classes else train.y
        with explained(type(folds).__name__):
            return _from_pairs(train, list(folds.split(train.X, y)))
    if not np.array_equal(train.rows, np.arange(data.m)):
        raise refusals.folds_need_every_row()
    return _from_pairs(train, folds)


def examples_to_test(data: Dataset) -> Dataset | None:
    """Return the user's test set, or else any examples that are held out of the folds."""
    if data.test is not None and data.test.m:
        return data.test
    if data.held.any() and not has_own_validation_set(data):
        return data.heldout
    return None


def _from_pairs(data: Dataset, pairs: Iterable[Any]) -> list[Fold]:
    try:
        indices = [(_indices(data, first), _indices(data, second)) for first, second in pairs]
    except (TypeError, ValueError, IndexError):
        raise refusals.bad_folds() from None
    folds = []
    for train, validation in indices:
        if np.isin(validation, train).any():
            raise refusals.folds_overlap()
        folds.append(Fold(data.take(train), data.take(validation)))
        folds[-1].train.check_trainable(data.has_labels)
    if not folds:
        raise refusals.bad_folds()
    return folds


def _indices(data: Dataset, rows: Any) -> Array:
    """Turn row numbers, or a mask, into indices."""
    indices = np.arange(data.m)[np.asarray(rows)]
    if indices.ndim != 1 or not len(indices):
        raise ValueError
    return np.asarray(indices)
