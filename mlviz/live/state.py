"""What an event works on: the page, what its link gives, and what is to be said."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlviz.data.dataset import Task
from mlviz.errors import SettingError, refuse_over
from mlviz.live import links
from mlviz.live.request import Json, Memory, PageMemory, Values
from mlviz.live.visitor import Visitor
from mlviz.player.panel_numbers import without_panel
from mlviz.player.scene import Changes
from mlviz.settings.common import DATA, KNOBS, OWN_DATA, PageSettings
from mlviz.settings.controls import written
from mlviz.settings.sweeps import SWEEP
from mlviz.settings.topic import Topic, View
from mlviz.words import later, say, sentences

BOXED = ("slider", "text", "lines")  # the kinds of control that can be typed in
MOST_SETTINGS = 200
LONGEST_KEPT = 100_000  # characters of typed text, which travels with every request


@dataclass(eq=False)
class State:
    topic: Topic[Any]
    given: Values  # only what was chosen: the rest takes its default, or suits the data
    memory: Memory
    visitor: Visitor
    notes: list[Json] = field(default_factory=list)
    rejected: dict[str, tuple[str, str]] = field(default_factory=dict)  # name -> (text, why)
    opening: Json | None = None
    _read: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def settings(self) -> Any:
        """The settings in force."""
        return self._settings(self.given)

    @property
    def usual(self) -> Any:
        """The settings that this tab, or the exercise on it, has if nothing is chosen."""
        return self._settings({n: self.given[n] for n in ("view", "exercise") if n in self.given})

    def _settings(self, values: Values) -> Any:
        """Read the settings once, as an event asks for the same ones some twenty times."""
        if (key := (self.topic, *values.items())) not in self._read:
            self._read[key] = self.topic.read(values)
        return self._read[key]

    @property
    def view(self) -> View[Any]:
        """The tab in sight."""
        return self.topic.views[self.given.get("view") or next(iter(self.topic.views))]

    @property
    def task(self) -> Task | None:
        """The kind of data that the tab takes, if it takes any."""
        return self.view.task_for(self.settings)

    @property
    def page(self) -> PageMemory:
        """What the browser remembers of this page."""
        pages = self.memory.pages
        if self.topic.name not in pages:
            pages[self.topic.name] = PageMemory()
        return pages[self.topic.name]

    def change(self, changes: Changes) -> None:
        """Change settings. Raises SettingError, and changes nothing, if a value is not allowed."""
        given = self.topic.given({**self.topic.without_drawn(self.given), **changes})
        settings = self.topic.read(given)
        self.given = {name: written(getattr(settings, name)) for name in [*self.given, *given]}

    def use_data(self, values: Values) -> None:
        """Show other data. Whatever was chosen about the data before goes."""
        self.change(_no_data_chosen() | {name: values[name] for name in values if name in DATA})
        self.tidy(*DATA)

    def with_data(self, values: Changes) -> Changes:
        """Give what the link would hold after `use_data`."""
        return {**self.given, **_no_data_chosen(), **values}

    def drop(self, *names: str) -> None:
        """Set these back to their defaults. An exercise that has any of them ends."""
        if not self._of_exercise().isdisjoint(names):
            names = (*names, "exercise")
        self.given = {name: value for name, value in self.given.items() if name not in names}

    def _of_exercise(self) -> set[str]:
        name = self.given.get("exercise")
        return set(self.topic.given({"exercise": name})) if name else set()

    def tidy(self, *names: str) -> None:
        """Leave these out of the link where they have their defaults."""
        usual = links.values_of(self.usual)
        loose = set(names) - self._of_exercise()
        self.drop(*(name for name in loose if self.given.get(name) == usual.get(name)))

    def keep_typed(self, name: str, text: str) -> None:
        """Remember text that was typed for a setting, so that its box can offer it back."""
        control = self.topic.settings.controls().get(name)
        is_typed = control and control.kind in ("text", "lines") and self.view.shows(name)
        if is_typed and 0 < len(text) <= LONGEST_KEPT:
            self.page.typed[name] = text

    def reject(self, text: str, error: SettingError) -> None:
        """Leave text that cannot be taken in its box, with the reason."""
        self.rejected[error.name] = text, str(error)
        self.keep_typed(error.name, text)

    def waiting_text(self) -> dict[str, tuple[str, str]]:
        """Give the refused text that has a box to wait in, with the reason for each."""
        return {
            name: (text, why)
            for name, (text, why) in self.rejected.items()
            if self.has_box_for(name) and len(text) <= LONGEST_KEPT
        }

    def has_box_for(self, name: str) -> bool:
        """Say whether this tab has a box in which a setting is typed."""
        control = self.topic.settings.controls().get(name)
        if control is None or control.kind not in BOXED:
            return False
        return self.view.shows(name) or name in ("new", "skip", *KNOBS, *SWEEP)

    def note(
        self, text: str, offers: Sequence[Json] = (), alert: bool = False, about_data: bool = False
    ) -> None:
        """Say something above the picture, with a button for each offer."""
        self.notes.append(
            {"text": text, "alert": alert, "about_data": about_data, "offers": list(offers)}
        )

    def replay(self, at: float | None = None) -> None:
        """Have the player start afresh: paused at a place or, for None, playing once."""
        self.opening = {"at": at}

    def open(self, link: str) -> float | None:
        """Take a link, and give its step. Each bad setting is named and left out."""
        self.topic, pairs = links.split(without_panel(link)[0])  # the player enlarges it
        refuse_over(
            len(pairs),
            MOST_SETTINGS,
            later("Too large: {n} settings in the link, and the limit is {most}."),
            "",
        )
        self.given = {}
        texts = dict(pairs)
        errors = []
        while True:
            try:
                given, step = links.read_pairs(self.topic, pairs)
                self.change(given)
                break
            except SettingError as error:
                if error.name not in dict(pairs):
                    raise
                errors.append(error)
                pairs = [pair for pair in pairs if pair[0] != error.name]
        for each in errors:
            self.leave_out(texts[each.name], each)
        return step

    def leave_out(self, text: str, error: SettingError) -> None:
        """Name a link's faulty setting above the picture, and let it wait in its box."""
        self.note(sentences(str(error), say("It was left out.")), alert=True)
        self.reject(text, error)


def _no_data_chosen() -> Values:
    return {name: written(PageSettings.model_fields[name].default) for name in OWN_DATA}


def offer(label: str, changes: Changes) -> Json:
    """Make a button that changes settings."""
    values = {name: written(value) for name, value in changes.items()}
    return {"label": label, "event": {"type": "set", "changes": values}}
