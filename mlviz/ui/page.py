"""A topic on screen: its controls, views, presets and player."""

import html
import inspect
from collections.abc import Callable
from functools import cache
from textwrap import dedent
from typing import Any

import streamlit as st
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from mlviz.live import experiment, links
from mlviz.scenes import TITLES
from mlviz.settings.topic import Topic
from mlviz.ui import data_picker, mount, navigation, runs, state, widgets
from mlviz.ui.state import Page


def show(topic: Topic[Any]) -> str:
    """Draw the page down to its player, and return the name of the view shown."""
    page = state.enter(topic)
    who = page.visitor
    if link := who.leaving:
        who.leaving = None
        target, settings, _ = links.parse(link)
        st.switch_page(navigation.script_of(target.name), query_params=links.values_of(settings))
    # Controls come before the run, so that a long one can be abandoned by changing them.
    with st.container(gap="xsmall"):
        _heading(page)
    with st.sidebar:
        _controls(page)
    messages = st.empty()
    if page.problems:
        lines = "".join(f"<p>{html.escape(problem)}</p>" for problem in page.problems)
        messages.html(f'<div class="problem" role="alert">{lines}</div>')
    slot = st.container(key="progress").empty()
    shown = runs.current(page, slot)
    slot.empty()
    mount.mount(page, shown)
    with st.container():
        if who.download:
            mount.hand_over(who.download)
            who.download = None
    return str(page.settings.view)


def _heading(page: Page) -> None:
    topic = page.topic
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(TITLES[topic.name], anchor=False, width="content")
        if len(topic.views) > 1:
            st.segmented_control(
                "View",
                list(topic.views),
                format_func=lambda name: topic.views[name].label,
                required=True,
                label_visibility="collapsed",
                **widgets.bound(page, "view", page.settings.view),
            )
    presets = {preset.name: preset for preset in topic.presets}

    def choose(name: str | None) -> None:
        if name:
            page.change(dict(topic.read(presets[name].query)))
        page.replay()

    chosen = experiment.preset_of(topic, page.settings)
    bound = widgets.bound(page, "preset", chosen.name if chosen else None, choose)
    st.pills("Presets", list(presets), wrap=False, label_visibility="collapsed", **bound)


def _controls(page: Page) -> None:
    view = page.topic.views[page.settings.view]
    for name in view.controls:
        widgets.show(page, name)
    if view.more:
        folded = st.expander("More settings", key="more-settings", on_change="rerun")
        if folded.open:
            with folded:
                for name in view.more:
                    widgets.show(page, name)
    if task := view.task_for(page.settings):
        data_picker.show(page, task)


def source(*functions: Callable[..., Any]) -> None:
    """The code that just ran, read from the running program."""
    st.html(f"<h3>The running source</h3>{''.join(map(_listing, functions))}")


@cache
def _listing(function: Callable[..., Any]) -> str:
    """Coloured here: st.code's own highlighter would hold up the first picture."""
    code = f"# {function.__module__.replace('.', '/')}.py\n{dedent(inspect.getsource(function))}"
    return str(highlight(code, PythonLexer(), HtmlFormatter(cssclass="source")))
