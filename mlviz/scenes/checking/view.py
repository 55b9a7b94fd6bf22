"""The tab "Check my steps". It reads numbers only, and never runs a visitor's code."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic

import numpy as np

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import InputError, SettingError
from mlviz.homework import slips
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import Attempt, walk
from mlviz.homework.functions import plain_descent, without_overshoot
from mlviz.homework.history import mark_history
from mlviz.homework.marking import Marking, Reading
from mlviz.homework.printed import Table, parse
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.player.scene import Fix, Scene
from mlviz.scenes.checking.picture import picture
from mlviz.scenes.checking.readings import readings_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Listing, S, View
from mlviz.words import say

NAME = "homework"
EXAMPLE_STEPS = 40


@dataclass(frozen=True)
class Checker(Generic[S]):
    """Builds the tab. `assign` says what a page's settings ask of a student."""

    assign: Callable[[S, Dataset], Assignment]

    def __call__(self, s: S, data: Dataset) -> Scene:
        text = getattr(s, "history", "")
        if not text.strip():
            a = self.assign(s, data)
            if s.dataset == OWN_FILE and "alpha" in self._untouched(s):
                a = without_overshoot(a)
            return picture([_example(a)], example=True)
        self.assign(s, data)  # any refusal here is not the history's
        try:
            marking = self.mark(parse(text), s, data, self._untouched(s))
        except InputError as error:
            raise SettingError("history", str(error)) from None
        scene, changes = picture([marking]), marking.reading.changes
        if scene.notice and changes:
            fixes = [Fix(say("Use these settings"), changes)]
            scene = replace(scene, notice=replace(scene.notice, fixes=fixes))
        return scene

    def mark(
        self,
        table: Table,
        s: S,
        data: Dataset,
        unset: Collection[str],
        suited: Mapping[str, Any] | None = None,
    ) -> Marking:
        """A history with no known slip is tried once more, with every setting left to it."""
        free = {*unset, "start", *["alpha"] * (getattr(s, "alpha", None) == 0)}
        if getattr(s, "start", ()) or getattr(s, "weights", ()):
            free.remove("start")
        marking = mark_history(table, readings_of(self.assign, s, data, free, table, suited), free)
        every = {*s.controls(), "start"}
        if marking.slips != ("unknown",):
            return marking
        try:
            readings = readings_of(self.assign, s, data, every, table)
            other = mark_history(table, readings, every, search=False)
        except InputError:
            return marking
        return marking if other.slips else replace(marking, instead=other.reading.changes)

    def _untouched(self, s: S) -> set[str]:
        return {name for name, value in s if value == type(s).model_fields[name].default}


def _example(a: Assignment) -> Marking:
    """A history with a slip in it, and marked as any other is."""
    a, note = plain_descent(a)
    steps = min(a.steps, EXAMPLE_STEPS)
    training.afford(30 * steps * a.work)
    if a.is_perceptron:
        a = a.but(order="cyclic")
        rows = _bias_left_behind(a, steps)
    else:
        right = _descent(a, (), steps)
        tempting = ("missing-slope", "penalised-bias", "one-at-a-time", "extra-half")
        for slip in (slip for slip in tempting if slip in slips.of_steps(a)):
            rows = _descent(a, (slip,), steps)
            if np.nanmax(np.abs(rows - right)) > 0.02 * np.nanmax(np.abs(right)):
                break
    marking = mark_history(Table(rows), [Reading(a)], ())
    return replace(marking, notes=(*marking.notes, note) if note else marking.notes)


def _descent(a: Assignment, chosen: slips.Slips, steps: int) -> Array:
    walker = walk(a, lambda theta, rows: slips.gradient(a, theta, a.lam, chosen, rows), chosen)
    return np.array(list(islice(walker, steps + 1)))


def _bias_left_behind(a: Assignment, steps: int) -> Array:
    """PLA that never updates w₀, which stays at its start."""
    path, place = [a.start], -1
    while len(path) <= steps and len(wrong := np.flatnonzero(a.y * (a.X @ path[-1]) <= 0)):
        place = wrong[wrong.searchsorted(place + 1) % len(wrong)]
        path.append(path[-1] + a.alpha * a.y[place] * a.X[place] * a.shape.penalised)
    return np.array(path * (1 + (len(path) == 1)))


def homework_view(
    assign: Callable[[S, Dataset], Assignment],
    task: Task | Callable[[S], Task | None] | None,
    controls: Sequence[str],
    more: Sequence[str],
    defaults: str = "",
    alternatives: Mapping[str, Sequence[Any]] | None = None,
    sizes: Mapping[str, Sequence[Any]] | None = None,
    rate: str = "alpha",
    start: str = "start",
) -> dict[str, View[S]]:
    """The tab by its name, for a page whose settings have a `history`."""
    stepped = [Listing(slips.gradient), Listing(Attempt.first_wrong)]
    view = View(
        "Check my steps",
        Checker(assign),
        "Paste the θ of each step of your own code. It is drawn over the right path.",
        task=task,
        controls=("history", *controls),
        more=more,
        defaults=defaults,
        source=lambda s: stepped,
    )
    return {NAME: view}
