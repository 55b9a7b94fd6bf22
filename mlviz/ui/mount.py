"""Mounting the player in a page."""

import json
from functools import cache
from typing import Any

import streamlit as st

from mlviz.player.encoding import with_header
from mlviz.ui import events
from mlviz.ui.assets import assets_path
from mlviz.ui.runs import Shown
from mlviz.ui.state import Page

KEY = "player"


@cache
def _component(function: str) -> Any:
    """A component that is one function of static/live.js, which the browser fetches once."""
    module = json.dumps(f"{assets_path()}/live.js")
    js = f"const live = await import(new URL({module}, location.href));\n"
    js += f"export default live.{function};"
    return st.components.v2.component(f"mlviz_{function}", js=js, isolate_styles=False)


def mount(page: Page, shown: Shown) -> None:
    who = page.visitor
    state = {
        "scene": shown.name,
        "take": f"{page.topic.name} {page.take}",
        "session": who.name,
        "step": page.step,
        "answered": who.answered,
        "edited": bool(page.settings.edits),
        "pinned": bool(page.settings.pin),
    }

    def on_event() -> None:
        if event := st.session_state[KEY].get("event"):
            events.handle(page, event)

    _component("render")(key=KEY, data=with_header(state, shown.payload), on_event_change=on_event)


def hand_over(download: bytes) -> None:
    _component("download")(key="file", data=download)
