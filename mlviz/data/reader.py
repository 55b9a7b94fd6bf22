"""Files and DataFrames -> one kind of table."""

from os import PathLike
from pathlib import Path

import pandas as pd
from numpy.typing import ArrayLike

from mlviz.data import frames, stand_ins
from mlviz.data.errors import Question
from mlviz.data.files import delimited, table, workbook
from mlviz.data.limits import MOST_BYTES, check_bytes
from mlviz.data.names import quoted
from mlviz.data.own import UNTOLD, OwnFile
from mlviz.data.reading import Reading
from mlviz.data.table import Table
from mlviz.data.text import decode
from mlviz.errors import InputError
from mlviz.words import say, sentences

TableLike = str | PathLike[str] | pd.DataFrame | tuple[ArrayLike, ArrayLike]


def file_of(data: TableLike, argument: str = "data") -> OwnFile:
    """Anything that `mlviz.run` takes as data. What is not a path is named after its argument."""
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
            return OwnFile(Path(data).name, file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(
            say("Cannot read {path}: {cause}.", path=data, cause=error.strerror)
        ) from None


def kind_of(content: bytes) -> str:
    """A file's first bytes say what it is, since names often mislead."""
    if content.startswith((workbook.XLSX, workbook.XLS)):
        return "workbook"
    return "mat" if content.startswith(b"MATLAB ") and b"MAT-file" in content[:20] else "text"


def sheets_in(content: object) -> tuple[str, ...]:
    return ()


def read(content: bytes | pd.DataFrame, name: str, told: Reading = UNTOLD) -> Table:
    if isinstance(content, bytes):
        try:
            found = _read_file(content, told)
        except Question as question:
            raise Question(f"{quoted(name, 80)}: {question.text}", question.offers) from None
        except InputError as error:
            cause = sentences(say("Cannot read {file}.", file=quoted(name, 80)), str(error))
            raise type(error)(cause) from None
    else:
        found = frames.from_frame(content)
    return found if "stand-ins" in told.keep else stand_ins.as_gaps(found)


def _read_file(content: bytes, told: Reading) -> Table:
    check_bytes(len(content))
    if kind_of(content) == "workbook":
        return frames.from_frame(table.build(*workbook.read(content)))
    if kind_of(content) == "mat":
        from mlviz.data.files import matlab  # SciPy is slow to import

        return matlab.read(content)
    return frames.from_frame(table.build(*delimited.read(decode(content))))
