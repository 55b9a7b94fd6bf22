"""A Topic: all that one page declares. Its text is in English, and is translated where shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl

import numpy as np
from pydantic import ValidationError

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import SettingError
from mlviz.models.contract import Model
from mlviz.models.frames import Frames
from mlviz.player.scene import Changes, Panel, Scene
from mlviz.settings.aliases import setting_for
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.settings.exercises import Exercise
from mlviz.settings.sweeps import SCORING
from mlviz.words import say, sentences

S = TypeVar("S", bound=PageSettings)
EXERCISE_STREAM = 8  # which of the seed's streams of random numbers


@dataclass(frozen=True)
class Suiting(Generic[S]):
    """Defaults that depend on the data. A link that gives any of `names` is obeyed as it is.

    `choose` gives new values for some of `names`, or none where the declared defaults will do.
    """

    names: Sequence[str]
    choose: Callable[[S, Dataset], Changes]
    is_display: bool = False  # it changes only how a run is drawn, so the heading omits it


@dataclass(frozen=True)
class Listing:
    """Source to show under the picture. If `tuned` runs in its place, the page says so."""

    plain: Callable[..., Any]
    tuned: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Tuning(Generic[S]):
    """A view's model and its hyperparameters. With these, the view can sweep any one or two."""

    model: Callable[[S, Dataset], Model]
    hyperparameters: Sequence[str]  # a view offers those for which it has a control
    _: KW_ONLY
    suit: Sequence[Suiting[S]] = ()  # applied in a sweep, before the view's own
    data: Callable[[S], Dataset] | None = None  # for a view with no task, whose data is fixed
    ignores: Sequence[str] = ()  # controls of the view that have no part in a sweep
    # For a count such as k: a training set -> the largest value that makes a difference on it.
    largest: Mapping[str, Callable[[Dataset], int]] = field(default_factory=dict)
    metrics: Sequence[str] = ()  # by default, all that suit classes or numbers
    panel: Callable[[S, Frames], Panel | None] | None = None  # one more, beside a validation curve
    caveat: Callable[[S], str] | None = None  # why the best score is no way to choose, if it is not
    title: Callable[[S], str] | None = None  # names the model, on a page that has several
    opens_with: Changes = field(default_factory=dict)  # what else makes a run the same as a cell
    opens: Callable[[S, Dataset], str] | None = None  # the link to a run, if it is on another page


@dataclass(frozen=True)
class ReadyMade(Generic[S]):
    """Builds a view that is a sweep from the start, with its own values and its own panels."""

    names: Callable[[S], Sequence[str]]  # of the one or two hyperparameters that it sweeps
    build: Callable[[S, Dataset, Any], Scene]  # it is also given the `Plan` of `scenes.sweeps`


