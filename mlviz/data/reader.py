"""Files and DataFrames -> one kind of table."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mlviz.data import frames, stand_ins
from mlviz.data.errors import Question
from mlviz.data.files import delimited, download, libsvm, octave, orange, variables, weka, workbook
from mlviz.data.limits import check_bytes
from mlviz.data.names import quoted
from mlviz.data.notes import Note
from mlviz.data.reading import SEPARATORS, UNTOLD, Reading
from mlviz.data.table import DataTable
from mlviz.data.text import decode, encoding_of
from mlviz.errors import InputError
from mlviz.words import say, sentences

MOST_SHEETS_TRIED = 10


def read(content: bytes | pd.DataFrame, name: str, told: Reading = UNTOLD) -> DataTable:
    """Read a file's bytes or a DataFrame. An error names the file."""
    if isinstance(content, bytes):
        try:
            check_bytes(len(content))
            layout_is_told = replace(told, keep=(), decimal="") != UNTOLD
            if not layout_is_told and (downloaded := download.read(content)):
                return downloaded
            table = _read_file(content, told)
        except Question as question:
            raise Question(f"{quoted(name, 80)}: {question.text}", question.offers) from None
        except InputError as error:
            cause = sentences(say("Cannot read {file}.", file=quoted(name, 80)), str(error))
            raise type(error)(cause) from None
    else:
        table = frames.from_frame(content)
    if "stand-ins" in told.keep:
        return table
    return stand_ins.as_gaps(table)


def kind_of(content: bytes) -> str:
    """Tell a workbook, a .mat file and text apart by their first bytes, as names often mislead."""
    if content.startswith((workbook.XLSX, workbook.XLS)):
        return "workbook"
    if content.startswith(b"MATLAB ") and b"MAT-file" in content[:20]:
        return "mat"
    return "text"


def sheets_in(content: object) -> tuple[str, ...]:
    """List the sheets of a sound workbook. Anything else has none."""
    with suppress(InputError):
        if isinstance(content, bytes) and kind_of(content) == "workbook":
            return workbook.sheet_names(content)
    return ()


def could_read(content: object) -> bool:
    """Say whether another separator, sheet or header makes a table of a file that gave a Misfit."""
    assert isinstance(content, bytes)
    if sheets := sheets_in(content):
        readings = [Reading(sheet=name) for name in sheets[:MOST_SHEETS_TRIED]]
    else:
        readings = [Reading(separator=separator) for separator in SEPARATORS]
    for told in [*readings, Reading(header="false")]:
        with suppress(InputError):
            table = _read_file(content, told)
            if len(table) > 1 and len(table.columns) > 1:
                return True
    return False


def _read_file(content: bytes, told: Reading) -> DataTable:
    kind = kind_of(content)
    if kind == "workbook":
        return workbook.read(content, told)
    if kind == "mat":
        from mlviz.data.files import matlab  # SciPy is slow to import

        return matlab.read(content)
    encoding = told.encoding or encoding_of(content)
    text = _with_lines_blanked(decode(content, encoding), int(told.skip or 0))
    if not told.separator and octave.is_one(text):
        matrices = octave.matrices(text)
        return variables.table(list(matrices), matrices.get)
    if not told.separator and libsvm.is_one(text):
        return libsvm.read(text)
    table = _read_rows(text, told)
    note = Note(lambda: say("The encoding is {encoding}.", encoding=encoding), routine=True)
    return replace(table, notes=(note, *table.notes), found=replace(table.found, encoding=encoding))


def _read_rows(text: str, told: Reading) -> DataTable:
    """Read text that has a row on each line, under Weka's heading, Orange's or any other."""
    if told.header != "false":
        if not told.separator and weka.is_one(text):
            return weka.read(text, told)
        if orange.is_one(text):
            return orange.read(text, told)
    return delimited.read(text, told)


def _with_lines_blanked(text: str, count: int) -> str:
    """Empty the first lines, so that the others keep their numbers."""
    rest = text.split("\n", count)[count:]
    return "\n" * count + "".join(rest)
