"""What each event does to the state."""

from typing import Any

import numpy as np

from mlviz.data import edits
from mlviz.errors import InputError, SettingError
from mlviz.live import experiment, links, runs, shelf, tables, tabs
from mlviz.live.request import Event, Request
from mlviz.live.state import BOXED, State
from mlviz.player.scene import Changes, Panel
from mlviz.settings import data_controls
from mlviz.settings.common import KNOBS, OWN_DATA, read_schedule
from mlviz.settings.controls import written
from mlviz.settings.topic import values_in
from mlviz.words import say

ON_THE_PICTURE = ("add", "move", "act", "predict", "fix")


def apply(state: State, request: Request) -> set[str]:
    """Change the state, and give the names of the settings that the user set by this event."""
    event, before = request.event, state.settings
    if event.type not in ("open", "arrive", "preset", "exercise"):
        take_timeline(state, request.at)
    if event.type in ON_THE_PICTURE:
        changes = _on_the_picture(state, event)
    elif event.type == "set":
        changes = _from_controls(state, event, request.at)
    else:
        changes = _whole(state, event)
    if changes.get("view", before.view) != before.view:
        _switch_tab(state, changes["view"])
    if changes:
        _set(state, changes)
    awaited = event.type == "load" and state.opening and state.memory.step is not None
    if event.type in ("set", "fix", "data", "load", "blank") and not awaited:
        shelf.after_change(state, before, set(changes))
    return set(changes)


def _switch_tab(state: State, name: str) -> None:
    tabs.switch(state, name, *_setup(state))
    shelf.refresh(state)


def _setup(state: State) -> tuple[experiment.Setup[Any], bool]:
    """The state with what was chosen to suit its data, and whether that data is refused."""
    if shown := runs.known(state):
        return shown.setup, False
    try:
        return experiment.set_up(state.topic, state.given, state.visitor.files), False
    except InputError as error:
        return runs.refused(state, error).setup, True


def take_timeline(state: State, at: float | None) -> None:
    """A timeline over a setting and that setting are one value."""
    if at is not None and (shown := runs.known(state)) and (name := shown.scene.timeline.setting):
        timeline = shown.scene.whole_timeline or shown.scene.timeline
        values = np.asarray(timeline.values, dtype=float)
        _set(state, {name: written(float(values[np.abs(values - at).argmin()]))})


def _set(state: State, changes: Changes) -> None:
    """Once one of a suited group is chosen, the others stay as the controls showed them."""
    groups = [each.names for each in state.view.suit if not changes.keys().isdisjoint(each.names)]
    shown: dict[str, Any] = {}
    if any(state.given.keys().isdisjoint(names) for names in groups):
        suited = _setup(state)[0].suited
        shown = {name: suited[name] for names in groups for name in names if name in suited}
    for name, text in changes.items():
        state.keep_typed(name, written(text))
    state.change({**shown, **changes})
    for name in changes:
        state.page.implied.pop(name, None)
    state.tidy(*(name for name in changes if name not in {"view", "exercise", *state.view.suited}))


def _from_controls(state: State, event: Event, at: float | None) -> Changes:
    changes, s = dict[str, Any](event.changes), state.settings
    if event.from_here and at and "alpha" in changes and state.view.shows("schedule"):
        rate = state.topic.change(s, {"alpha": changes.pop("alpha")}).alpha
        kept = [change for change in read_schedule(s.schedule) if change[0] < at]
        rates = (f"{step}:{written(alpha)}" for step, alpha in [*kept, (int(at), rate)])
        changes["schedule"] = ",".join(rates)
    elif len(changes) == 1 and (name := next(iter(changes))) in OWN_DATA:
        return data_controls.changed(s, name, changes[name], state.visitor.files)
    return changes


