"""Taking in a visitor's files, and showing how they were read. They stay in memory."""

from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlviz.errors import InputError
from mlviz.live import links
from mlviz.live.request import Json
from mlviz.live.visitor import MOST_FILES, Visitor
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.ui import preview, slots
from mlviz.ui.slots import OnScreen
from mlviz.words import say


def show(visitor: Visitor | None) -> DeltaGenerator:
    """Show the upload button and the data menu, and give the container that they are in."""
    container = st.container(key="own-data", gap="xsmall")
    with container:
        with st.container(key="upload", horizontal=True, gap="xsmall"):
            problem = _uploader(visitor, say("Upload your own data"))
            slots.slot("data")
        if problem:
            preview.problem(problem)
    return container


def file_in_use(shown: OnScreen) -> None:
    """Show the file's preview, and the way to add rows for validation and testing."""
    settings = links.parse(shown.link)[1]
    file = shown.visitor.files.get(settings.file) if settings.dataset == OWN_FILE else None
    if not file:
        return
    with suppress(InputError):  # the picture says why it cannot be read
        st.html(preview.of_table(file.table(loading.reading_of(settings))))
    with st.expander(say("Validation and test files")):
        for part, label in (("validation", say("Validation set")), ("test", say("Test set"))):
            if problem := _uploader(shown.visitor, label, part):
                preview.problem(problem)


def _uploader(visitor: Visitor | None, label: str, part: str | None = None) -> str:
    """Show an upload button, and give the reason if the last file was refused.

    Each upload gets a fresh widget, so that the same file can be loaded again.
    """
    intake = slots.intake()
    with intake.lock:  # the run before this one may still be taking a file in
        count = intake.uploads
    file = st.file_uploader(
        label, key=f"upload-{part}-{count}", label_visibility="visible" if part else "collapsed"
    )
    context = get_script_run_ctx()
    if file and visitor and context:
        with intake.lock:
            if intake.uploads == count:
                intake.uploads += 1
                intake.refused = {}
                try:
                    intake.hand(visitor.add(file.name, file.getvalue()) | {"part": part})
                except InputError as error:
                    intake.refused[part] = str(error)
        # Streamlit would keep every upload's bytes until the session ends.
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.rerun()
    return intake.refused.pop(part, "")


def restore(visitor: Visitor, offered: Json) -> None:
    """Take back the pasted and edited tables that the browser kept over a restart.

    The browser offers them with every run until it is answered, as any one run may be cut short.
    """
    intake = slots.intake()
    if offered["id"] == intake.restored:
        return
    for name, text in list(offered["tables"].items())[-MOST_FILES:]:
        with suppress(InputError):  # a link that needs it will ask for it
            visitor.add(name, text.encode(errors="replace"), typed=True)
    intake.restored = offered["id"]
    intake.hand(None)
    st.rerun()
