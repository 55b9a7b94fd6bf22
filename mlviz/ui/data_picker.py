"""Choosing the data: a built-in source and its knobs, or a file and its columns."""

import streamlit as st

from mlviz.data.dataset import Task
from mlviz.errors import InputError
from mlviz.scenes import loading
from mlviz.scenes.settings import KNOBS, OWN_DATA, OWN_FILE
from mlviz.ui import widgets
from mlviz.ui.state import OwnData, Page


def show(page: Page, task: Task) -> None:
    s = page.settings
    labels = s.controls()["dataset"].options
    names = [name for name in labels if loading.suits(name, task) or name == s.dataset]
    state = widgets.bound(page, "dataset", s.dataset, lambda name: _switch(page, name))
    st.selectbox("Data", names, format_func=labels.__getitem__, **state)
    if s.dataset == OWN_FILE:
        st.file_uploader("Upload a table", key="upload", on_change=_upload, args=(page,))
    folded = st.expander("Data options", key="data-options", on_change="rerun")
    if folded.open:
        view = page.topic.views[s.view]
        with folded:
            for name in KNOBS:
                if name not in (*view.controls, *view.more):
                    widgets.show(page, name)


def _switch(page: Page, dataset: str) -> None:
    fresh = {name: type(page.settings).model_fields[name].default for name in OWN_DATA}
    if dataset == OWN_FILE and page.visitor.own:
        fresh["file"] = page.visitor.own.name
    page.change({**fresh, "dataset": dataset})


def _upload(page: Page) -> None:
    from mlviz.data.reader import read

    if file := st.session_state["upload"]:
        try:
            page.visitor.own = OwnData(file.name, read(file.getvalue(), file.name))
            if file.name != page.settings.file:
                _switch(page, OWN_FILE)
        except InputError as error:
            page.problems = [str(error)]
