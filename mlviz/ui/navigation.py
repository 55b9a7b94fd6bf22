"""The frame round every page: the menu and the language."""

import streamlit as st

from mlviz.scenes import CHAPTERS, module_name
from mlviz.ui import slots
from mlviz.words import say, speaking


def script_of(page: str) -> str:
    """A page's script, relative to app.py."""
    return f"pages/{module_name(page)}.py"


def run() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=290)
    with speaking(slots.language()):
        menu = {"": [st.Page(script_of("home"), title="mlviz", default=True)]}
        for chapter, pages in CHAPTERS.items():
            menu[say(chapter)] = [
                st.Page(script_of(name), title=say(title), url_path=name)
                for name, title in pages.items()
            ]
        st.navigation(menu, position="top").run()
