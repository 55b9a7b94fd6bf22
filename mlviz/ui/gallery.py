"""The app's home page."""

import streamlit as st

from mlviz.hosts import home, onward
from mlviz.ui import slots
from mlviz.words import say


def show() -> None:
    """Show the title and the language switch, over the course and its topics."""
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(say(home.TITLE), anchor=False)
        slots.language_switch()
    with st.container(key="gallery"):
        st.html(home.html(onward.IN_APP))
