"""Pasting a table, and editing the data in one."""

import streamlit as st

from mlviz.data import frames
from mlviz.data.dataset import Task
from mlviz.data.reader import read
from mlviz.errors import InputError, refuse_over
from mlviz.live import sheet
from mlviz.settings.common import OWN_FILE
from mlviz.ui import own_data, preview
from mlviz.ui.state import Page

MOST_EDITED = 200_000  # cells
PASTED = "pasted.csv"


@st.dialog("Paste a table", width="large")
def paste(page: Page) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "Copy cells from a spreadsheet, or the text of a CSV file, with or without a header",
            height=280,
            placeholder="hours\tscore\n1.5\t48\n4\t71",
        )
        submitted = st.form_submit_button("Use this table", type="primary")
    if submitted:
        try:
            own_data.adopt(page, PASTED, read(text.encode(errors="replace"), PASTED))
            st.rerun()
        except InputError as error:
            preview.problem(str(error))


@st.dialog("Edit the data", width="large")
def edit(page: Page, task: Task) -> None:
    s = page.settings
    try:
        table = sheet.table_of(s, task, page.table)
        refuse_over(table.size, MOST_EDITED, "cells to edit here", "Use a spreadsheet.")
        with st.form("edit", border=False):
            st.caption("Double-click a cell to change it. Add rows at the bottom.")
            edited = st.data_editor(table, num_rows="dynamic", hide_index=True, height=380)
            submitted = st.form_submit_button("Use this table", type="primary")
        if submitted:
            name = s.file if s.dataset == OWN_FILE else f"{s.dataset}-edited.csv"
            table = frames.noted(frames.from_frame(edited), ["Edited by hand."])
            own_data.adopt(page, name, table)
            page.change({"positive": s.positive, "negative": s.negative})
            st.rerun()
    except InputError as error:
        preview.problem(str(error))
