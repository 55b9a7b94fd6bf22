"""Pasting a table, and editing the data in one. Neither ever replaces a file."""

from pathlib import PurePath

import streamlit as st

from mlviz.errors import InputError, refuse_over
from mlviz.live import links
from mlviz.live.visitor import Visitor
from mlviz.settings.common import OWN_FILE
from mlviz.settings.controls import written
from mlviz.ui import preview, slots
from mlviz.words import later, say, speaking

MOST_EDITED = 200_000  # cells
PASTED = "pasted.csv"
OPEN = "dialog"


def show(visitor: Visitor, asked: dict[str, str] | None) -> None:
    """Show the dialog asked for. It stays until a button closes it, so nothing typed is lost."""
    if asked:
        st.session_state[OPEN] = asked
    if asked := st.session_state.get(OPEN):
        title = say("Paste a table") if asked["name"] == "paste" else say("Edit the data")
        st.dialog(title, width="large", dismissible=False)(_contents)(visitor, asked)


def _contents(visitor: Visitor, asked: dict[str, str]) -> None:
    with speaking(slots.language()):  # a dialog runs again without the page round it
        if asked["name"] == "paste":
            _paste(visitor)
        else:
            _edit(visitor, asked["link"])


def _close() -> None:
    st.session_state.pop(OPEN, None)
    st.rerun()


def _submitted() -> bool:
    with st.container(horizontal=True):
        submitted = st.form_submit_button(say("Use this table"), type="primary")
        if st.form_submit_button(say("Cancel")):
            _close()
    return submitted


def _paste(visitor: Visitor) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            say(
                "Copy cells from a spreadsheet, or the text of a CSV file, with or without a header"
            ),
            height=280,
            placeholder="x\ty\n1.5\t48\n4\t71",
        )
        submitted = _submitted()
    if submitted:
        try:
            event = visitor.add(PASTED, text.encode(errors="replace"), typed=True)
            slots.intake().hand(event, text)
            _close()
        except InputError as error:
            preview.problem(str(error))


def _edit(visitor: Visitor, link: str) -> None:
    from mlviz.live import sheet  # it imports pandas

    topic, s, _ = links.parse(link)
    task = topic.views[s.view].task_for(s) or "any"
    try:
        table = sheet.table_of(s, task, visitor.files)
        refuse_over(
            table.size,
            MOST_EDITED,
            later("Too large: {n} cells to edit here, and the limit is {most}."),
            say("Use a spreadsheet."),
        )
    except InputError as error:
        preview.problem(str(error))
        if st.button(say("Close")):
            _close()
        return
    with st.form("edit", border=False):
        st.caption(say("Double-click a cell to change it. Add rows at the bottom."))
        texts = st.data_editor(
            sheet.as_texts(table), num_rows="dynamic", hide_index=True, height=380
        )
        if not _submitted():
            return
    stem = PurePath(s.file).stem if s.dataset == OWN_FILE else s.dataset
    name = f"{stem.partition('-edited')[0]}-edited.csv"
    try:
        content = sheet.csv_of(sheet.from_texts(texts, like=table))
        event = visitor.add(name, content, typed=True)
    except InputError as error:
        preview.problem(str(error))
        return
    choices = sheet.choices_for(s, task, visitor.files)
    changes = {setting: written(value) for setting, value in choices.items()}
    slots.intake().hand(event | {"changes": changes}, content.decode())
    _close()