@dataclass(frozen=True)
class View(Generic[S]):
    """One tab of a page. It opens on its `defaults`, and on what the user chose by hand."""

    label: str
    build: Callable[[S, Dataset], Scene] | ReadyMade[S]
    watch: str  # a sentence on what the view shows, true for any settings
    _: KW_ONLY
    task: (
        Task | Callable[[S], Task | None] | None
    )  # None: it needs no dataset, and gets an empty one
    controls: Sequence[str]  # in sight; the first slider is the main hyperparameter
    more: Sequence[str] = ()  # folded away
    advanced: bool = False  # listed under “More”, and not among the page's first tabs
    defaults: str = ""  # a query, on top of the Topic's
    example: str = ""  # names what the tab opens on, unless a preset does; by default, `label`
    suit: Sequence[Suiting[S]] = ()  # applied in turn
    source: Callable[[S], Sequence[Listing]] = lambda s: ()  # what runs with these settings
    tuning: Tuning[S] | None = None

    def task_for(self, settings: S) -> Task | None:
        """Return the kind of data that the view takes with these settings, if any."""
        return self.task(settings) if callable(self.task) else self.task

    def shows(self, name: str) -> bool:
        """Say whether the view has a control for a setting."""
        if isinstance(self.build, ReadyMade) and name in SCORING:
            return True
        return name in self.controls or name in self.more

    def swept(self, settings: S) -> list[str]:
        """Name the hyperparameters that are swept: those chosen, or else the view's own."""
        if isinstance(self.build, ReadyMade) and not settings.swept:
            return list(self.build.names(settings))
        return settings.swept

    @property
    def suited(self) -> set[str]:
        """The names of the settings whose defaults are suited to the data."""
        return {name for suiting in self.suit for name in suiting.names}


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
    title: str = ""  # of a user's page; those of the built-in ones are in `CHAPTERS`

    def given(self, values: Mapping[str, Any] | str) -> dict[str, Any]:
        """Return what a query or values by name choose, with the settings of any exercise."""
        chosen = values_in(values) if isinstance(values, str) else dict(values)
        if not (name := chosen.get("exercise")):
            return chosen
        return values_in(self.exercise(name).query) | self.drawn(chosen) | chosen

    def view_of(self, preset: Preset) -> str:
        """Name the tab that a preset belongs to."""
        return _view_in(preset.query) or next(iter(self.views))

    def exercise(self, name: str) -> Exercise[S]:
        """Find the exercise of this name."""
        by_name = {each.name: each for each in self.exercises}
        if name not in by_name:
            raise _refusal("exercise", name, say("one of {names}", names=", ".join(by_name)))
        return by_name[name]

    def drawn(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Give the settings that the exercise named in `values` draws from their seed."""
        if not values.get("exercise"):
            return {}
        exercise = self.exercise(values["exercise"])
        if exercise.draw is None:
            return {}
        seeded = values_in(exercise.query)
        if "seed" in values:
            seeded["seed"] = values["seed"]
        rng = np.random.default_rng([self.read(seeded).seed, EXERCISE_STREAM])
        return {name: written(value) for name, value in exercise.draw(rng).items()}

    def without_drawn(self, values: Mapping[str, str]) -> dict[str, str]:
        """Leave out what an exercise drew, so that another seed draws it afresh."""
        drawn = self.drawn(values)
        return {name: text for name, text in values.items() if drawn.get(name) != text}

    def read(self, values: Mapping[str, Any] | str = "") -> S:
        """Read settings from a query or from values by name. The rest take their defaults."""
        given = self.given(values)
        view = given.get("view") or next(iter(self.views))
        if view not in self.views:
            raise _refusal("view", view, say("one of {names}", names=", ".join(self.views)))
        merged = {**values_in(self.defaults), **values_in(self.views[view].defaults), **given}
        try:
            return self.settings.model_validate(merged | {"view": view})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
        controls = self.settings.controls()
        if name in controls:
            refusal = _refusal(name, merged[name], controls[name].takes())
            raise SettingError(
                name, sentences(controls[name].bad_entry(merged[name]), str(refusal))
            )
        if setting_for(name, controls) != name:
            raise _refusal(name, merged[name], say("a number above 0"))
        unknown = say("The page {page} has no setting “{name}”.", page=self.name, name=name[:60])
        near = get_close_matches(name, controls, 1)
        hint = say("Did you mean {name}?", name=near[0]) if near else ""
        raise SettingError(name, sentences(unknown, hint))

    def change(self, settings: S, changes: Changes) -> S:
        """Return the settings with some changes, checked as a link's are."""
        return self.read({**dict(settings), **changes})


def values_in(query: str) -> dict[str, str]:
    """Read a query's values by name."""
    return named(parse_qsl(query, keep_blank_values=True))


@cache
def _view_in(query: str) -> str:
    return values_in(query).get("view", "")


def named(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Collect values by name, and refuse a name that has two different ones."""
    values: dict[str, str] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            twice = say("The setting “{name}” is given twice, with two values.", name=name[:60])
            raise SettingError(name, twice)
    return values


def _refusal(name: str, value: Any, expects: str) -> SettingError:
    message = say(
        "{name} cannot be “{value}”: it must be {expects}.",
        name=name,
        value=written(value)[:60],
        expects=expects,
    )
    return SettingError(name, message)
