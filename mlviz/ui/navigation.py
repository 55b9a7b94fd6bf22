"""The frame round every page: the menu and the language."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from mlviz.live import folders
from mlviz.scenes import TITLES, module_name
from mlviz.ui import page, slots
from mlviz.words import say, speaking


def script_of(page: str) -> str:
    """Return the path of a page's script, relative to app.py."""
    return f"pages/{module_name(page)}.py"


def entry_of(name: str, title: str) -> StreamlitPage:
    """Make a page's entry in the menu. A user's own page has no script."""
    if name in TITLES:
        return st.Page(script_of(name), title=say(title), url_path=name)
    return st.Page(partial(page.show, name), title=title, url_path=name)


def run() -> None:
    """Build the menu, and run the chosen page."""
    st.set_page_config(layout="wide", initial_sidebar_state=290)
    with speaking(slots.language()):
        chapters = folders.chapters()
        home = st.Page(script_of("home"), title="mlviz", default=True)
        topics = [entry_of(*entry) for pages in chapters.values() for entry in pages.items()]
        chosen = st.navigation({"": [home], say("Topics"): topics}, position="top")
        headings = [
            _heading(say(chapter), next(iter(pages))) for chapter, pages in chapters.items()
        ]
        sidebar_name = _sidebar_name(say("Topics and settings"))
        st.html(f"<style>{''.join(headings)}{sidebar_name}</style>")
        chosen.run()


def _heading(chapter: str, first_page: str) -> str:
    """Write the style that names a chapter in the menu, above its first page. See app.css."""
    link = f'a[role="menuitem"][href$="/{_css_text(first_page)}"]'
    return f'{link} {{margin-top: 1.6rem}} {link}::before {{content: "{_css_text(chapter)}" / ""}}'


def _sidebar_name(name: str) -> str:
    """Write the style that names the sidebar's button on a phone, where it would be only »."""
    label = f'[data-testid="stExpandSidebarButton"]::after {{content: "{_css_text(name)}"}}'
    return f"@media (width <= 768px) {{{label}}}"


def _css_text(text: str) -> str:
    return "".join(f"\\{ord(letter):06x}" for letter in text)
