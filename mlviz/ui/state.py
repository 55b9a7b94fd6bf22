"""One visitor's state: each page's settings, kept in step with the address bar, and their data."""

from __future__ import annotations

from dataclasses import dataclass, field
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlviz.errors import InputError, SettingError
from mlviz.live import links
from mlviz.player.scene import Changes
from mlviz.settings import loading
from mlviz.settings.common import DATA, OWN_FILE
from mlviz.settings.topic import Topic

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.ui.runs import Shown


@dataclass(eq=False)
class OwnData:
    """A table that the visitor loaded. It lives in their session and nowhere else."""

    name: str
    table: pd.DataFrame


@dataclass(eq=False)
class Page:
    """One page in one session."""

    topic: Topic[Any]
    settings: Any
    visitor: Visitor
    problems: list[str] = field(default_factory=list)  # shown until the next change
    take: int = 0  # grows when the scene should play afresh
    step: float | None = None  # where a link asked to open
    working: Any = None  # the last settings that gave a scene
    address: dict[str, str] | None = None  # the address as last read or written
    touched: bool = False  # a control changed in this rerun, so the address may be behind

    @property
    def own(self) -> OwnData | None:
        """The visitor's table, if it is the one that the settings name."""
        own, s = self.visitor.own, self.settings
        return own if own and s.dataset == OWN_FILE and s.file == own.name else None

    @property
    def table(self) -> pd.DataFrame | None:
        return self.own.table if self.own else None

    def change(self, changes: Changes, in_address: bool = True) -> None:
        """Apply changes from a control. A bad value changes nothing and leaves a message."""
        self.touched = True
        try:
            settings = self.topic.change(self.settings, changes)
        except InputError as error:
            self.problems = [str(error)]
            return
        new_view = settings.view != self.settings.view
        self.settings, self.problems = settings, []
        if new_view:
            self.replay()
            if "dataset" not in changes:
                _bring_data(self)
        if in_address:
            self.write_address()

    def replay(self, step: float | None = None) -> None:
        self.take, self.step = self.take + 1, step

    def write_address(self) -> None:
        self.address = links.values_of(self.settings)
        st.query_params.from_dict(self.address)

    def read_address(self, address: dict[str, str], step: str | None) -> None:
        """Adopt a link. Each bad setting gets a message and its default; the others stay."""
        self.address, self.problems, values = address, [], dict(address)
        while True:
            try:
                self.settings = self.topic.read(values)
                self.replay(links.read_step(step))
                return
            except SettingError as error:
                self.problems.append(f"{error} It was left out.")
                values.pop(error.name, None)
                step = None if error.name == "step" else step


@dataclass(eq=False)
class Visitor:
    name: str = field(default_factory=token_hex)  # tells the player when the session is a new one
    pages: dict[str, Page] = field(default_factory=dict)
    here: Page | None = None
    own: OwnData | None = None
    following: dict[str, Any] = field(default_factory=dict)  # data settings that travel along
    shown: Shown | None = None
    answered: float | None = None  # the id of the player's last event
    gesture: tuple[float, str] | None = None  # the drag under way, and the edits before it
    dragging_at: float | None = None  # the place on the timeline that the drag is seen at
    download: bytes | None = None
    leaving: str | None = None  # a link to open in this rerun


def visitor() -> Visitor:
    found: Visitor = st.session_state.setdefault("visitor", Visitor())
    return found


def enter(topic: Topic[Any]) -> Page:
    """The page's state for this rerun, from its controls, its address or the last visit."""
    who = visitor()
    page = who.pages.get(topic.name) or who.pages.setdefault(
        topic.name, Page(topic, topic.read(), who)
    )
    address = st.query_params.to_dict()
    step = address.pop("step", None)
    if who.here is not page and not address and step is None:
        _arrive(page)
    elif not page.touched and (address != page.address or who.here is not page):
        page.read_address(address, step)
    who.here, page.touched = page, False
    if page.settings.dataset == OWN_FILE or page.settings.edits:
        who.following = {name: getattr(page.settings, name) for name in DATA}
    elif who.following and _can_follow(page):
        who.following = {}  # the visitor chose other data over their own
    return page


def _arrive(page: Page) -> None:
    """Come by the menu: the page is as it was left, with the visitor's own data brought along."""
    _bring_data(page)
    page.address, page.problems = {}, []
    page.replay()
    if page.settings != page.topic.read():
        page.write_address()


def _bring_data(page: Page) -> None:
    if page.visitor.following and _can_follow(page):
        page.settings = page.topic.change(page.settings, page.visitor.following)


def _can_follow(page: Page) -> bool:
    task = page.topic.views[page.settings.view].task_for(page.settings)
    return task is not None and loading.suits(page.visitor.following["dataset"], task)
