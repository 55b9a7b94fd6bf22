"""The sweep of any view that declares its `Tuning`, as the settings `sweep` and `folds` ask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from math import ceil, inf, prod
from typing import Any

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.models import budgets, training
from mlviz.models.contract import Model
from mlviz.models.sweeps.folds import folds_of, has_own_validation_set
from mlviz.models.sweeps.grid import Grid
from mlviz.models.sweeps.scoring import checked_metric, metrics_for
from mlviz.models.sweeps.search import first_of_the_best
from mlviz.models.terms import MOST_CELLS, MOST_TERMS, term_count
from mlviz.player.scene import Changes, Fix, Scene
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.scenes.sweeps.scene import Presentation, run_sweep, sweep_scene
from mlviz.scenes.sweeps.wording import is_number, plain_value
from mlviz.settings import ranges
from mlviz.settings.aliases import in_our_terms, setting_for
from mlviz.settings.controls import Control, written
from mlviz.settings.sweeps import RANGES, SweepSettings
from mlviz.settings.topic import Topic, Tuning, View
from mlviz.words import later, say

VALUES_OF_ONE = 13  # about so many values on a validation curve
VALUES_OF_TWO = 6  # and on each side of a grid
MOST_CELLS_SWEPT = 400
BRISK = 0.9 * training.MOST_WORK  # the work of a sweep whose ranges are left to suit the data
WATCH = later("Each value is scored on examples that it was not trained on.")


def sweepable(view: View[Any], s: Any) -> list[str]:
    """List the view's hyperparameters that can be swept with these settings."""
    if view.tuning is None:
        return []
    if view.task_for(s) is None and view.tuning.data is None:
        return []
    return [name for name in view.tuning.hyperparameters if view.shows(name)]


def chosen_metric(s: Any) -> str:
    """Return the setting `metric`, unless a user's page has a hyperparameter of that name."""
    return "" if "metric" in s.own_names else str(s.metric)


