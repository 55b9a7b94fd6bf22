"""Places in a page that the browser's explorer (static/live.js) fills, and what it tells us."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from threading import Lock
from typing import Any
from uuid import uuid4

import streamlit as st

from mlviz import words
from mlviz.live.request import Json
from mlviz.live.visitor import Visitor
from mlviz.ui.visitors import visitor_of

PICTURE = "slot-picture"
# Relative, so that it is found under any path that a proxy gives the app.
_FILL = """export default (slot) => {
  import(new URL("mlviz/live.js", location.href)).then(({ app }) => app.fill(slot));
};"""


@dataclass(frozen=True)
class OnScreen:
    """What the browser showed when it last had news for Streamlit."""

    link: str
    step: float | None
    visitor: Visitor
    connection: int
    width: int  # of the window, in pixels


@dataclass
class Intake:
    """What a session has taken in. A rerun can stop a script at any use of `st.session_state`,
    which would lose a file half way, but not at a use of this."""

    lock: Lock = field(default_factory=Lock)
    uploads: int = 0
    refused: dict[str | None, str] = field(default_factory=dict)  # by uploader: why
    handed: Json | None = None
    restored: float | None = None  # the id of the last offer of tables that was taken

    def hand(self, event: Json | None, text: str = "") -> None:
        """Have the browser send an event, or with None ask again. It keeps the table in `text`."""
        self.handed = {"id": uuid4().hex, "event": event, "text": text}


def intake() -> Intake:
    """Return this session's Intake, and make it if there is none yet."""
    found: Intake = st.session_state.setdefault("intake", Intake())
    return found


@cache
def _component() -> Any:
    return st.components.v2.component("mlviz_slot", js=_FILL, isolate_styles=False)


def slot(place: str) -> None:
    """Leave a place in the page, which the player fills."""
    _component()(key=f"slot-{place}", data={"place": place})


def picture(page: str, follow: bool) -> Any:
    """Place the player. Its result has the `dialog` asked for, and any tables to `restore`.

    With `follow`, the browser tells of every new link and frame.
    """
    data = {
        "place": "picture",
        "page": page,
        "follow": follow,
        "handed": intake().handed,
    }
    if now := shown():
        data |= {"files": list(now.visitor.files), "connection": now.connection}
    callbacks = {f"on_{name}_change": lambda: None for name in ("shown", "dialog", "restore")}
    result = _component()(key=PICTURE, data=data, **callbacks)
    if result.shown and result.shown != st.session_state.get("shown"):
        _hear(result.shown)  # after a restart, it is heard only now
        st.rerun()
    return result


def shown() -> OnScreen | None:
    """Return what the browser last said that it shows, if it has said anything."""
    if told := st.session_state.get(PICTURE, {}).get("shown"):
        _hear(told)
    if not (told := st.session_state.get("shown")):
        return None
    visitor = visitor_of(told["token"])
    return OnScreen(told["link"], told["step"], visitor, told["connection"], told["width"])


def _hear(told: Json) -> None:
    if told != st.session_state.get("shown"):
        st.session_state.update(shown=told, language=told["language"])


def language_switch() -> None:
    """Place the choice of language, on a page with no picture."""
    names = {code: words.name_of(code) for code in words.LANGUAGES}
    label = words.say("Language")
    now = words.language()
    data = {"place": "languages", "label": label, "names": names, "language": now}
    result = _component()(key="slot-languages", data=data, on_language_change=lambda: None)
    if result.language:
        st.session_state["language"] = result.language
        st.rerun()


def language() -> str:
    """Return the language that the browser last told of, or else the link's or its own."""
    shown()
    told = st.session_state.get("language")
    return told or st.query_params.get("lang") or st.context.locale or "en"
