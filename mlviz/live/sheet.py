"""The data that a page uses, as a table to edit or to download."""

import csv
import io
import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlviz.data import edits, frames, parts, unlabelled
from mlviz.data.choice import NO_TARGET, Choice, TableFile
from mlviz.data.dataset import Task
from mlviz.data.names import ALL, joined, number_label, quoted, unique
from mlviz.data.outline import Outline
from mlviz.data.own import Files
from mlviz.data.reading import NO_PART, UNTOLD, Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError
from mlviz.player.export import csv_cell
from mlviz.player.scene import Changes
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE, READING, PageSettings
from mlviz.words import say
from mlviz.words.numbers import as_typed

_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def table_of(s: PageSettings, task: Task, files: Files) -> pd.DataFrame:
    """Give every row and every column, with the edits made by hand applied.

    The rows of a validation or a test file are in it too, and a column names each row's part.
    """
    table, part = _unedited(s, task, files)
    if s.edits:
        table = _edited(table, part, loading.outcome_of_edits(s, task, files))
    return table.reset_index(drop=True)


def _edited(table: pd.DataFrame, part: str, outcome: edits.Outcome) -> pd.DataFrame:
    rows = [] if outcome.cleared else table.index.tolist()
    table = table.reindex([row for row in rows + outcome.added if row not in outcome.removed])
    if part:
        table.loc[table.index.isin(outcome.added), part] = parts.NAMES[0]
    for row, cells in outcome.cells.items():
        for name, cell in cells.items():
            if row not in table.index or name not in table:
                continue
            if _holds_numbers(table[name]):
                table.at[row, name] = float(cell)
            else:
                table.at[row, name] = cell if isinstance(cell, str) else number_label(cell)
    return table


def _unedited(s: PageSettings, task: Task, files: Files) -> tuple[pd.DataFrame, str]:
    """Give the table with the rows' names as its index, and the name of its column of parts."""
    if s.dataset != OWN_FILE:
        data = loading.source(s)
        return frames.from_dataset(data).frame().set_axis(data.rows), ""
    file, choice = loading.own(s, task, files)
    if file.kind == "dataset":
        data = file.dataset(choice)
        return frames.from_dataset(data).frame().set_axis(data.rows), ""
    widened = unlabelled.with_column_for_labels(file, choice)
    table = _AsWritten(widened or file).read(choice.reading)
    name = file.outline(choice).part
    if not (choice.validation or choice.test):
        return table.frame(), name
    choice = replace(
        choice,
        validation=choice.validation and _AsWritten(choice.validation),
        test=choice.test and _AsWritten(choice.test),
    )
    columns, part, rows, _ = parts.joined(table, parts.named_in(table, name), choice, [])
    name = name or unique([*columns, "part"])[-1]
    named = pd.Series(np.take([*parts.NAMES, ""], part), dtype="str").mask(part == parts.UNNAMED)
    return DataTable({**columns, name: named}).frame().set_axis(rows), name


@dataclass(frozen=True)
class _AsWritten:
    """A file in which codes such as 01234 are text, since as numbers they would lose digits."""

    file: TableFile

    @property
    def name(self) -> str:
        return self.file.name

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        table = self.file.read(reading)
        columns = dict(table.columns)
        for name, codes in table.codes.items():
            columns[name] = codes.fillna(frames.as_text(columns[name]))
        return replace(table, columns=columns)

    def outline(self, choice: Choice) -> Outline:
        return self.file.outline(choice)


def as_texts(table: pd.DataFrame) -> pd.DataFrame:
    """Write every cell as text, for an editor. One that knew of numbers would drop a typo."""
    columns = frames.columns_of(table)
    return pd.DataFrame({name: frames.as_text(column) for name, column in columns.items()})


def from_texts(texts: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Read an editor's cells back. Columns that held numbers in `like` must still do so."""
    table = texts.reset_index(drop=True)
    for name in map(str, like):
        if _holds_numbers(like[name]):
            cells = enumerate(table[name].fillna(""), start=1)
            table[name] = np.array([_number(str(text), name, row) for row, text in cells])
        else:
            table[name] = table[name].astype("str")
    return table


def _number(text: str, column: str, row: int) -> float:
    """Read a typed number, with a decimal point or a decimal comma. An empty cell is a gap."""
    typed = as_typed(text).strip().replace("−", "-")
    if not typed:
        return math.nan
    where = {"text": quoted(text), "row": row, "column": quoted(column)}
    if _THOUSANDS_OR_DECIMALS.fullmatch(typed):
        raise InputError(
            say(
                "{text} in row {row:,} of {column} can be read in two ways. "
                "Write {whole} or {decimal}.",
                whole=typed.replace(",", ""),
                decimal=typed.replace(",", "."),
                **where,
            )
        )
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        message = say(
            "{text} in row {row:,} of {column} is not a number. Mend it, or leave the cell empty.",
            **where,
        )
        raise InputError(message) from None


def _holds_numbers(column: "pd.Series[float] | pd.Series[str]") -> bool:
    return column.dtype.kind == "f"


def choices_for(s: PageSettings, task: Task, files: Files) -> Changes:
    """Give the settings under which `table_of`, as a file of its own, shows the same data."""
    changes = {name: getattr(s, name) for name in ("features", "target", "positive", "negative")}
    changes |= {name: "" for name in (*READING, "edits", "validation", "test") if name != "keep"}
    changes["part"] = "" if s.validation or s.test else s.part
    try:
        data = loading.original(s, task, files)
    except InputError:
        return changes
    if s.dataset == OWN_FILE and data.has_labels:  # a file may have declared it
        changes["target"] = data.target
    if s.edits and s.features == ALL and s.dataset == OWN_FILE:  # an index may no longer count
        changes["features"] = joined(data.columns)
    return changes


def in_use(s: PageSettings, task: Task, files: Files) -> tuple[pd.DataFrame, Changes]:
    """Give only the cells that a run uses, and the settings under which they give the same run.

    A dropped row stays as a row of gaps, because edits and splits know each row by its place.
    """
    data = loading.original(s, task, files)
    table, part = _unedited(s, task, files)
    edited_on = [table.columns[number] for number in edits.columns_named(s.edits)]
    used = {*data.columns, data.target, part, *edited_on}
    kept = [name for name in table if name in used]
    rows = table.index
    if not edited_on:
        rows = rows.intersection([*data.rows, *(data.test.rows if data.test else ())])
    places = {table.columns.tolist().index(name): place for place, name in enumerate(kept)}
    changes = dict.fromkeys((*READING, "validation", "test"), "")
    changes |= {
        "features": joined(data.columns),
        "target": data.target or NO_TARGET,
        "part": part or NO_PART,
        "keep": ",".join(sorted({*s.keep, "stand-ins"})),  # stand-ins were judged already
        "edits": edits.renumbered(s.edits, places),
    }
    return table.loc[rows, kept].reindex(range(rows.max() + 1)), changes


def csv_of(table: pd.DataFrame) -> bytes:
    """Write a file that reads back as the same table, and in which a spreadsheet runs nothing."""
    columns = [map(csv_cell, [name, *column.tolist()]) for name, column in table.items()]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # quoted, no text is a comment
    for row in zip(*columns, strict=True):
        is_empty = all(cell == "" for cell in row)
        writer.writerow(["NA"] * len(row) if is_empty else row)  # a blank line would be skipped
    return text.getvalue().encode("utf-8-sig")
