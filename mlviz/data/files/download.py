"""A table that mlviz saved. Every row in it is data, so nothing is guessed."""

import io
import re

import numpy as np
import pandas as pd

from mlviz.data import frames
from mlviz.data.files.table import DISARMED, labels
from mlviz.data.limits import check_shape
from mlviz.data.table import Table

_TEXT = rb'(?:"[^"]*+")++'
_FLOAT = rb"-?(?:[0-9]++\.[0-9]++(?:e[-+][0-9]++)?|[0-9]e[-+][0-9]++|inf)"
_HEADER = re.compile(rb"\xef\xbb\xbf%b(?:,%b)*+\r\n" % (_TEXT, _TEXT))
_ALL_QUOTED = re.compile(rb"(?:%b[,\r\n]++)++" % _TEXT)


def read(content: bytes) -> Table | None:
    """None unless it is written just so: a BOM, all text quoted, and 1 as 1.0."""
    if not (header := _HEADER.match(content)):
        return None
    width, cell = len(re.findall(_TEXT, header[0])), b"(?:%b|%b)" % (_TEXT, _FLOAT)
    rows = re.compile(rb"(?:%b(?:,%b){%d}\r\n)++" % (cell, cell, width - 1))
    if not rows.fullmatch(content, header.end()) or _ALL_QUOTED.fullmatch(content, header.end()):
        return None
    check_shape(content.count(b"\r\n") - 1, width)
    cells = pd.read_csv(
        io.BytesIO(content), header=None, dtype="str", na_filter=False, encoding_errors="replace"
    )
    names = cells.iloc[0].str.replace(DISARMED, r"\1", regex=True)
    body = {j: labels(column, np.arange(1, len(cells))) for j, column in cells.items()}
    return frames.from_frame(pd.DataFrame(body).set_axis(names, axis=1))
