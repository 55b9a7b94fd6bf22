"""The one kind of table: a DataFrame with distinct names, whose columns are floats or text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_bool_dtype, is_complex_dtype, is_numeric_dtype

from mlviz.data.dataset import Dataset, default_names
from mlviz.data.limits import check_shape
from mlviz.data.names import number_label, quoted, unique
from mlviz.errors import InputError


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Any DataFrame as a table. The original is left as it is."""
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty.")
    names = unique(map(str, frame.columns))
    columns = {name: _column(name, frame.iloc[:, j]) for j, name in enumerate(names)}
    return noted(pd.DataFrame(columns), notes_of(frame))


def _column(name: str, values: pd.Series[Any]) -> Any:
    if is_complex_dtype(values):
        raise InputError(f"The column {quoted(name)} holds complex numbers.")
    if is_numeric_dtype(values) and not is_bool_dtype(values):
        return values.to_numpy(float, na_value=np.nan)
    texts = values.astype("str").str.strip().reset_index(drop=True)
    texts = texts.mask(texts == "")
    try:
        return texts.to_numpy(object, na_value=np.nan).astype(float)
    except ValueError:
        return texts


def from_arrays(X: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    """X has a row, and y a value, for each example. Names that they carry are kept."""
    try:
        inputs, labels = np.asarray(X), np.asarray(y)
    except ValueError:
        raise InputError("The rows of X, or of y, are not all of one length.") from None
    if inputs.ndim not in (1, 2) or labels.shape not in ((len(inputs),), (len(inputs), 1)):
        raise InputError(
            f"X must have a row for each value of y, but their shapes are {inputs.shape} "
            f"and {labels.shape}."
        )
    inputs = inputs[:, None] if inputs.ndim == 1 else inputs
    check_shape(len(inputs), inputs.shape[1] + 1)
    names = X.columns if isinstance(X, pd.DataFrame) else default_names(inputs.shape[1])
    frame = pd.DataFrame(dict(enumerate([*inputs.T, labels.ravel()])))
    return from_frame(frame.set_axis([*names, getattr(y, "name", None) or "y"], axis=1))


def from_dataset(data: Dataset) -> pd.DataFrame:
    """The points as a table, classes by name. There may be no rows."""
    labels = pd.Series(data.classes, dtype="str").iloc[data.y] if data.classes else None
    y = data.y if labels is None else _column(data.target, labels) if data.m else labels.array
    names = unique([*data.features, data.target])
    return pd.DataFrame(dict(zip(names, [*data.X.T, y], strict=True)))


def cells_of(column: pd.Series[Any]) -> list[str]:
    """A column as it is written out: a gap is empty, and a number reads back exactly."""
    if is_numeric_dtype(column):
        return ["" if value != value else number_label(value) for value in column.tolist()]
    return [str(text) for text in column.fillna("").tolist()]


def noted(table: pd.DataFrame, notes: Iterable[str]) -> pd.DataFrame:
    """Attach sentences on how the table was read. As one text, they cost pandas nothing to copy."""
    table.attrs["notes"] = "\n".join(notes)
    return table


def notes_of(table: pd.DataFrame) -> list[str]:
    return str(table.attrs.get("notes", "")).splitlines()


def note_on(name: str, remark: str = "") -> str:
    """A note about one column, which is repeated wherever that column is used."""
    return f"In {quoted(name)}, {remark}"
