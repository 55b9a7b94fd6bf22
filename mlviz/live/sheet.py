"""The data that a page uses, as a table to edit or to download."""

import csv
import io

import numpy as np
import pandas as pd

from mlviz.data import edits, frames, parts
from mlviz.data.dataset import Task
from mlviz.data.names import ALL, joined, unique
from mlviz.data.own import Files
from mlviz.data.table import Table
from mlviz.errors import InputError
from mlviz.player.export import csv_cell
from mlviz.player.scene import Changes
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE, READING, PageSettings


def table_of(s: PageSettings, task: Task, files: Files) -> pd.DataFrame:
    """Every row and every column, with the edits made by hand applied.

    The rows of a validation or a test file are in it too, and a column names each row's part.
    """
    table, part = _whole(s, task, files)
    if not s.edits:
        return table.reset_index(drop=True)
    before = loading.original(s, task, files)
    after = edits.apply(before, s.edits)
    points = frames.from_dataset(after).frame().set_axis(after.rows)
    gone = table.index if after.drawn else pd.Index(np.setdiff1d(before.rows, after.rows))
    added = points[after.rows < 0].assign(**({part: parts.NAMES[0]} if part else {}))
    table = table.drop(index=gone)
    moved = [int(numbers[0]) for verb, numbers in edits.parse(s.edits) if verb == "move"]
    rows = table.index.intersection(points.index).intersection(pd.Index(moved))
    for name in map(str, points):
        if table[name].dtype != points[name].dtype:  # as with true and false
            table[name], points[name], added[name] = (
                frames.as_text(frames.columns_of(each)[name]).set_axis(each.index)
                for each in (table, points, added)
            )
        table.loc[rows, name] = points.loc[rows, name]
    return pd.concat([table, added], ignore_index=True)


def _whole(s: PageSettings, task: Task, files: Files) -> tuple[pd.DataFrame, str]:
    """The table before any edit, with the rows' names as its index, and its column of parts."""
    if s.dataset != OWN_FILE:
        data = loading.source(s)
        return frames.from_dataset(data).frame().set_axis(data.rows), ""
    file, choice = loading.own(s, task, files)
    if file.kind == "dataset":
        data = file.dataset(choice)
        return frames.from_dataset(data).frame().set_axis(data.rows), ""
    table, name = file.read(choice.reading), file.outline(choice).part
    if not (choice.validation or choice.test):
        return table.frame(), name
    columns, part, rows, _ = parts.joined(table, parts.named_in(table, name), choice, [])
    name = name or unique([*columns, "part"])[-1]
    named = pd.Series(np.take([*parts.NAMES, ""], part), dtype="str").mask(part == parts.UNNAMED)
    return Table({**columns, name: named}).frame().set_axis(rows), name


def choices_for(s: PageSettings, task: Task, files: Files) -> Changes:
    """The settings under which `table_of`, as a file of its own, shows the same data."""
    changes = {name: "" for name in (*READING, "edits", "validation", "test") if name != "keep"}
    try:
        data = loading.original(s, task, files)
    except InputError:
        return changes
    if s.edits and s.features == ALL and s.dataset == OWN_FILE:  # an index may no longer count
        changes["features"] = joined(data.columns)
    return changes | ({"part": ""} if s.validation or s.test else {})


def csv_of(table: pd.DataFrame) -> bytes:
    """A file that reads back as the same table, and in which a spreadsheet runs nothing."""
    columns = [map(csv_cell, [name, *column.tolist()]) for name, column in table.items()]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # quoted, no text is a comment
    for row in zip(*columns, strict=True):
        writer.writerow(["NA"] * len(row) if row.count("") == len(row) else row)  # not a blank line
    return text.getvalue().encode("utf-8-sig")
