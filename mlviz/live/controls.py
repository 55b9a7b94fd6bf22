"""The controls of a view, described for the player to draw."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mlviz.data.dataset import Task
from mlviz.data.sets import CATALOGUE
from mlviz.live import shelf, sweep_controls
from mlviz.live.request import Json
from mlviz.live.runs import Shown
from mlviz.live.state import BOXED, State
from mlviz.settings.common import KNOBS, READING, read_schedule
from mlviz.settings.controls import Control, written
from mlviz.settings.data_controls import data_controls
from mlviz.words import LANGUAGES, language, name_of, say

MOST_IN_EXAMPLE = 4  # features written out in the empty box for a new example


def describe(state: State, shown: Shown | None) -> list[Json]:
    """List the controls that apply now, with the values that were chosen to suit the data."""
    s = shown.setup.settings if shown else state.settings
    described = []
    if task := state.task:
        described.append(_data_menu(state, task))
        for name, control, value in data_controls(s, task, state.visitor.files):
            group = "reading" if name in READING else "data-more"
            described.append(_control(name, control, value, group, word=str))
    for name, group in sweep_controls.in_a_sweep(_groups(state, shown), state, s, shown).items():
        if s.controls()[name].applies_to(s):
            described.append(_control(name, s.controls()[name], getattr(s, name), group))

    for each in described:
        name = each["name"]
        if getattr(s, name) != getattr(state.usual, name):
            each["changed"] = True
        if name == "alpha" and state.view.shows("schedule"):
            each["from_here"] = True
            each["rates"] = [(step, written(rate)) for step, rate in read_schedule(s.schedule)]
        if name == "new" and shown:
            each["example"] = _first_example(shown)
        each.update(sweep_controls.adapted(each, state, s, shown))
        each.update(_text_not_in_force(state, each))

    languages = _control("lang", s.controls()["lang"], language(), "language")
    languages["options"] = [(code, name_of(code)) for code in LANGUAGES]
    return [*described, languages]


def _groups(state: State, shown: Shown | None) -> dict[str, str]:
    """Give the group in which each of the view's settings stands."""
    groups = dict.fromkeys(state.view.controls, "main") | dict.fromkeys(state.view.more, "more")
    if shown and shown.predicts:
        groups["new"] = "more"
    if shown and shown.setup.data.parts_given and shown.setup.data.held.any():
        groups.pop("holdout", None)
    if state.task:
        for name in KNOBS:
            groups.setdefault(name, "data-more")
    return groups


def _data_menu(state: State, task: Task) -> Json:
    options, chosen = shelf.options(state, task)
    return {
        "name": "dataset",
        "kind": "choice",
        "label": say("Data"),
        "help": say(CATALOGUE[chosen].credit) if chosen in CATALOGUE else "",
        "group": "data",
        "event": "data",
        "value": chosen,
        "options": options,
    }


def _first_example(shown: Shown) -> str:
    """Write the features of the data's first example, as a new one would be typed."""
    features = shown.setup.data.X[:1].ravel()
    cells = [f"{value:.3g}" for value in features[:MOST_IN_EXAMPLE]]
    if len(features) > MOST_IN_EXAMPLE:
        cells.append("…")
    return ", ".join(cells)


def _text_not_in_force(state: State, control: Json) -> Json:
    """Give the text for a control's box that was refused, or that was typed there earlier."""
    name = control["name"]
    value = control["value"]
    if name in state.rejected and control["kind"] in (*BOXED, "layers"):
        text, problem = state.rejected[name]
        return {"value": text, "problem": problem, "in_force": value}
    earlier = state.page.typed.get(name, value)
    if earlier != value and control["kind"] in ("text", "lines"):
        return {"earlier": earlier}
    return {}


def _control(
    name: str, control: Control, value: Any, group: str, word: Callable[[str], str] = say
) -> Json:
    """Describe one control. `word` puts its text in the user's language."""
    described: Json = {
        "name": name,
        "kind": "layers" if control.layers else control.kind,
        "label": word(control.label),
        "help": word(control.help),
        "group": group,
        "value": written(value),
    }
    if control.kind == "slider":
        described["stops"] = _stops(tuple(control.stops))
    if control.special:
        described["special"] = {written(n): word(label) for n, label in control.special.items()}
    if control.example:
        described["example"] = control.example
    if control.kind in ("choice", "several"):
        described["options"] = [(key, word(label)) for key, label in control.options.items()]
    if control.kind == "several":
        described["chosen"] = list(value)
    if control.layers:
        described["limits"] = control.limits
    return described


@cache
def _stops(stops: tuple[float, ...]) -> list[str]:
    return [written(stop) for stop in stops]
