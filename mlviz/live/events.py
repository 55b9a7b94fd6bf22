"""What each event does to the state."""

from typing import Any

import numpy as np

from mlviz.data import edits
from mlviz.errors import InputError, SettingError
from mlviz.live import experiment, links, pins, runs, shelf, sweep_controls, tables, tabs
from mlviz.live.request import Event, Request
from mlviz.live.run_table import NO_PART_OF_A_RUN, differing
from mlviz.live.state import State
from mlviz.models.in_sight import Sight
from mlviz.player.scene import Changes, Panel
from mlviz.settings import data_controls
from mlviz.settings.common import OWN_DATA, PageSettings, read_schedule
from mlviz.settings.controls import written
from mlviz.settings.topic import values_in
from mlviz.words import say

ON_THE_PICTURE = ("add", "move", "act", "predict", "fix")


def apply(state: State, request: Request) -> set[str]:
    """Change the state, and give the names of the settings that the user set by this event."""
    event = request.event
    before = state.settings
    if event.type not in ("open", "arrive", "preset", "exercise"):
        take_timeline(state, request.at)
    if event.type in ON_THE_PICTURE:
        changes = _on_the_picture(state, event)
    elif event.type == "set":
        changes = _from_controls(state, event, request.at)
    else:
        changes = _from_buttons(state, event, request.at)
    if changes.get("view", before.view) != before.view:
        tabs.switch(state, changes["view"], request.at)
    if changes:
        set_by_hand(state, changes)
    if event.type in ("data", "load", "blank"):
        state.page.implied.pop("dataset", None)
    awaited = event.type == "load" and state.opening and state.memory.step is not None
    if event.type in ("set", "fix", "data", "load", "blank") and not awaited:
        shelf.after_change(state, before, set(changes))
    return set(changes)


def _suited(state: State) -> Changes:
    """Give the values that were chosen to suit the data."""
    if shown := runs.known(state):
        return shown.setup.suited
    try:
        return experiment.set_up(state.topic, state.given, state.visitor.files).suited
    except InputError:
        return {}


def take_timeline(state: State, at: float | None) -> None:
    """Set the setting that the timeline runs over, if any, to its value at this place."""
    if at is not None and (shown := runs.known(state)) and (name := shown.scene.timeline.setting):
        timeline = shown.scene.whole_timeline or shown.scene.timeline
        values = np.asarray(timeline.values, dtype=float)
        set_by_hand(state, {name: written(float(values[np.abs(values - at).argmin()]))})


def set_by_hand(state: State, changes: Changes) -> None:
    """Change settings. Once one of a suited group is chosen, the others stay as they were shown."""
    groups = [each.names for each in state.view.suit if not changes.keys().isdisjoint(each.names)]
    shown: dict[str, Any] = {}
    if any(state.given.keys().isdisjoint(names) for names in groups):
        suited = _suited(state)
        shown = {name: suited[name] for names in groups for name in names if name in suited}
    for name, text in changes.items():
        state.keep_typed(name, written(text))
    state.change({**shown, **changes})
    for name in changes:
        state.page.implied.pop(name, None)
        state.rejected.pop(name, None)
    state.tidy(*(name for name in changes if name not in {"view", "exercise", *state.view.suited}))


def _from_controls(state: State, event: Event, at: float | None) -> Changes:
    """Give the changes that a control asks for, with any that follow from them."""
    s = state.settings
    changes: dict[str, Any] = dict(event.changes)
    if event.from_here and at and "alpha" in changes and state.view.shows("schedule"):
        rate = state.topic.change(s, {"alpha": changes.pop("alpha")}).alpha
        kept = [change for change in read_schedule(s.schedule) if change[0] < at]
        rates = (f"{step}:{written(alpha)}" for step, alpha in [*kept, (int(at), rate)])
        changes["schedule"] = ",".join(rates)
    elif len(changes) == 1 and (name := next(iter(changes))) in OWN_DATA:
        return data_controls.changed(s, name, changes[name], state.visitor.files)
    elif "sweep" in changes:
        state.replay()
    return sweep_controls.following(state, changes)


