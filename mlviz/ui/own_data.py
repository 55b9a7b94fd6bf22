"""Taking in a visitor's table, and handing it back. It stays in their session's memory."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlviz.data.dataset import Task
from mlviz.data.names import listed
from mlviz.errors import InputError
from mlviz.player.encoding import with_header
from mlviz.settings.common import OWN_DATA, OWN_FILE, PageSettings
from mlviz.ui.state import OwnData, Page

if TYPE_CHECKING:
    import pandas as pd

OPTIONS = "data-options"  # the key of the folded part of the picker
_LONGEST_FILE_NAME = 200


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload past 1 MB to a temporary file. With 0 it never does."""
    MultiPartParser.spool_max_size = 0


def no_choices() -> dict[str, Any]:
    """The settings that belong to one dataset, as they are before anything is chosen."""
    return {name: PageSettings.model_fields[name].default for name in OWN_DATA}


def uploader(page: Page) -> None:
    """Each upload gets a fresh widget, so that the same file can be loaded again."""
    key = f"upload-{st.session_state.get('uploads', 0)}"
    st.file_uploader(
        "Upload your own data",
        key=key,
        on_change=_upload,
        args=(page, key),
        label_visibility="collapsed",
    )


def _upload(page: Page, key: str) -> None:
    from mlviz.data.reader import read

    file, context = st.session_state[key], get_script_run_ctx()
    if file is None or context is None:
        return
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    # Streamlit would keep every upload's bytes until the session ends.
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    try:
        adopt(page, file.name, read(file.getvalue(), file.name))
    except InputError as error:
        page.problems, page.touched = [str(error)], True


def adopt(page: Page, name: str, table: pd.DataFrame) -> None:
    """Make this the visitor's data. Choices stay if they were made for it, or still fit it."""
    s, name = page.settings, name[-_LONGEST_FILE_NAME:]
    awaited = s.dataset == OWN_FILE and page.own is None
    named = {*(listed(s.features, list(table.columns)) or ()), s.target} - {""}
    changes = no_choices()
    if awaited and name == s.file:
        changes = {}
    elif (awaited or name == s.file) and named <= set(table.columns):
        changes = {"edits": ""}
    page.visitor.own = OwnData(name, table)
    page.change({**changes, "dataset": OWN_FILE, "file": name})
    st.session_state[OPTIONS] = True


def download(page: Page, task: Task) -> None:
    """Sent down the visitor's own connection: a download button's address is open to anyone."""
    from mlviz.live import sheet

    s = page.settings
    content = sheet.csv_of(sheet.table_of(s, task, page.table))
    stem = PurePath(s.file).stem if page.own else s.dataset
    page.visitor.download = with_header({"name": f"{stem}.csv", "id": uuid4().hex}, content)
