"""The frame round every page: the menu and the language."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from mlviz.live import folders
from mlviz.scenes import TITLES, module_name
from mlviz.ui import page, slots
from mlviz.words import say, speaking


def script_of(page: str) -> str:
    """A page's script, relative to app.py."""
    return f"pages/{module_name(page)}.py"


def entry_of(name: str, title: str) -> StreamlitPage:
    """Make a page's entry in the menu. A user's own page has no script."""
    if name in TITLES:
        return st.Page(script_of(name), title=say(title), url_path=name)
    return st.Page(partial(page.show, name), title=title, url_path=name)


def run() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=290)
    with speaking(slots.language()):
        menu = {"": [st.Page(script_of("home"), title="mlviz", default=True)]}
        for chapter, pages in folders.chapters().items():
            menu[say(chapter)] = [entry_of(name, title) for name, title in pages.items()]
        st.navigation(menu, position="top").run()
