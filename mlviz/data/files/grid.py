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

SPACES = " "  # the separator of a whitespace table
SHEET = ""  # the separator of a workbook
PADDING = " \t\n\0\xa0\u3000\u200b\ufeff"
_BATCH = 500  # rows


@dataclass(frozen=True)
class Grid:
    """The cells, coded so that each distinct text is kept, and later examined, only once."""

    texts: "pd.Series[str]"  # the first is the empty one
    codes: NDArray[np.int32]  # (rows, columns): indices into `texts`
    lines: Indices  # where each row is in the file
    widths: Indices  # how many cells each row was written with
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        """Return the texts of one row's cells."""
        return list(self.texts.iloc[self.codes[index]])


def gather(records: Iterable[Record], separator: str) -> Grid:
    """Make a grid of the records that hold anything. Stop as soon as a limit is passed."""
    batches = [pd.Series([""], dtype="str")]  # so that the empty text has the code 0
    lines: list[int] = []
    widths: list[int] = []
    widest = 0
    filled = _filled(records)
    while batch := list(islice(filled, _BATCH)):
        batch_lines, rows = zip(*batch, strict=True)
        lines += batch_lines
        widths += map(len, rows)
        widest = max(widest, *map(len, rows))
        check_shape(len(lines), widest, SPARE_ROWS)
        cells = pd.Series(list(chain.from_iterable(rows)), dtype="str")
        batches.append(cells.str.strip(PADDING))
    if not lines:
        raise InputError(say("It is empty."))
    cell_codes, texts = pd.factorize(pd.concat(batches, ignore_index=True))
    codes = np.zeros((len(lines), widest), dtype=np.int32)
    is_written = np.arange(widest) < np.array(widths)[:, None]
    codes[is_written] = cell_codes[1:]
    kept = codes.any(axis=1)  # a row of nothing but padding is empty too
    return Grid(
        pd.Series(texts), codes[kept], np.array(lines)[kept], np.array(widths)[kept], separator
    )


def _filled(records: Iterable[Record]) -> Iterator[Record]:
    for line, cells in records:
        if len(cells) > MOST_COLUMNS:  # a spreadsheet may pad its rows far past the table
            if any(islice(cells, MOST_COLUMNS, None)):
                check_shape(1, len(cells))
            del cells[MOST_COLUMNS:]
        if any(cells):
            yield line, cells
