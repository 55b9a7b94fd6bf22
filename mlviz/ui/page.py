"""A topic on screen: its heading, the explorer's slots, and what stands below the picture."""

import streamlit as st

from mlviz.errors import InputError
from mlviz.hosts import onward
from mlviz.live import experiment, explanation, glossary, links
from mlviz.scenes import TITLES, title_of, topic_named
from mlviz.ui import data_dialogs, figures, own_data, preview, slots
from mlviz.ui.slots import OnScreen


def show(name: str) -> None:
    """Draw a topic's page."""
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(title_of(topic_named(name)), anchor=False, width="content")
        slots.slot("tabs")
    shown = slots.shown()
    with st.sidebar:
        slots.slot("controls")
        of_file = own_data.show(shown.visitor if shown else None)
    figure_is_open = any(st.session_state.get(key) for key in ("figure", "history"))
    asked = slots.picture(name, follow=figure_is_open)
    if not shown or links.split(shown.link)[0].name != name:
        return
    if asked.restore:
        own_data.restore(shown.visitor, asked.restore)
    data_dialogs.show(shown.visitor, asked.dialog)
    with of_file:
        own_data.file_in_use(shown)
    with st.container(key="below", gap="xsmall"):
        _below(shown)


def _below(shown: OnScreen) -> None:
    topic, settings = experiment.settings_of(shown.link, shown.visitor.files)
    st.html(onward.below_page(onward.IN_APP, topic.name))
    try:
        figures.show(
            lambda: experiment.scene_of(shown.link, shown.visitor.files), shown.step, shown.width
        )
    except InputError as error:
        preview.problem(str(error))
    _explain(explanation.markdown(topic, settings), is_built_in=topic.name in TITLES)
    # Coloured in Python: st.code's own highlighter would hold up the picture.
    if source := explanation.source_html(topic, settings):
        st.html(source)


def _explain(markdown: str, is_built_in: bool) -> None:
    """Show an explanation. Only in our own is HTML allowed, for the terms that open an entry."""
    if not is_built_in:
        st.markdown(markdown)
        return
    marked, entries = glossary.with_terms(markdown)
    st.markdown(marked, unsafe_allow_html=True)
    if entries:
        st.html(entries)
