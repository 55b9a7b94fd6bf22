"""DataFrames, arrays and Datasets as Tables."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import is_bool_dtype, is_complex_dtype, is_numeric_dtype

from mlviz.data.dataset import Dataset, default_names
from mlviz.data.limits import check_shape
from mlviz.data.names import indicator, number_label, quoted, unique
from mlviz.data.reading import Reading
from mlviz.data.shown import key_of
from mlviz.data.table import Column, DataTable
from mlviz.errors import InputError
from mlviz.words import say

CODE = "0[0-9]+|[0-9]{16,}"  # a postcode such as 01234, or an identifier with many digits


def from_frame(frame: pd.DataFrame) -> DataTable:
    """Copy a DataFrame into columns of numbers and columns of text."""
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError(say("The table is empty."))
    names = unique(map(str, frame.columns))
    columns = {}
    codes: dict[str, pd.Series[str]] = {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        columns[name] = _column(name, cells)
        if isinstance(columns[name], np.ndarray) and not is_numeric_dtype(cells):
            codes |= codes_in(name, cells.astype("str"))
    return DataTable(
        columns,
        found=Reading(header="" if frame.attrs.get("named", True) else "false"),
        target=str(frame.attrs.get("target", "")),
        ignored=tuple(frame.attrs.get("ignored", ())),
        codes=codes,
    )


def codes_in(name: str, cells: pd.Series[str]) -> dict[str, pd.Series[str]]:
    """Keep, for a download, the cells of a column of numbers that a float would write otherwise."""
    is_code = cells.str.fullmatch(CODE)
    return {name: cells.where(is_code).reset_index(drop=True)} if is_code.any() else {}


def _column(name: str, values: pd.Series[Any]) -> Column:
    if is_complex_dtype(values):
        raise InputError(say("The column {name} holds complex numbers.", name=quoted(name)))
    if is_numeric_dtype(values) and not is_bool_dtype(values):
        return np.array(values.to_numpy(float, na_value=np.nan))
    texts = values.astype("str").str.strip().reset_index(drop=True)
    texts = texts.mask(texts == "")
    try:
        return np.asarray(texts.to_numpy(object, na_value=np.nan), dtype=float)
    except ValueError:
        return texts


def frame_of(X: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    """Join X, with a row for each example, and y. Names that they carry are kept."""
    try:
        inputs = np.asarray(X)
        labels = np.asarray(y)
    except ValueError:
        raise InputError(say("The rows of X, or of y, are not all of one length.")) from None
    if inputs.ndim not in (1, 2) or labels.shape not in ((len(inputs),), (len(inputs), 1)):
        raise InputError(
            say(
                "X must have a row for each value of y, but their shapes are {X} and {y}.",
                X=inputs.shape,
                y=labels.shape,
            )
        )
    if inputs.ndim == 1:
        inputs = inputs[:, None]
    check_shape(len(inputs), inputs.shape[1] + 1)
    names = X.columns if isinstance(X, pd.DataFrame) else default_names(inputs.shape[1])
    frame = pd.concat([pd.DataFrame(inputs), pd.Series(labels.ravel())], axis=1)
    frame = frame.set_axis([*names, getattr(y, "name", None) or "y"], axis=1)
    frame.attrs["named"] = isinstance(X, pd.DataFrame) and bool(getattr(y, "name", None))
    frame.attrs["target"] = unique(map(str, frame.columns))[-1]
    return frame


def frame_without_labels(X: NDArray[Any]) -> pd.DataFrame:
    """Name the columns of X, which has a row for each example."""
    frame = frame_of(X, np.zeros(X.shape[:1])).iloc[:, :-1]
    frame.attrs = {"named": False}
    return frame


def from_dataset(data: Dataset) -> DataTable:
    """Write the points as a table, with words and classes by name. There may be no rows."""
    features = dict(zip(data.features, data.X.T, strict=True))
    columns: list[Column] = []
    for name in data.columns:
        if words := data.words.get(name):
            ones = [features.get(indicator(name, word), np.zeros(data.m)) for word in words]
            columns.append(pd.Series(np.take(words, np.argmax(ones, axis=0)), dtype="str"))
        else:
            columns.append(features[name])
    if not data.has_labels:
        return DataTable(dict(zip(unique(map(key_of, data.columns)), columns, strict=True)))
    y: Column = data.y
    if data.classes:
        y = pd.Series(np.take(list(map(key_of, data.classes)), data.y), dtype="str")
        if data.m:
            y = _column(data.target, y)  # labels that are all numbers become numbers
    names = unique(map(key_of, [*data.columns, data.target]))
    return DataTable(dict(zip(names, [*columns, y], strict=True)))


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    """Take back the columns of a frame that a DataTable gave, whatever its index has become."""
    columns: dict[str, Column] = {}
    for name, cells in frame.items():
        columns[str(name)] = cells.to_numpy() if cells.dtype.kind == "f" else cells
    return columns


def as_text(column: Column) -> pd.Series[Any]:
    """Write a column out, so that a number reads back exactly and a gap stays one."""
    if isinstance(column, pd.Series):
        return column
    texts = [None if math.isnan(value) else number_label(value) for value in column.tolist()]
    return pd.Series(texts, dtype="str")
