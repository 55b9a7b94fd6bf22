"""A widget for each kind of declared setting."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mlviz.settings.controls import Control, written
from mlviz.ui.state import Page

BUTTON_ROOM = 28  # characters of options that fit side by side in the sidebar


def bound(
    page: Page, name: str, value: Any, apply: Callable[[Any], None] | None = None, part: str = ""
) -> dict[str, Any]:
    """The `key` and `on_change` that make a widget show `value` and report to the page."""
    key = f"{page.topic.name}-{name}{part}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    report = apply or (lambda new: page.change({name: new}))
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


def show(page: Page, name: str) -> None:
    control: Control = page.settings.controls()[name]
    if control.when and not control.when(page.settings):
        return
    value, label, help = getattr(page.settings, name), control.label, control.help or None
    options, title = list(control.options), control.options.__getitem__
    match control.kind:
        case "slider":
            _slider(page, name, control, value)
        case "flag":
            st.toggle(label, help=help, **bound(page, name, value))
        case "choice" if len("".join(control.options.values())) + 2 * len(options) <= BUTTON_ROOM:
            st.segmented_control(
                label,
                options,
                format_func=title,
                required=True,
                width="stretch",
                help=help,
                **bound(page, name, value),
            )
        case "choice":
            st.selectbox(label, options, format_func=title, help=help, **bound(page, name, value))
        case "several":
            state = bound(page, name, list(value))
            st.pills(label, options, selection_mode="multi", format_func=title, help=help, **state)
        case "text":
            st.text_input(label, help=help, **bound(page, name, written(value)))
        case "lines":
            st.text_area(label, help=help, **bound(page, name, value))


def _slider(page: Page, name: str, control: Control, value: float) -> None:
    """A slider over round values, and beside it a box that takes any value in range."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        st.select_slider(
            control.label,
            sorted({*control.stops, value}),
            format_func=written,
            help=control.help or None,
            **bound(page, name, value),
        )
        st.text_input(
            f"{control.label}, exactly",
            label_visibility="collapsed",
            width=72,
            **bound(page, name, written(value), part="-typed"),
        )
