"""The home page: a card for each topic, and the course."""

from html import escape
from urllib.parse import quote

import streamlit as st

from mlviz import lecture
from mlviz.live import folders
from mlviz.scenes import TITLES, topic_named
from mlviz.ui import navigation, slots
from mlviz.words import language, say


def welcome() -> None:
    title = say("Watch machine learning work")
    text = say(
        "Pick a topic, change a setting, drag a point. Or take the short course: each lecture is "
        "one file that plays offline."
    )
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        slots.language_switch()
    st.html(f'<p class="welcome">{escape(text)}</p>')


def topics() -> None:
    """Each card has both its thumbnails. The browser knows the theme, and fetches one."""
    with st.container(key="gallery"):
        for name, title in folders.titles().items():
            with st.container(border=True, gap="xxsmall"):
                if name in TITLES:
                    st.html(_thumbnail(name, "light") + _thumbnail(name, "dark"))
                st.page_link(navigation.entry_of(name, title), label=f"**{say(title)}**")
                st.caption(say(topic_named(name).summary))


def _thumbnail(page: str, theme: str) -> str:
    source = f"mlviz/thumbnails/{page}-{theme}.webp"
    return f'<img class="{theme}" loading="lazy" src="{source}" alt="" width="640" height="334">'


def course() -> None:
    """A link to each lecture's deck, and one that saves it."""
    items, in_language = [], f"?lang={language()}" * (language() != "en")
    for name, path in lecture.course().items():
        deck, title = f"mlviz/course/{quote(name)}.html{in_language}", lecture.read(path)[0]
        label = escape(say("Save {title}", title=title))
        items.append(
            f'<li><a href="{deck}" target="_blank">{escape(title)}</a> '
            f'<a href="{deck}" download aria-label="{label}">{escape(say("save"))}</a></li>'
        )
    st.html(f'<ol class="course">{"".join(items)}</ol>')
