"""The data that a page uses, as a table to edit or to download."""

import csv
import io

import pandas as pd

from mlviz.data import edits, frames
from mlviz.data.dataset import Task
from mlviz.player.export import csv_cell
from mlviz.settings import loading
from mlviz.settings.common import PageSettings


def table_of(s: PageSettings, task: Task, table: pd.DataFrame | None) -> pd.DataFrame:
    """The user's whole table or, once points are placed by hand, the columns in the picture."""
    if table is not None and not s.edits:
        return table
    return frames.from_dataset(edits.apply(loading.original(s, task, table), s.edits))


def csv_of(table: pd.DataFrame) -> bytes:
    """A file that reads back as the same table, and in which a spreadsheet runs nothing."""
    columns = [map(csv_cell, [name, *column.tolist()]) for name, column in table.items()]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # quoted, no text is a comment
    for row in zip(*columns, strict=True):
        writer.writerow(["NA"] * len(row) if row.count("") == len(row) else row)  # not a blank line
    return text.getvalue().encode("utf-8-sig")