def _whole(state: State, event: Event) -> Changes:
    """Events that replace the state or its data, or that need no picture."""
    s, task = state.settings, state.task
    match event.type:
        case "arrive":
            lang = written(event.changes.get("lang", state.memory.lang))
            state.open(links.address_of(state.topic, state.page.given | {"lang": lang}))
            state.tidy("lang")
            before = state.settings
            shelf.bring_along(state)
            shelf.after_change(state, before, set())
            state.replay()
        case "view" if event.name != s.view:
            _switch_tab(state, event.name)
        case "preset":
            queries = {str(k): preset.query for k, preset in enumerate(state.topic.presets)}
            queries |= {tabs.EXAMPLE + name: f"view={name}" for name in state.topic.views}
            _start_from(state, values_in(queries.get(event.name, "")))
        case "exercise" if event.name:
            seed = event.text or s.seed
            _start_from(state, state.topic.given({"exercise": event.name, "seed": seed}))
            state.replay(state.topic.exercise(event.name).step)
        case "exercise":
            state.drop("exercise")
        case "data" if task:
            shelf.choose(state, event.name, task)
        case "load" if task:
            tables.load(state, event, task)
        case "blank" if task:
            shelf.blank(state, task)
        case "clear":
            return {"edits": edits.extend(s.edits, "clear")}
        case "remove":
            return {"edits": edits.extend(s.edits, "remove", event.row)}
        case "pin" if s.pin:
            state.drop("pin")
        case "pin" if not (shown := runs.current(state)).refusal:
            plain = state.topic.change(
                shown.setup.settings, {"lang": "", "new": "", "exercise": ""}
            )
            return {"pin": links.query_of(plain)}
    return {}


def _start_from(state: State, values: dict[str, Any]) -> None:
    for name, text in state.given.items():
        if state.page.implied.get(name) != text:
            state.keep_typed(name, text)
    state.given = {name: text for name, text in state.given.items() if name == "lang"}
    state.change(values)
    state.page.implied, state.page.aside = dict(state.given), {}
    state.replay()


def _on_the_picture(state: State, event: Event) -> Changes:
    shown, s = runs.current(state), state.settings
    if event.type == "fix":
        fixes = shown.scene.notice.fixes if shown.scene.notice else ()
        return fixes[event.index].changes if event.index in range(len(fixes)) else {}
    if event.panel not in range(len(shown.scene.panels)):
        return {}
    panel, codes = shown.scene.panels[event.panel], shown.setup.data.codes or (0,)
    x, y = _place(panel, event)
    match event.type:
        case "add" if panel.editable and event.group in range(len(codes)):
            return {"edits": edits.extend(s.edits, "add", x, y, codes[event.group])}
        case "move" if panel.editable:
            return {"edits": edits.extend(s.edits, "move", event.row, x, y)}
        case "predict" if panel.row_at:
            return {"new": ",".join(f"{value:.6g}" for value in panel.row_at(x, y))}
        case "act" if panel.action:
            outcome = panel.action.apply(event.x, event.y, event.handle)
            if panel.action.at is not None:
                state.replay(panel.action.at)
            if not isinstance(outcome, str):
                return outcome
            state.page.given = state.given
            state.replay(state.open(outcome))
            state.change({"lang": s.lang} if s.lang else {})
    return {}


def _place(panel: Panel, event: Event) -> tuple[float, float]:
    across, up = (float(np.ptp(axis.range)) for axis in (panel.x, panel.y))
    return edits.snap(event.x, across), edits.snap(event.y, up)


def reject(state: State, event: Event, error: SettingError) -> None:
    """The reason stands under the box that was typed in or, if there is none, above the picture."""
    control = state.settings.controls().get(error.name)
    in_sight = state.view.shows(error.name) or error.name in ("new", "skip", *KNOBS)
    if control and control.kind in BOXED and in_sight and error.name in event.changes:
        state.reject(written(event.changes[error.name]), error)
    else:
        state.note(say("Nothing was changed. {reason}", reason=error), alert=True)
