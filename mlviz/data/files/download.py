"""A table that mlviz saved. Every row in it is data, so nothing is guessed."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from mlviz.data import frames
from mlviz.data.files.table import DISARMED, labels
from mlviz.data.names import unique
from mlviz.data.table import Table

_TEXT = rb'(?:"[^"]*+")++'
_CELL = rb"(?:%b|-?(?:[0-9]++\.[0-9]++(?:e[-+][0-9]++)?|[0-9]e[-+][0-9]++|inf))" % _TEXT
_ROW = rb"%b(?:,%b)*+\r\n" % (_CELL, _CELL)
_HEAD = re.compile(rb"\xef\xbb\xbf(%b(?:,%b)*+\r\n)(?:%b){1,50}+" % (_TEXT, _TEXT, _ROW))


def read(content: bytes) -> Table | None:
    """None unless it begins and ends just so: a BOM, all text quoted, and 1 as 1.0."""
    head = _HEAD.match(content)
    if not (head and re.fullmatch(_ROW, content[content.rfind(b"\r\n", 0, -2) + 2 :])):
        return None
    try:
        text = io.StringIO(head[0].decode("utf-8-sig"), newline="")
        header, *rows = csv.reader(text, quoting=csv.QUOTE_NONNUMERIC)
        names = unique(re.sub(DISARMED, r"\1", name) for name in header)
        numeric = [float in map(type, cells) for cells in zip(*rows, strict=True)]
        types = {n: pa.float64() if f else pa.string() for n, f in zip(names, numeric, strict=True)}
        cells = read_csv(
            pa.py_buffer(content)[head.end(1) :],
            ReadOptions(column_names=names, use_threads=False),
            ParseOptions(newlines_in_values=True),
            ConvertOptions(column_types=types),
        )
    except (ValueError, csv.Error):
        return None
    if not any(numeric):  # many programs quote every cell
        return None
    frame = cells.to_pandas(use_threads=False)
    for name in np.compress(np.logical_not(numeric), names):
        codes, texts = pd.factorize(frame[name])
        frame[name] = labels(pd.Series(texts), codes)
    return frames.from_frame(frame)
