"""The visitor's own text on screen. It is escaped HTML, and never Markdown."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

from mlviz.words.numbers import count

if TYPE_CHECKING:
    import pandas as pd

ROWS, COLUMNS, NOTES = 5, 30, 12


def problem(message: str) -> None:
    st.html(f'<div class="problem" role="alert"><p>{escape(message)}</p></div>')


def remarks(sentences: Iterable[str]) -> None:
    if text := " ".join(sentences):
        st.html(f'<p class="remarks">{escape(text)}</p>')


def of_table(table: pd.DataFrame) -> str:
    """The first rows, what each column holds, and how the file was read."""
    from mlviz.data import frames

    m, n = table.shape
    columns = [
        [str(name), "numbers" if column.dtype.kind == "f" else "text", *frames.cells_of(column)]
        for name, column in table.iloc[:ROWS, :COLUMNS].items()
    ]
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape(cell[:40])}</td>' for cell in row)}</tr>"
        for row in zip(*columns, strict=True)
    )
    cut = f", of which {COLUMNS} are shown" if n > COLUMNS else ""
    said = [f"{count(m, 'row')} and {count(n, 'column')}{cut}.", *frames.notes_of(table)[:NOTES]]
    return (
        '<div class="preview" role="region" aria-label="Preview" tabindex="0">'
        f'<table>{rows}</table></div><p class="remarks">{escape(" ".join(said))}</p>'
    )
