"""Taking data from Python's arguments: a path, a DataFrame or (X, y)."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mlviz.data import frames, origins
from mlviz.data.limits import MOST_BYTES
from mlviz.data.own import OwnFile
from mlviz.errors import InputError
from mlviz.words import say

TableLike = str | PathLike[str] | pd.DataFrame | tuple[ArrayLike, ArrayLike] | NDArray[Any]


def file_of(data: TableLike, argument: str = "data") -> OwnFile:
    """Wrap what `mlviz.run` takes as data. What is not a path is named after its argument."""
    if isinstance(data, pd.DataFrame):
        return OwnFile(argument, data)
    if isinstance(data, tuple | list) and len(data) == 2:
        return OwnFile(argument, frames.frame_of(*data))
    if not isinstance(data, str | PathLike):
        raise InputError(
            say(
                "{argument} must be a path, a DataFrame or (X, y), not {kind}.",
                argument=argument,
                kind=type(data).__name__,
            )
        )
    try:
        with Path(data).expanduser().open("rb") as file:
            origins.remember(data)
            return OwnFile(Path(data).name, file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(
            say("Cannot read {path}: {cause}.", path=data, cause=error.strerror)
        ) from None
