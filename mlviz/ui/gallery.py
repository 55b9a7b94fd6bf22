"""The home page: a card for each topic, and the course."""

import html

import streamlit as st

from mlviz import lecture
from mlviz.scenes import TITLES, topic_named
from mlviz.ui import navigation, state
from mlviz.ui.assets import assets_path


def topics() -> None:
    state.visitor().here = None
    theme = st.context.theme.type or "light"
    with st.container(key="gallery"):
        for name, title in TITLES.items():
            with st.container(border=True, gap="xxsmall"):
                picture = f"{assets_path()}/thumbnails/{name}-{theme}.webp"
                st.html(f'<img src="{picture}" alt="" width="640" height="334">')
                st.page_link(navigation.script_of(name), label=f"**{title}**")
                st.caption(topic_named(name).summary)


def course() -> None:
    """A link to each lecture's deck, and one that saves it."""
    items = []
    for name, path in lecture.course().items():
        deck, title = f"{assets_path()}/course/{name}.html", html.escape(lecture.read(path)[0])
        items.append(
            f'<li><a href="{deck}" target="_blank">{title}</a> '
            f'<a href="{deck}" download aria-label="Save {title}">save</a></li>'
        )
    st.html(f'<ol class="course">{"".join(items)}</ol>')
