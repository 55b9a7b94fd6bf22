"""A table and a choice of columns -> a Dataset. This runs on every change of a setting."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data import frames
from mlviz.data.dataset import MOST_CLASSES, Dataset, Task
from mlviz.data.indexes import is_index
from mlviz.data.limits import LARGEST, SMALLEST
from mlviz.data.names import listed, number_label, quoted, some
from mlviz.errors import InputError

MOST_LABELS = 100
_TRUTH = {"false": 0.0, "true": 1.0}
Floats = NDArray[np.float64]


def numbers_in(column: pd.Series[Any]) -> Floats | None:
    """A column's numbers, with true as 1 and false as 0. None if it holds other text."""
    if column.dtype.kind in "fiu":
        return np.asarray(column, dtype=float)
    if str(next(iter(column.dropna().iloc[:1]), "")).lower() not in _TRUTH:
        return None
    values = column.astype("str").str.lower().map(_TRUTH)
    return np.asarray(values, dtype=float) if values.count() == column.count() else None


def target_of(table: pd.DataFrame, target: str) -> str:
    """The named column, or else the last that holds anything."""
    if target:
        return _known(table, target, "target")
    return next((n for n in table.columns[::-1] if table[n].notna().any()), table.columns[-1])


def usable(table: pd.DataFrame, target: str) -> tuple[dict[str, Floats], dict[str, str]]:
    """What `features=all` takes, and why it leaves out each other column."""
    taken, left = {}, {}
    for name, column in table.items():
        if name == target:
            continue
        if (values := numbers_in(column)) is None:
            left[str(name)] = "text"
        elif 2 * np.isnan(values).sum() > len(values):
            left[str(name)] = "mostly gaps"
        else:
            taken[str(name)] = values
    ids = [name for name in taken if is_index(name, taken[name], name == table.columns[0])]
    if len(ids) < len(taken):  # a count with nothing beside it is what the user has to plot
        left |= dict.fromkeys(ids, "an index")
    return {name: values for name, values in taken.items() if name not in left}, left


def choose(table: pd.DataFrame, task: Task, features: str, target: str) -> Dataset:
    """The rows that have a value in every chosen column. Each keeps its place as its name."""
    target = target_of(table, target)
    inputs, left = _features(table, features, target)
    X, labels = np.column_stack(list(inputs.values())), table[target]
    y = numbers_in(labels) if task == "regression" or labels.dtype.kind in "fiu" else None
    if y is None and task == "regression":
        raise InputError(
            f"The target {quoted(target)} holds text, and this view predicts a number. "
            "Choose another target."
        )
    values = X if y is None else np.column_stack([X, y])
    gaps = np.isnan(values).any(axis=1) | labels.isna().to_numpy()
    absurd = (np.abs(values) > LARGEST).any(axis=1) & ~gaps
    rows = np.flatnonzero(~(gaps | absurd))
    if not len(rows):
        raise InputError("No row has a usable value in every chosen column. Choose other columns.")
    if len(rows) < len(table):
        X, labels, y = X[rows], labels.iloc[rows], None if y is None else y[rows]
    classes: list[str] = []
    if y is None or (task != "regression" and (task != "any" or _are_labels(y))):
        y, classes = _classes(labels, target)
    notes = _notes(table, [*inputs, target], int(gaps.sum()), int(absurd.sum()), left)
    data = replace(Dataset.of(X, y, list(inputs), target, classes, notes), rows=rows)
    for name, size in zip([*inputs, target], np.abs(data.extent).max(axis=1), strict=True):
        if 0 < size < SMALLEST:
            raise InputError(f"Every value of {quoted(name)} is below {SMALLEST:g}. Rescale it.")
    return data


def _known(table: pd.DataFrame, name: str, setting: str) -> str:
    if name in table.columns:
        return name
    names = list(table.columns)
    near = get_close_matches(name, names, 1)
    hint = f"Did you mean {quoted(near[0])}?" if near else f"The columns are {some(names)}."
    raise InputError(f"{setting}: there is no column {quoted(name)}. {hint}")


def _features(
    table: pd.DataFrame, features: str, target: str
) -> tuple[dict[str, Floats], dict[str, str]]:
    names = listed(features, list(table.columns))
    if names is None:
        inputs, left = usable(table, target)
        if not inputs:
            raise InputError(
                f"There is no column of numbers to learn from, besides the target {quoted(target)}."
            )
        return inputs, left
    inputs = {}
    for name in names:
        if _known(table, name, "features") == target:
            raise InputError(f"features: {quoted(name)} is the target, so it cannot be a feature.")
        if (values := numbers_in(table[name])) is None:
            why = " ".join(_notes_on(table, [name]))
            raise InputError(f"features: {quoted(name)} holds text, not numbers. {why}".strip())
        inputs[name] = values
    if not inputs:
        raise InputError("features: choose at least one column.")
    return inputs, {}


def _are_labels(y: Floats) -> bool:
    """For a view that takes either: two values, or a few whole ones that repeat, are classes."""
    distinct = pd.unique(y)
    few = len(distinct) <= min(MOST_CLASSES, len(y) / 2) and not (distinct % 1).any()
    return few or len(distinct) == 2


def _classes(labels: pd.Series[Any], target: str) -> tuple[NDArray[Any], list[str]]:
    """Each row's class, and the classes in order: numbers by size, text by the alphabet."""
    codes, distinct = pd.factorize(labels, sort=True)
    numeric, count = labels.dtype.kind in "fiu", len(distinct)
    measured = 2 * count > len(labels) or (numeric and (distinct.to_numpy() % 1).any())
    if count > MOST_LABELS or (count > MOST_CLASSES and measured):
        raise InputError(
            f"The target {quoted(target)} has {count:,} different values, so it does not look "
            "like classes. Choose another target, or a page that predicts a number."
        )
    return codes, [number_label(label) if numeric else str(label) for label in distinct]


def _notes(
    table: pd.DataFrame, chosen: list[str], gaps: int, absurd: int, left: dict[str, str]
) -> list[str]:
    causes = {"gaps in the chosen columns": gaps, f"values beyond ±{LARGEST:g}": absurd}
    notes = [f"{n:,} of {len(table):,} rows dropped for {why}." for why, n in causes.items() if n]
    notes += _notes_on(table, [*chosen, *left])[:2]
    if left:
        reasons = [f"{quoted(name, 20)} ({why})" for name, why in left.items()]
        more = f" and {len(left) - 2} more" if len(left) > 2 else ""
        notes.append(f"Not used: {', '.join(reasons[:2])}{more}.")
    return notes


def _notes_on(table: pd.DataFrame, names: list[str]) -> list[str]:
    openings = tuple(map(frames.note_on, names))
    return [note for note in frames.notes_of(table) if note.startswith(openings)]
