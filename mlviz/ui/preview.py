"""The visitor's own text on screen. It is escaped HTML, and never Markdown."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

from mlviz.words import say, sentences

if TYPE_CHECKING:
    import pandas as pd

ROWS = 5
COLUMNS = 30
NOTES = 20


def problem(message: str) -> None:
    """Show an error, as plain text."""
    st.html(f'<div class="problem" role="alert"><p>{escape(message)}</p></div>')


def remarks(notes: Iterable[str]) -> None:
    """Show remarks, if there are any, as plain text."""
    if text := sentences(*notes):
        st.html(f'<p class="remarks">{escape(text)}</p>')


def of_table(table: pd.DataFrame) -> str:
    """Write as HTML the first rows, what each column holds, and how the file was read."""
    from mlviz.data import frames

    m, n = table.shape
    columns = []
    for name, column in frames.columns_of(table.iloc[:ROWS, :COLUMNS]).items():
        holds = say("numbers") if column.dtype.kind == "f" else say("text")
        columns.append([name, holds, *frames.as_text(column).fillna("")])
    rows = "".join(map(_row, zip(*columns, strict=True)))
    summary = sentences(
        say("Rows: {rows:,}. Columns: {columns:,}.", rows=m, columns=n),
        say("The first {columns} are shown.", columns=COLUMNS) if n > COLUMNS else "",
        *table.attrs.get("notes", "").splitlines()[:NOTES],
    )
    return (
        f'<div class="preview" role="region" aria-label="{escape(say("Preview"))}" tabindex="0">'
        f'<table>{rows}</table></div><p class="remarks">{escape(summary)}</p>'
    )


def _row(cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<td>{escape(cell[:40])}</td>" for cell in cells) + "</tr>"
