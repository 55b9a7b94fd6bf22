"""A whole page from a few declared controls: its settings, links, data, pinning and exports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from pydantic import create_model

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import InputError
from mlviz.models.contract import Model
from mlviz.player.scene import Scene
from mlviz.settings.along import axes_setting
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, evenly, flag, integer, number, written
from mlviz.settings.exercises import Exercise
from mlviz.settings.topic import Listing, Preset, Topic, Tuning, View
from mlviz.words import later, say

EXAMPLE_DATA = {
    "regression": "dataset=curve&size=40",
    "binary": "dataset=blobs",
    "classes": "dataset=iris",
    "any": "dataset=blobs",
    "unlabelled": "dataset=blobs",
}
MOST_STOPS = 200
FREE_NAMES = ("folds", "metric")  # settings of a sweep, which give way to a user's own

Range = tuple[float, float] | range | Sequence[Any]
"""What a control may take: (low, high), a range of whole numbers, or a list of values."""


class GuestSettings(PageSettings):
    axes: str = axes_setting()


@dataclass(frozen=True)
class Hyperparameter:
    """One declared control, as a setting of the page."""

    kind: type
    field: Any
    options: Mapping[str, Any]  # of a choice: the value that each name in a link stands for

    def value(self, setting: Any) -> Any:
        """Turn the setting back into the user's own value."""
        return self.options[setting] if self.options else setting


def hyperparameter(name: str, takes: Range, default: Any) -> Hyperparameter:
    """Make the control for a name. It starts at `default`, or at its first value if that is out."""
    is_taken = name in GuestSettings.model_fields and name not in FREE_NAMES
    if is_taken or name in ("step", "name", "beside") or name.startswith("_"):
        raise InputError(say("Every page already has a setting “{name}”. Rename yours.", name=name))
    if isinstance(takes, str | Real) or not len(takes):
        raise InputError(say("{name} needs (low, high), a range, or a list of values.", name=name))
    values = list(takes)
    if all(isinstance(value, bool) for value in values):
        return Hyperparameter(bool, flag(bool(default), name), {})
    if not all(_is_number(value) for value in values) or len(set(values)) == 1:
        options = {written(value): value for value in values}
        start = written(default) if written(default) in options else next(iter(options))
        return Hyperparameter(str, choice(start, name, {each: each for each in options}), options)
    low = min(values)
    high = max(values)
    if not (_is_number(default) and low <= default <= high):
        default = values[0]
    is_interval = isinstance(takes, tuple) and len(values) == 2
    if all(isinstance(value, Integral) for value in [*values, default]):
        stops = _stops_between(low, high) if is_interval else sorted(values)
        whole = sorted({round(stop) for stop in stops})
        return Hyperparameter(int, integer(int(default), name, int(low), int(high), whole), {})
    stops = _stops_between(low, high) if is_interval else sorted(map(float, values))
    return Hyperparameter(float, number(default, name, float(low), float(high), stops), {})


def topic_of(
    name: str,
    title: str,
    task: Task,
    hyperparameters: Mapping[str, Hyperparameter],
    build: Callable[[dict[str, Any], GuestSettings, Dataset], Scene],
    *,
    model: Callable[[dict[str, Any], GuestSettings, Dataset], Model] | None = None,
    summary: str = "",
    defaults: str = "",
    source: Sequence[Listing] = (),
    examples: Sequence[Preset] = (),
    exercises: Sequence[Exercise[Any]] = (),
) -> Topic[Any]:
    """Make a page of one view. `build` gets the hyperparameters' values, the settings and data.

    `model` gets the same, and gives what a sweep fits.
    """
    fields: Any = {key: (each.kind, each.field) for key, each in hyperparameters.items()}
    settings = GuestSettings
    if fields:  # a new class takes milliseconds to make
        settings = create_model("Settings", __base__=GuestSettings, **fields)
        settings.own_names = tuple(name for name in FREE_NAMES if name in hyperparameters)

    def values_of(s: Any) -> dict[str, Any]:
        return {key: each.value(getattr(s, key)) for key, each in hyperparameters.items()}

    tuning: Tuning[Any] | None = None
    if model and task != "unlabelled":
        tuning = Tuning(lambda s, data: model(values_of(s), s, data), list(hyperparameters))

    view = View(
        later("Training"),
        lambda s, data: build(values_of(s), s, data),
        summary,
        task=task,
        controls=[*hyperparameters, "holdout"],
        more=["axes"],
        source=lambda s: source,
        tuning=tuning,
    )
    if "dataset=" not in defaults:
        defaults = f"{EXAMPLE_DATA[task]}&{defaults}"
    return Topic(name, summary, settings, {"training": view}, examples, defaults, exercises, title)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _stops_between(low: float, high: float) -> list[float]:
    """Spread a slider's stops evenly, or by ratio if they span two decades."""
    if low > 0 and high >= 100 * low:
        return sorted({low, *by_ratio(low, high), high})
    if isinstance(low, Integral) and isinstance(high, Integral) and high - low <= MOST_STOPS:
        return list(range(int(low), int(high) + 1))
    return evenly(low, high, (high - low) / 20)
