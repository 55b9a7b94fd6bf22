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
from mlviz.data.table import Column, Table

_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?"]


def read(text: str, head: Table, separator: str) -> Table | None:
    """None if anything in the file needs a closer look."""
    found, names = head.found, list(head.columns)
    start = 0
    for _ in range(int(found.skip) + head.named):
        start = text.index("\n", start) + 1
    unsettled = not found.decimal and separator != "," and text.find(".", start) >= 0
    if (
        unsettled
        or len(separator) != 1
        or not separator.isascii()
        or not all(note.routine for note in head.notes)
    ):
        return None
    numeric = [isinstance(column, np.ndarray) for column in head.columns.values()]
    types = {
        n: pa.float64() if is_one else pa.string() for n, is_one in zip(names, numeric, strict=True)
    }
    try:
        cells = csv.read_csv(
            pa.py_buffer(text.encode())[len(text[:start].encode()) :],
            csv.ReadOptions(column_names=names, use_threads=False, block_size=2**20),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                column_types=types, null_values=_GAPS, decimal_point=found.decimal or "."
            ),
        )
    except ValueError:
        return None
    columns: dict[str, Column] = {}
    for name, is_one, column in zip(names, numeric, cells.columns, strict=True):
        if is_one:
            columns[name] = values = column.to_numpy()
            with np.errstate(all="ignore"):
                if values[-1] and abs(np.nansum(values[:-1]) / values[-1] - 1) < 1e-3:
                    return None  # a total, under any name
            continue
        coded = column.combine_chunks().dictionary_encode()
        codes = coded.indices.to_numpy()
        texts = pd.Series(coded.dictionary, dtype="str").str.strip(PADDING)
        numbers = texts.str.fullmatch(r"[-+.,0-9eE]+").to_numpy(bool)[codes].mean() > 0.5
        rare = np.bincount(codes) <= summaries.MOST_NAMED
        odd = texts.str.contains("^(?:#|%|//)|\n|(?i:subtotal)") | (
            texts.str.contains(summaries.NAMED) & rare
        )
        if numbers or odd.any() or not texts[codes[-1]]:
            return None
        columns[name] = labels(texts, codes)
    if np.all([pd.isna(column) for column in columns.values()], axis=0).any():
        return None
    check_shape(cells.num_rows, len(names))
    return replace(head, columns=columns)
