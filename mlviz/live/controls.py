"""The controls of a view, described for the player to draw."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mlviz.data.sets import CATALOGUE
from mlviz.live import shelf
from mlviz.live.request import Json
from mlviz.live.runs import Shown
from mlviz.live.state import BOXED, State
from mlviz.settings.common import KNOBS, READING, read_schedule
from mlviz.settings.controls import Control, written
from mlviz.settings.data_controls import data_controls
from mlviz.words import LANGUAGES, language, name_of, say


def describe(state: State, shown: Shown | None, rate_at: float | None) -> list[Json]:
    """They show what was chosen to suit the data. `rate_at` is the step whose α to show."""
    view, task, s = state.view, state.task, shown.setup.settings if shown else state.settings
    groups = dict.fromkeys(view.controls, "main") | dict.fromkeys(view.more, "more")
    if shown and shown.predicts:
        groups["new"] = "more"
    if shown and shown.setup.data.parts_given and shown.setup.data.held.any():
        groups.pop("holdout", None)
    for name in KNOBS if task else ():
        groups.setdefault(name, "data-more")
    described = [
        _declared(state, s, name, group, rate_at)
        for name, group in groups.items()
        if (s.controls()[name].when or bool)(s)
    ]
    if task:
        options, chosen = shelf.options(state, task)
        credit = say(CATALOGUE[chosen].credit) if chosen in CATALOGUE else ""
        menu = {"name": "dataset", "kind": "choice", "label": say("Data"), "help": credit}
        columns = [
            _control(name, control, value, "reading" if name in READING else "data-more", said=True)
            for name, control, value in data_controls(s, task, state.visitor.files)
        ]
        source = menu | {"group": "data", "event": "data", "value": chosen, "options": options}
        described = [source, *columns, *described]
    spoken = _control("lang", s.controls()["lang"], language(), "language")
    described = [each | _typed(state, each) for each in described]
    return [*described, spoken | {"options": [(code, name_of(code)) for code in LANGUAGES]}]


def _declared(state: State, s: Any, name: str, group: str, rate_at: float | None) -> Json:
    described = _control(name, s.controls()[name], getattr(s, name), group)
    if name == "alpha" and state.view.shows("schedule"):
        rates = [rate for step, rate in read_schedule(s.schedule) if step <= (rate_at or -1)]
        described |= {"from_here": True, "value": written([s.alpha, *rates][-1])}
    return described


def _typed(state: State, control: Json) -> Json:
    """Text for a control's box that is not in force: just refused, or typed earlier."""
    name, kind, value = control["name"], control["kind"], control["value"]
    if name in state.rejected and kind in (*BOXED, "layers"):
        text, problem = state.rejected[name]
        return {"value": text, "problem": problem, "in_force": value}
    earlier = state.page.typed.get(name, value)
    return {"earlier": earlier} if earlier != value and kind in ("text", "lines") else {}


def _control(name: str, control: Control, value: Any, group: str, said: bool = False) -> Json:
    word: Callable[[str], str] = str if said else say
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
