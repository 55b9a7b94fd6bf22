"""A long, clean file, read in bulk in the way that its first lines were read."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from mlviz.data.files import summaries
from mlviz.data.files.grid import PADDING
from mlviz.data.files.table import labels
from mlviz.data.limits import check_shape
from mlviz.data.table import Column, DataTable, Floats

_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?"]


def read(text: str, head: DataTable, separator: str) -> DataTable | None:
    """Read the text like its `head`, or give None if anything in it needs a closer look."""
    lines_above = int(head.found.skip) + (1 if head.named else 0)
    start = 0
    for _ in range(lines_above):
        start = text.index("\n", start) + 1
    if len(separator) != 1 or not separator.isascii():
        return None
    if not all(note.routine for note in head.notes):
        return None
    if not head.found.decimal and separator != "," and text.find(".", start) >= 0:
        return None  # a point further down may group thousands
    try:
        cells = _parse(text, start, head, separator)
    except ValueError:
        return None

    columns: dict[str, Column] = {}
    for name, cells_of_column in zip(head.columns, cells.columns, strict=True):
        if isinstance(head.columns[name], np.ndarray):
            column: Column | None = _numbers(cells_of_column)
        else:
            column = _labels(cells_of_column)
        if column is None:
            return None
        columns[name] = column
    is_empty_row = np.all([pd.isna(column) for column in columns.values()], axis=0)
    if is_empty_row.any():
        return None
    check_shape(cells.num_rows, len(columns))
    return replace(head, columns=columns)


def _parse(text: str, start: int, head: DataTable, separator: str) -> pa.Table:
    types = {
        name: pa.float64() if isinstance(column, np.ndarray) else pa.string()
        for name, column in head.columns.items()
    }
    first_byte = len(text[:start].encode())
    return csv.read_csv(
        pa.py_buffer(text.encode())[first_byte:],
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=2**20),
        csv.ParseOptions(delimiter=separator),
        csv.ConvertOptions(
            column_types=types, null_values=_GAPS, decimal_point=head.found.decimal or "."
        ),
    )


def _numbers(cells: pa.ChunkedArray) -> Floats | None:
    """Give a column of numbers, or None if it ends in its own total."""
    values: Floats = cells.to_numpy()
    last = values[-1]
    with np.errstate(all="ignore"):
        is_total = last != 0 and abs(np.nansum(values[:-1]) / last - 1) < 1e-3
    return None if is_total else values


def _labels(cells: pa.ChunkedArray) -> "pd.Series[str] | None":
    """Give a column of text, or None if it may hold numbers, comments or summaries."""
    coded = cells.combine_chunks().dictionary_encode()
    codes = coded.indices.to_numpy()
    texts = pd.Series(coded.dictionary, dtype="str").str.strip(PADDING)
    is_number = texts.str.fullmatch(r"[-+.,0-9eE]+").to_numpy(bool)
    if is_number[codes].mean() > 0.5:
        return None
    is_rare = np.bincount(codes) <= summaries.MOST_NAMED
    if (texts.str.contains(summaries.NAMED) & is_rare).any():
        return None
    if texts.str.contains("^(?:#|%|//)|\n|(?i:subtotal)").any():
        return None
    if not texts[codes[-1]]:  # a closing total may have no label
        return None
    return labels(texts, codes)
