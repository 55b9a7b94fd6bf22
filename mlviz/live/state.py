"""What an event works on: the page, what its link gives, and what is to be said."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlviz.data.dataset import Task
from mlviz.errors import SettingError, refuse_over
from mlviz.live import links
from mlviz.live.request import Json, Memory, PageMemory, Values
from mlviz.live.visitor import Visitor
from mlviz.player.scene import Changes
from mlviz.settings.controls import written
from mlviz.settings.topic import Topic, View
from mlviz.words import say, sentences

MOST_SETTINGS = 200


@dataclass(eq=False)
class State:
    topic: Topic[Any]
    given: Values  # only what was chosen: the rest takes its default, or suits the data
    memory: Memory
    visitor: Visitor
    notes: list[Json] = field(default_factory=list)
    rejected: dict[str, tuple[str, str]] = field(default_factory=dict)  # name -> (text, why)
    opening: Json | None = None

    @property
    def settings(self) -> Any:
        return self.topic.read(self.given)

    @property
    def usual(self) -> Any:
        """The settings that this tab, or the exercise on it, has if nothing is chosen."""
        return self.topic.read({n: self.given[n] for n in ("view", "exercise") if n in self.given})

    @property
    def view(self) -> View[Any]:
        return self.topic.views[self.given.get("view") or next(iter(self.topic.views))]

    @property
    def task(self) -> Task | None:
        return self.view.task_for(self.settings)

    @property
    def page(self) -> PageMemory:
        return self.memory.pages.setdefault(self.topic.name, PageMemory())

    def change(self, changes: Changes) -> None:
        """Raises SettingError, and changes nothing, if a value is not allowed."""
        settings = self.topic.read({**self.given, **changes})
        self.given = self.given | {name: written(getattr(settings, name)) for name in changes}

    def drop(self, *names: str) -> None:
        self.given = {name: value for name, value in self.given.items() if name not in names}

    def tidy(self, *names: str) -> None:
        """Leave these out of the link where they have their defaults."""
        usual = links.values_of(self.usual)
        self.drop(*(name for name in names if self.given.get(name) == usual.get(name)))

    def note(self, text: str, offers: Sequence[Json] = (), alert: bool = False) -> None:
        self.notes.append({"text": text, "alert": alert, "offers": list(offers)})

    def replay(self, at: float | None = None) -> None:
        self.opening = {"at": at}

    def open(self, link: str) -> float | None:
        """Take a link, and give its step. Each bad setting is named and left out."""
        self.topic, pairs = links.split(link)
        refuse_over(len(pairs), MOST_SETTINGS, say("settings in the link"), "")
        while True:
            try:
                given, step = links.read_pairs(self.topic, pairs)
                self.given = {}
                self.change(given)
                return step
            except SettingError as error:
                self.note(sentences(str(error), say("It was left out.")), alert=True)
                pairs = [pair for pair in pairs if pair[0] != error.name]


def offer(label: str, changes: Changes) -> Json:
    """A button that changes settings."""
    values = {name: written(value) for name, value in changes.items()}
    return {"label": label, "event": {"type": "set", "changes": values}}
