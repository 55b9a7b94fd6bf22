"""Files, DataFrames and arrays -> one kind of table."""

from os import PathLike
from pathlib import Path

import pandas as pd
from numpy.typing import ArrayLike

from mlviz.data import frames
from mlviz.data.files import delimited, table, workbook
from mlviz.data.limits import MOST_BYTES, check_bytes
from mlviz.data.names import quoted
from mlviz.data.text import decode
from mlviz.errors import InputError

TableLike = str | PathLike[str] | pd.DataFrame | tuple[ArrayLike, ArrayLike]


def as_table(data: TableLike) -> pd.DataFrame:
    """The table in anything that `mlviz.run` takes as data."""
    if isinstance(data, pd.DataFrame):
        return frames.from_frame(data)
    if isinstance(data, tuple | list) and len(data) == 2:
        return frames.from_arrays(*data)
    if not isinstance(data, str | PathLike):
        raise InputError(f"data must be a path, a DataFrame or (X, y), not {type(data).__name__}.")
    try:
        with Path(data).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {data}: {error.strerror}.") from None
    return read(content, Path(data).name)


def read(content: bytes, name: str) -> pd.DataFrame:
    """The table in a file. Its first bytes say what it is, since names often mislead."""
    try:
        check_bytes(len(content), "the file")
        if content.startswith((workbook.XLSX, workbook.XLS)):
            return table.build(*workbook.read(content))
        if content.startswith(b"MATLAB ") and b"MAT-file" in content[:20]:
            from mlviz.data.files import matlab  # SciPy is slow to import

            return matlab.read(content)
        return table.build(*delimited.read(decode(content)))
    except InputError as error:
        raise InputError(f"Cannot read {quoted(name, 80)}. {error}") from None
