"""New examples, as a user writes them, -> rows of X."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.data.names import folded, indicator, number_label, quoted, some, unique
from mlviz.data.shown import key_of
from mlviz.errors import InputError
from mlviz.words import say, say_count
from mlviz.words.numbers import as_typed

TRUTH = {"false": 0.0, "true": 1.0}


def features_of(
    rows: Any, names: Sequence[str], words: Mapping[str, Sequence[str]]
) -> dict[str, NDArray[np.float64]]:
    """Turn the columns in `names` into features. Those that have `words` are one-hot encoded."""
    features: dict[str, NDArray[np.float64]] = {}
    columns = _columns_of(rows, list(map(key_of, names)))
    for name, cells in zip(names, columns, strict=True):
        if name in words:
            known = words[name]
            codes = np.array([_code_of_word(name, cell, known) for cell in cells], dtype=int)
            for code, word in enumerate(known):
                features[indicator(name, word)] = (codes == code).astype(float)
        else:
            features[name] = _numbers(name, cells)
    return features


def _columns_of(rows: Any, names: Sequence[str]) -> list[NDArray[Any]]:
    """Give the cells under each name. Rows that come without names have them in order."""
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, Mapping) for row in rows):
        rows = {key: [row.get(key) for row in rows] for key in rows[0]}
    labels = list(rows.keys()) if hasattr(rows, "keys") else []
    given = dict(zip(unique(map(str, labels)), labels, strict=True))
    missing = [name for name in names if name not in given]
    if not missing:
        columns = [np.atleast_1d(np.asarray(rows[given[name]])) for name in names]
        if any(column.shape != (len(columns[0]),) for column in columns):
            raise InputError(say("The columns of the new examples are not all of one length."))
        return columns
    if isinstance(rows, Mapping) or any(isinstance(label, str) for label in labels):
        raise InputError(say("The new examples have no column {name}.", name=quoted(missing[0])))
    return _columns_in_order(rows, names)


def _columns_in_order(rows: Any, names: Sequence[str]) -> list[NDArray[Any]]:
    """Take a flat list as one example or, if there is only one column, as that column."""
    cells = np.asarray(rows, dtype=None if isinstance(rows, np.ndarray) else object)
    if cells.ndim < 2:
        cells = cells.reshape((-1, 1) if len(names) == 1 else (1, -1))
    if cells.ndim > 2 or cells.shape[1] != len(names):
        raise InputError(
            say_count(
                "An example needs {n:,} value: {names}.",
                "An example needs {n:,} values: {names}.",
                len(names),
                names=some(names),
            )
        )
    return list(cells.T)


def _code_of_word(name: str, cell: object, known: Sequence[str]) -> int:
    """Find a cell among the known words, in any spelling."""
    text = number_label(cell) if isinstance(cell, float) else str(cell).strip()
    if text in known:
        return known.index(text)
    for k, word in enumerate(known):
        if folded(word) == folded(text):
            return k
    raise InputError(
        say(
            "{name} cannot be {value}. The model knows {known}.",
            name=quoted(name),
            value=quoted(text),
            known=some(known),
        )
    )


def _numbers(name: str, cells: NDArray[Any]) -> NDArray[np.float64]:
    if cells.dtype.kind in "fiub":
        values = cells.astype(float)
    else:
        values = np.array([_number(cell) for cell in cells], dtype=float)
    bad = cells[~np.isfinite(values)]
    if len(bad):
        raise InputError(
            say(
                "{name} must be a number, and is {value}.",
                name=quoted(name),
                value=quoted(str(bad[0])),
            )
        )
    return values


def _number(cell: object) -> float:
    text = as_typed(str(cell)).strip().lower().replace("−", "-")
    try:
        return float(TRUTH.get(text, text))
    except ValueError:
        return math.nan