def _from_buttons(state: State, event: Event, at: float | None) -> Changes:
    """Act on an event that replaces the state or its data, or that needs no picture."""
    s = state.settings
    task = state.task
    match event.type:
        case "open" if state.given != state.page.given:
            tabs.note_example(state)
        case "withdraw":
            state.rejected.pop(event.name, None)
        case "arrive":
            _arrive(state, written(event.changes.get("lang", state.memory.lang)))
        case "view" if event.name != s.view:
            tabs.switch(state, event.name, at)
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
        case "pin":
            return _from_pinned_runs(state, event)
    return {}


def _from_pinned_runs(state: State, event: Event) -> Changes:
    """Pin the present run, or act on the pinned ones."""
    pinned = pins.read(state.settings.pin)
    if event.name == "open":
        if not 0 <= event.index < len(pinned):
            return {}
        return _changes_to_match(state, state.topic.read(pinned[event.index].query))
    if event.name == "clear":
        pinned = []
    elif event.name in ("rename", "beside", "remove"):
        pinned = pins.edited(pinned, event.name, event.index, event.text)
    elif not (shown := runs.current(state)).refusal:
        plain = state.topic.change(shown.setup.settings, dict.fromkeys(NO_PART_OF_A_RUN, ""))
        pinned = pins.with_added(pinned, links.query_of(plain))
        pins.check_count(pinned)
    if not pinned:
        state.drop("pin")
        return {}
    return {"pin": pins.written(pinned)}


def _changes_to_match(state: State, wanted: PageSettings) -> Changes:
    """Give the changes that make the present run the wanted one, whatever would suit its data."""
    names = [*differing([state.settings, wanted]), *state.view.suited]
    return {name: written(getattr(wanted, name)) for name in names}


def _arrive(state: State, lang: str) -> None:
    """Open a page as it was left, but with the user's latest data."""
    state.open(links.address_of(state.topic, state.page.given | {"lang": lang}))
    state.tidy("lang")
    before = state.settings
    shelf.bring_along(state)
    shelf.after_change(state, before, set())
    state.replay()


def _start_from(state: State, values: dict[str, Any]) -> None:
    """Replace every setting but the language. What was typed is offered back by its box."""
    for name, text in state.given.items():
        if state.page.implied.get(name) != text:
            state.keep_typed(name, text)
    tabs.leave(state)
    state.given = {name: text for name, text in state.given.items() if name == "lang"}
    state.change(values)
    state.page.implied = dict(state.given)
    state.page.by_hand = {}
    state.page.data = {}
    state.replay()


def _on_the_picture(state: State, event: Event) -> Changes:
    """Act on a click or a drag in a panel, or on a remedy under it."""
    s = state.settings
    shown = runs.current(state)
    if event.type == "fix":
        fixes = shown.scene.notice.fixes if shown.scene.notice else ()
        return fixes[event.index].changes if event.index in range(len(fixes)) else {}
    if event.panel not in range(len(shown.scene.panels)):
        return {}
    panel = shown.scene.panels[event.panel]
    codes = shown.setup.data.codes or (0,)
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
            if panel.action.says:
                state.note(panel.action.says(event.x, event.y))
                leads_to_another_picture = not shown.scene.timeline.setting
                if leads_to_another_picture:
                    state.replay()
            if not isinstance(outcome, str):
                return outcome
            state.page.given = state.given
            state.rejected.clear()
            state.replay(state.open(outcome))
            state.change({"lang": s.lang} if s.lang else {})
    return {}


def _place(panel: Panel, event: Event) -> tuple[float, float]:
    x = edits.snap(event.x, float(np.ptp(panel.x.range)))
    y = edits.snap(event.y, float(np.ptp(panel.y.range)))
    return x, y


def retry_refused(state: State, names: set[str], sight: Sight | None) -> None:
    """Try again the text that waits in these boxes, as another setting has changed."""
    for name in sorted(names):
        text, _ = state.rejected[name]
        before = state.given
        try:
            set_by_hand(state, {name: text})
            runs.shown_for(state, sight)
        except InputError as error:
            state.given = before
            state.rejected[name] = text, str(error)


def reject(state: State, event: Event, error: SettingError) -> None:
    """Say why a value is refused: under its box or, if there is none, above the picture."""
    if state.has_box_for(error.name) and error.name in event.changes:
        state.reject(written(event.changes[error.name]), error)
    else:
        state.note(say("Nothing was changed. {reason}", reason=error), alert=True)
