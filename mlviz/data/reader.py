"""Files, DataFrames and arrays -> one kind of table."""

import io
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlviz.data.dataset import default_names
from mlviz.errors import InputError

TableLike = str | PathLike[str] | pd.DataFrame | tuple[ArrayLike, ArrayLike]


def as_table(data: TableLike) -> pd.DataFrame:
    """A table with text column names, from anything that `mlviz.run` takes as data."""
    if isinstance(data, pd.DataFrame):
        return data.rename(columns=str)
    if isinstance(data, tuple):
        X = np.asarray(data[0]).reshape(len(np.asarray(data[1])), -1)
        return pd.DataFrame(X, columns=default_names(X.shape[1])).assign(y=np.asarray(data[1]))
    try:
        return read(Path(data).read_bytes(), Path(data).name)
    except OSError as error:
        raise InputError(f"Cannot read {data}: {error.strerror}.") from None


def read(content: bytes, name: str) -> pd.DataFrame:
    """The table in a file's bytes."""
    try:
        text = content.decode("utf-8-sig")
        separator = "," if "," in text else r"\s+"
        table = pd.read_csv(io.StringIO(text), sep=separator, header=None)
        if pd.to_numeric(table.iloc[0], errors="coerce").isna().all():
            return pd.read_csv(io.StringIO(text), sep=separator)
    except ValueError as error:
        raise InputError(f"Cannot read {name} as a table: {error}") from None
    return table.set_axis([*default_names(table.shape[1] - 1), "y"], axis=1)
