"""Choosing the data: a built-in source and its knobs, or the visitor's own and its columns."""

import streamlit as st

from mlviz.data.dataset import Task
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.settings import loading
from mlviz.settings.common import KNOBS, OWN_FILE
from mlviz.ui import column_choice, own_data, preview, widgets
from mlviz.ui.state import Page

PASTE, DRAW, EDIT, DOWNLOAD = ACTIONS = (
    "Paste a table",
    "Draw from blank",
    "Edit in a table",
    "Download as CSV",
)
_MENU = "data-menu"
_BLANK = {"regression": "line", "binary": "blobs", "classes": "clusters", "any": "blobs"}


def show(page: Page, task: Task) -> None:
    _source(page, task)
    with st.container(key="own-data", horizontal=True, gap="xsmall"):
        own_data.uploader(page)
        action = st.menu_button(
            "Paste, draw…", ACTIONS, key=_MENU, on_click=_act, args=(page, task)
        )
    folded = st.expander("Data options", key=own_data.OPTIONS, on_change="rerun")
    if folded.open:
        with folded:
            _options(page, task)
    if action in (PASTE, EDIT):
        from mlviz.ui import data_dialogs  # it imports pandas

        if action == PASTE:
            data_dialogs.paste(page)
        else:
            data_dialogs.edit(page, task)


def _source(page: Page, task: Task) -> None:
    s, own = page.settings, page.visitor.own
    labels = dict(s.controls()["dataset"].options)
    if own and (page.own or s.dataset != OWN_FILE):
        labels[OWN_FILE] = f"Yours: {own.name}"
    names = [name for name in labels if loading.suits(name, task) or name == s.dataset]

    def choose(dataset: str) -> None:
        file = own.name if own and dataset == OWN_FILE else ""
        page.change({**own_data.no_choices(), "dataset": dataset, "file": file})

    state = widgets.bound(page, "dataset", s.dataset, choose, part=labels[OWN_FILE])
    st.selectbox("Data", names, format_func=labels.__getitem__, **state)
    if s.dataset in CATALOGUE:
        preview.remarks([CATALOGUE[s.dataset].credit])


def _act(page: Page, task: Task) -> None:
    action = st.session_state[_MENU]
    if action == DRAW:
        page.change({**own_data.no_choices(), "dataset": _BLANK[task], "edits": "clear"})
    elif action == DOWNLOAD:
        try:
            own_data.download(page, task)
        except InputError as error:
            page.problems = [str(error)]


def _options(page: Page, task: Task) -> None:
    view = page.topic.views[page.settings.view]
    column_choice.show(page, task)
    if page.table is not None:
        st.html(preview.of_table(page.table))
    for name in KNOBS:
        if name not in (*view.controls, *view.more):
            widgets.show(page, name)
