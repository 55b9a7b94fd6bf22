"""A Topic: all that one page declares. Its text is in English, and is translated where shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from difflib import get_close_matches
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl

from pydantic import ValidationError

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import SettingError
from mlviz.player.scene import Changes, Scene
from mlviz.settings.common import DATA, PageSettings
from mlviz.settings.controls import written
from mlviz.settings.exercises import Exercise
from mlviz.settings.loading import suits

S = TypeVar("S", bound=PageSettings)


@dataclass(frozen=True)
class Suiting(Generic[S]):
    """Defaults that depend on the data. A link that gives any of `names` is obeyed as it is.

    `choose` gives new values for some of `names`, or none where the declared defaults will do.
    """

    names: Sequence[str]
    choose: Callable[[S, Dataset], Changes]


@dataclass(frozen=True)
class Listing:
    """Source to show under the picture. If `tuned` runs in its place, the page says so."""

    plain: Callable[..., Any]
    tuned: Callable[..., Any] | None = None


@dataclass(frozen=True)
class View(Generic[S]):
    """One tab of a page. It takes the data and model of the tab before it, but for `own`."""

    label: str
    build: Callable[[S, Dataset], Scene]
    watch: str  # a sentence on what the view shows, true for any settings
    _: KW_ONLY
    task: (
        Task | Callable[[S], Task | None] | None
    )  # None: it needs no dataset, and gets an empty one
    controls: Sequence[str]  # in sight; the first slider is the main hyperparameter
    more: Sequence[str] = ()  # folded away
    defaults: str = ""  # a query, on top of the Topic's
    own: Sequence[str] = ()  # settings that it cannot share with the other tabs
    suit: Sequence[Suiting[S]] = ()  # applied in turn
    source: Callable[[S], Sequence[Listing]] = lambda s: ()  # what runs with these settings

    def task_for(self, settings: S) -> Task | None:
        return self.task(settings) if callable(self.task) else self.task


@dataclass(frozen=True)
class Preset:
    name: str
    query: str
    watch: str  # what to watch; a test holds it against the numbers


@dataclass(frozen=True, eq=False)
class Topic(Generic[S]):
    name: str
    summary: str  # one sentence for the gallery
    settings: type[S]
    views: Mapping[str, View[S]]  # the page opens on the first
    presets: Sequence[Preset]
    defaults: str = ""  # a query, for defaults that differ from the declared ones
    exercises: Sequence[Exercise[S]] = ()

    def read(self, values: Mapping[str, Any] | str = "") -> S:
        """Settings from a query or from values by name; the rest take their defaults."""
        given = _values(values) if isinstance(values, str) else values
        view = given.get("view") or next(iter(self.views))
        if view not in self.views:
            raise SettingError("view", _refusal("view", view, f"one of {', '.join(self.views)}"))
        merged = {**_values(self.defaults), **_values(self.views[view].defaults), **given}
        try:
            return self.settings.model_validate(merged | {"view": view})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
        controls = self.settings.controls()
        if name in controls:
            raise SettingError(name, _refusal(name, merged[name], controls[name].expects))
        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, controls, 1))
        raise SettingError(name, f"The page {self.name} has no setting “{name[:60]}”.{hint}")

    def change(self, settings: S, changes: Changes) -> S:
        view = changes.get("view", settings.view)
        values = dict(settings) if view == settings.view else self._carried_to(view, settings)
        return self.read({**values, **changes})

    def _carried_to(self, view: str, settings: S) -> dict[str, Any]:
        """What was set stays, if the view can use it. The rest takes the view's defaults."""
        old, new = self.read({"view": settings.view}), self.read({"view": view})
        values = {
            name: getattr(new, name) if value == getattr(old, name) else value
            for name, value in settings
        }
        if settings.dataset != old.dataset or settings.edits:
            task = self.views[view].task_for(self.read(values | {"view": view}))
            source = settings if task is None or suits(settings.dataset, task) else new
            values |= {name: getattr(source, name) for name in DATA}
        return values | {"pin": ""}


def _values(query: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if values.setdefault(name, value) != value:
            raise SettingError(name, f"The setting “{name[:60]}” is given twice, with two values.")
    return values


def _refusal(name: str, value: Any, expects: str) -> str:
    return f"{name} cannot be “{written(value)[:60]}”: it must be {expects}."
