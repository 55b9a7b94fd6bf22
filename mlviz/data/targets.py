"""Which column of a table is the target, and which others might be."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mlviz.data.dataset import MOST_CLASSES, Task
from mlviz.data.examples import TRUTH
from mlviz.data.indexes import is_index
from mlviz.data.names import folded, number_label
from mlviz.data.table import Column, DataTable, Floats

TARGET_NAMES = ("label", "target", "class", "y")  # in order of preference
MOST_LABELS = 100
FEW_VALUES = 6  # so few different values may be classes, whatever they are
MOST_OFFERED = 3
EXAMINED_AT_EACH_END = 20  # columns of a wide table


def numbers_in(column: Column) -> Floats | None:
    """Give a column's numbers, with true as 1 and false as 0, or None if it holds other text."""
    if isinstance(column, np.ndarray):
        return column
    filled = column.dropna()
    if filled.empty or str(filled.iloc[0]).lower() not in TRUTH:
        return None
    values = column.str.lower().map(TRUTH)
    if values.count() < len(filled):
        return None
    return np.asarray(values, dtype=float)


def is_mostly_gaps(column: Column) -> bool:
    """Say whether more than half of a column is missing."""
    return bool(2 * pd.isna(column).sum() > len(column))


def is_quantity(values: int, examples: int, has_fractions: bool) -> bool:
    """Say whether a column with so many different values measures something, and is no class."""
    if values <= FEW_VALUES:
        return False
    return values > MOST_LABELS or has_fractions or 2 * values > examples


def default(table: DataTable, candidates: Sequence[str], task: Task, classes: Sequence[str]) -> str:
    """Choose the target among the candidates, when the user has named none.

    It is the one that the file declares; or one called label, target, class or y; or the last.
    A name is passed over if that column does not suit the task, or lacks the `classes` that the
    user has chosen.
    """
    if table.target in candidates:
        return table.target
    last = candidates[-1]
    if folded(last) in TARGET_NAMES:
        return last
    named = named_like_targets(candidates)
    if not named:
        return last
    preferred = [*named, last]
    if _has_coordinates(table):  # in x, y, z, the y is one more input
        preferred.sort(key=lambda name: folded(name) == "y")
    for name in preferred:
        column = table.columns[name]
        if _suits(column, task) and _has_classes(column, classes):
            return name
    return preferred[0]


def likely(table: DataTable, candidates: Sequence[str], target: str, task: Task) -> tuple[str, ...]:
    """List a few other columns that could be the target, the likeliest first.

    Those named like a target come first, then the table's first and last, and then the rest:
    for a classifier, those with the fewest different values first.
    """
    named = named_like_targets(candidates)
    near_an_end = [*candidates[:EXAMINED_AT_EACH_END], *candidates[-EXAMINED_AT_EACH_END:]]
    usable = [name for name in near_an_end if not _numbers_the_rows(table, name)]
    rest = usable[::-1]
    if task != "regression":
        rest.sort(key=lambda name: len(_distinct(table.columns[name][:1000])))
    ranked = dict.fromkeys([*named, *usable[:1], *usable[-1:], *rest])
    found = []
    for name in ranked:
        if name != target and _is_worth_offering(table, name, task):
            found.append(name)
        if len(found) == MOST_OFFERED:
            break
    return tuple(found)


def named_like_targets(names: Sequence[str]) -> list[str]:
    """List the names that are usual for a target, the most usual first."""
    named = [name for name in names if folded(name) in TARGET_NAMES]
    return sorted(named, key=lambda name: TARGET_NAMES.index(folded(name)))


def _has_coordinates(table: DataTable) -> bool:
    names = [name.lower() for name in table.columns]
    return ("x", "y") in pairwise(names)


def _numbers_the_rows(table: DataTable, name: str) -> bool:
    column = table.columns[name]
    is_first = name == next(iter(table.columns))
    return isinstance(column, np.ndarray) and is_index(name, column, is_first)


def _distinct(column: Column) -> pd.Series[Any]:
    return pd.Series(pd.unique(column)).dropna()


def _suits(column: Column, task: Task) -> bool:
    """Say whether a page with this task would accept the column as its target."""
    values = _distinct(column)
    if len(values) < 2:
        return False
    is_numeric = numbers_in(column) is not None
    if task == "regression" or (task == "any" and is_numeric):
        return is_numeric
    has_fractions = isinstance(column, np.ndarray) and bool((values % 1).any())
    return not is_quantity(len(values), len(column), has_fractions)


def _has_classes(column: Column, classes: Sequence[str]) -> bool:
    if not classes:
        return True
    values = _distinct(column).tolist()
    labels = map(number_label, values) if isinstance(column, np.ndarray) else values
    return set(map(folded, classes)) <= set(map(folded, labels))


def _is_worth_offering(table: DataTable, name: str, task: Task) -> bool:
    """Say whether a column suits the task and, to be classified, has few classes that repeat."""
    column = table.columns[name]
    if is_mostly_gaps(column) or not _suits(column, task):
        return False
    if task == "regression" or (task == "any" and isinstance(column, np.ndarray)):
        return True
    values = len(_distinct(column))
    return values <= MOST_CLASSES and values < len(column)
