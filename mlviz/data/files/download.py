"""A table that mlviz saved. Every row in it is data, so nothing is guessed."""

import csv
import io
import re

import pandas as pd
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from mlviz.data import frames
from mlviz.data.files.table import DISARMED, labels
from mlviz.data.names import unique
from mlviz.data.table import DataTable

# Such a file begins with a byte order mark, has all its text in quotes, and writes 1 as 1.0.
_TEXT = rb'(?:"[^"]*+")++'
_NUMBER = rb"-?(?:[0-9]++\.[0-9]++(?:e[-+][0-9]++)?|[0-9]e[-+][0-9]++|inf)"
_CELL = rb"(?:%b|%b)" % (_TEXT, _NUMBER)
_HEADER = rb"%b(?:,%b)*+\r\n" % (_TEXT, _TEXT)
_ROW = rb"%b(?:,%b)*+\r\n" % (_CELL, _CELL)
_BEGINNING = re.compile(rb"\xef\xbb\xbf(%b)(?:%b){1,50}+" % (_HEADER, _ROW))


def read(content: bytes) -> DataTable | None:
    """Read a file that begins and ends as mlviz writes one. Give None for any other."""
    beginning = _BEGINNING.match(content)
    last_line = content[content.rfind(b"\r\n", 0, -2) + 2 :]
    if not (beginning and re.fullmatch(_ROW, last_line)):
        return None
    try:
        types = _column_types(beginning[0].decode("utf-8-sig"))
        cells = read_csv(
            pa.py_buffer(content)[beginning.end(1) :],
            ReadOptions(column_names=list(types), use_threads=False),
            ParseOptions(newlines_in_values=True),
            ConvertOptions(column_types=types),
        )
    except (ValueError, csv.Error):
        return None
    text_columns = [name for name in types if types[name] == pa.string()]
    if len(text_columns) == len(types):  # many programs quote every cell
        return None
    frame = cells.to_pandas(use_threads=False)
    for name in text_columns:
        codes, texts = pd.factorize(frame[name])
        frame[name] = labels(pd.Series(texts), codes)
    return frames.from_frame(frame)


def _column_types(beginning: str) -> dict[str, pa.DataType]:
    """Name the columns. One holds numbers if any of its first cells is not in quotes."""
    header, *rows = csv.reader(io.StringIO(beginning, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    names = unique(re.sub(DISARMED, r"\1", name) for name in header)
    types = {}
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        has_numbers = any(isinstance(cell, float) for cell in cells)
        types[name] = pa.float64() if has_numbers else pa.string()
    return types
