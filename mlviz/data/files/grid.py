"""A file's cells as text, before anything is known about the table in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data.limits import MOST_COLUMNS, SPARE_ROWS, check_shape
from mlviz.errors import InputError
from mlviz.words import say

Record = tuple[int, list[str]]  # a line's number and its cells
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

SPACES, SHEET = " ", ""  # the separators of a whitespace table and of a workbook
_BATCH = 500
PADDING = " \t\n\0\xa0\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Grid:
    """Each distinct text is kept, and later examined, once."""

    texts: "pd.Series[str]"  # the first is the empty one
    codes: NDArray[np.int32]  # (rows, columns): indices into `texts`
    lines: Indices  # where each row is in the file
    counts: Indices  # how many cells it was written with
    separator: str

    def row(self, index: int) -> list[str]:
        return list(self.texts.iloc[self.codes[index]])


def gather(records: Iterable[Record], separator: str) -> Grid:
    """The grid of the records that hold anything. Stops as soon as a limit is passed."""
    parts, lines, counts = [pd.Series([""], dtype="str")], list[int](), list[int]()
    width, filled = 0, _filled(records)
    while batch := list(islice(filled, _BATCH)):
        numbers, rows = zip(*batch, strict=True)
        lines += numbers
        counts += map(len, rows)
        width = max(width, *map(len, rows))
        check_shape(len(lines), width, SPARE_ROWS)
        parts.append(pd.Series(list(chain.from_iterable(rows)), dtype="str").str.strip(PADDING))
    if not lines:
        raise InputError(say("It is empty."))
    flat, texts = pd.factorize(pd.concat(parts, ignore_index=True))
    codes = np.zeros((len(lines), width), dtype=np.int32)
    codes[np.arange(width) < np.array(counts)[:, None]] = flat[1:]
    kept = codes.any(axis=1)
    return Grid(
        pd.Series(texts), codes[kept], np.array(lines)[kept], np.array(counts)[kept], separator
    )


def _filled(records: Iterable[Record]) -> Iterator[Record]:
    for line, cells in records:
        if len(cells) > MOST_COLUMNS:  # a spreadsheet may pad its rows far past the table
            if any(islice(cells, MOST_COLUMNS, None)):
                check_shape(1, len(cells))
            del cells[MOST_COLUMNS:]
        if any(cells):
            yield line, cells
