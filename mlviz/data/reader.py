"""Files and DataFrames -> one kind of table."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mlviz.data import frames, stand_ins
from mlviz.data.errors import Question
from mlviz.data.files import delimited, download, libsvm, octave, variables, workbook
from mlviz.data.limits import check_bytes
from mlviz.data.names import quoted
from mlviz.data.notes import Note
from mlviz.data.reading import SEPARATORS, UNTOLD, Reading
from mlviz.data.table import Table
from mlviz.data.text import decode, encoding_of
from mlviz.errors import InputError
from mlviz.words import say, sentences

MOST_TRIED = 10  # sheets


def kind_of(content: bytes) -> str:
    """A file's first bytes say what it is, since names often mislead."""
    if content.startswith((workbook.XLSX, workbook.XLS)):
        return "workbook"
    return "mat" if content.startswith(b"MATLAB ") and b"MAT-file" in content[:20] else "text"


def sheets_in(content: object) -> tuple[str, ...]:
    with suppress(InputError):
        if isinstance(content, bytes) and kind_of(content) == "workbook":
            return workbook.sheet_names(content)
    return ()


def could_read(content: object) -> bool:
    """Whether another separator, sheet or header makes a table of a file that gave a Misfit."""
    assert isinstance(content, bytes)
    readings = [Reading(sheet=name) for name in sheets_in(content)[:MOST_TRIED]]
    for told in [*(readings or (Reading(mark) for mark in SEPARATORS)), Reading(header="false")]:
        with suppress(InputError):
            found = _read_file(content, told)
            if len(found) > 1 and len(found.columns) > 1:
                return True
    return False


def read(content: bytes | pd.DataFrame, name: str, told: Reading = UNTOLD) -> Table:
    if isinstance(content, bytes):
        try:
            check_bytes(len(content))
            if replace(told, keep=(), decimal="") == UNTOLD and (saved := download.read(content)):
                return saved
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
    if kind_of(content) == "workbook":
        return workbook.read(content, told)
    if kind_of(content) == "mat":
        from mlviz.data.files import matlab  # SciPy is slow to import

        return matlab.read(content)
    encoding = told.encoding or encoding_of(content)
    text, skip = decode(content, encoding), int(told.skip or 0)
    text = "\n" * skip + "".join(text.split("\n", skip)[skip:])  # lines keep their numbers
    if not told.separator and octave.is_one(text):
        matrices = octave.matrices(text)
        return variables.table(list(matrices), matrices.get)
    if not told.separator and libsvm.is_one(text):
        return libsvm.read(text)
    found = delimited.read(text, told)
    note = Note(lambda: say("The encoding is {encoding}.", encoding=encoding), routine=True)
    return replace(found, notes=(note, *found.notes), found=replace(found.found, encoding=encoding))