@dataclass(frozen=True)
class Plan:
    """What a page's settings ask to have swept."""

    topic: Topic[Any]
    s: Any
    loaded: Dataset

    def scene(self, folds: Any = None) -> Scene:
        """Run the sweep. `folds` may be a splitter or index pairs, in place of the setting."""
        s = self.s
        tuning = self.tuning
        grid = Grid.of(self.values, self._model_at)
        look = Presentation(
            axes=s.axes if self.view.shows("axes") else "along",
            title=tuning.title(s) if tuning.title else "",
            named=self._named,
            opens=self._opens,
            beyond=self.beyond,
            panel=partial(tuning.panel, s) if tuning.panel else None,
            caveat=tuning.caveat(s) if tuning.caveat else "",
        )
        choose = self._nearest_to_settings if look.caveat else first_of_the_best
        cut = folds_of(self.data, self.fold_count if folds is None else folds, s.seed)
        done = run_sweep(grid, self.data, cut, self.metric, look, choose)
        return sweep_scene(done, self.data, look)

    @property
    def view(self) -> View[Any]:
        return self.topic.views[self.s.view]

    @property
    def tuning(self) -> Tuning[Any]:
        if self.view.tuning is None or not sweepable(self.view, self.s):
            raise SettingError("sweep", say("This tab has no hyperparameter to sweep."))
        return self.view.tuning

    @cached_property
    def data(self) -> Dataset:
        """The data as the model sees it."""
        tuning = self.view.tuning
        if tuning and tuning.data:
            return tuning.data(self.s)
        if self.s.pairs_classes and (len(self.loaded.classes) > 2 or self.s.positive):
            return two_of(self.loaded, self.s.positive, self.s.negative)
        return self.loaded

    @property
    def fold_count(self) -> int:
        return int(SweepSettings().folds if "folds" in self.s.own_names else self.s.folds)

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(self.tuning.metrics) or metrics_for(self.data)

    @property
    def metric(self) -> str:
        return checked_metric(chosen_metric(self.s), self.metrics)

    @cached_property
    def names(self) -> list[str]:
        """The swept names as they were given, so C and gamma too."""
        if not self.s.swept:
            return self.view.swept(self.s)
        allowed = [name for name in self.tuning.hyperparameters if self.view.shows(name)]
        names: list[str] = self.s.swept
        settings = {self.setting_of(name) for name in names}
        if not (0 < len(settings) == len(names) <= 2 and settings <= set(allowed)):
            message = say(
                "sweep cannot be “{value}”: it must be one or two of {names}.",
                value=self.s.sweep[:60],
                names=", ".join(allowed),
            )
            raise SettingError("sweep", message)
        return names

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """The values of each swept name: those that were typed, or else some that suit."""
        values = self.typed_or(self._suitable)
        self._check_effect(values)
        suited = [name for name in self.names if not getattr(self.s, self._box(name))]
        return self._affordable(values, suited)

    def typed_or(self, usual: Callable[[str], list[Any]]) -> dict[str, list[Any]]:
        """Return each swept name's values: those that were typed, or else its usual ones."""
        values = {name: self.typed(name) or usual(name) for name in self.names}
        if prod(len(each) for each in values.values()) > MOST_CELLS_SWEPT:
            message = say("A sweep may try at most {most} combinations.", most=MOST_CELLS_SWEPT)
            raise SettingError(RANGES[1] if self.s.second_range else RANGES[0], message)
        return values

    def typed(self, name: str) -> list[Any]:
        """Read the values that were typed for a swept name. There are none if its box is empty."""
        box = self._box(name)
        text = getattr(self.s, box)
        if not text:
            return []
        is_whole = type(getattr(self.s, self.setting_of(name))) is int
        is_list = self._control(name).limits is not None
        entries = ranges.read_range(box, text, self._count, is_whole, is_list)
        try:
            return [self._checked(name, entry) for entry in entries]
        except SettingError as error:
            raise SettingError(box, str(error)) from None

    def beyond(self, name: str, tried: Sequence[Any], best: Any) -> Fix | None:
        """Offer a range that reaches past the best value, if the setting can go further."""
        largest = self._largest(name)
        further = [
            value
            for value in ranges.further(tried, best)
            if value <= largest and self._can_suggest(name, value)
        ]
        if not further:
            return None
        wider = ranges.written_range(sorted([*tried, *further]))
        return Fix(say("Extend the range"), {self._box(name): wider})

    def setting_of(self, name: str) -> str:
        return setting_for(name, self.s.controls())

    def _control(self, name: str) -> Control:
        control: Control = self.s.controls()[self.setting_of(name)]
        return control

    def _is_converted(self, name: str) -> bool:
        """Say whether the name's values are not those of its setting, as γ is not σ."""
        return self.setting_of(name) not in (name, "c")

    @property
    def _count(self) -> int:
        return VALUES_OF_ONE if len(self.names) == 1 else VALUES_OF_TWO

    def _box(self, name: str) -> str:
        return RANGES[self.names.index(name)]

    def _checked(self, name: str, entry: Any) -> Any:
        """Read one value as its setting would, and refuse it if the setting would."""
        setting, value = in_our_terms(name, entry, self.s.controls())
        checked = getattr(self.topic.change(self.s, {setting: value}), setting)
        if self._is_converted(name):
            return float(entry)
        return checked if value == entry else entry  # a kernel keeps the name "rbf"

    def _suitable(self, name: str) -> list[Any]:
        setting = self.setting_of(name)
        now = getattr(self.s, setting)
        if name == "gamma" and self._is_converted(name):
            gamma = 0.5 / now**2
            return ranges.spread(gamma / 400, gamma * 400, self._count)
        control = self._control(name)
        largest = self._largest(name)
        if control.stops and largest < control.stops[-1]:
            stops = [*(stop for stop in control.stops if stop < largest), largest]
            control = replace(control, stops=stops)
            now = min(now, largest)
        values = ranges.suitable_values(setting, control, now, self._count)
        if control.stops and largest == control.stops[-1]:
            values = sorted({*values, largest})
        return [value for value in values if self._can_suggest(name, value)] or [now]

    def _can_suggest(self, name: str, value: Any) -> bool:
        """Say whether the setting takes a value, which as a degree must not give too many terms."""
        try:
            self._checked(name, value)
        except SettingError:
            return False
        if name != "degree" or "kernel" in self.s.controls() or value == 1:
            return True
        return term_count(self.data.n, value) <= min(MOST_TERMS, MOST_CELLS / self.data.m)

    def _largest(self, name: str) -> Any:
        """Return the largest value that makes a difference on this data, or else infinity."""
        tuning = self.view.tuning
        if tuning is None or name not in tuning.largest:
            return inf
        train = self.data.train
        if not has_own_validation_set(self.data):
            train = train.take(slice(train.m - ceil(train.m / self.fold_count)))
        return max(tuning.largest[name](train), 1)

    def _nearest_to_settings(self, merits: Array) -> int:
        """Choose the cell that is most like the present settings, whatever its score."""
        places = []
        for name, values in self.values.items():
            now = getattr(self.s, self.setting_of(name))
            distances = [abs(value - now) if is_number(now) else value != now for value in values]
            places.append(int(np.argmin(distances)))
        return int(np.ravel_multi_index(places, merits.shape))

    def _affordable(self, values: dict[str, list[Any]], suited: list[str]) -> dict[str, list[Any]]:
        """Thin out the ranges that were left to suit the data, until the sweep is brisk."""
        train = self.data.train
        fits = 1 if has_own_validation_set(self.data) else self.fold_count
        while suited:
            models = Grid.of(values, self._model_at).models
            if fits * sum(budgets.usual_work(model, train) for model in models) <= BRISK:
                break
            longest = max(suited, key=lambda name: len(values[name]))
            tried = values[longest]
            if len(tried) <= 2:
                break
            values[longest] = ranges.fewer(tried)
        return values

    def _check_effect(self, values: dict[str, list[Any]]) -> None:
        """Refuse a hyperparameter that the model does not use, such as σ with a linear kernel."""
        cells = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
        for name in values:
            control = self._control(name)
            if not any(control.applies_to(self._settings_at(cell)) for cell in cells):
                message = say("With these settings, {name} has no effect.", name=symbol_of(name))
                raise SettingError("sweep", message)

    def _changes_at(self, cell: Changes) -> dict[str, Any]:
        known = self.s.controls()
        return dict(in_our_terms(name, value, known) for name, value in cell.items())

    def _settings_at(self, cell: Changes) -> Any:
        return self.s.model_copy(update=self._changes_at(cell))

    def _model_at(self, cell: Changes) -> Model:
        return self.tuning.model(self._settings_at(cell), self.data)

    def _named(self, name: str, value: Any) -> str:
        control = self._control(name)
        if control.kind == "flag":
            return say("on") if value else say("off")
        if control.kind == "choice":
            return say(control.options[self._changes_at({name: value})[name]])
        if isinstance(value, tuple):
            return written(value) or say("none")
        return plain_value(name, value)

    def _opens(self, cell: Changes) -> Changes | str:
        if self.tuning.opens:
            return self.tuning.opens(self._settings_at(cell), self.data)
        no_sweep = dict.fromkeys(("sweep", *RANGES), "")
        also = {name: new for name, new in self.tuning.opens_with.items() if self.view.shows(name)}
        return {**self._changes_at(cell), **also, **no_sweep}
