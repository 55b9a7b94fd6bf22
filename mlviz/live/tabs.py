"""Going from one tab of a page to another.

A tab opens on its own example. Only what the user chose by hand comes along: their data, and the
settings that the new tab shows. Coming back restores a tab as it was left.
"""

from mlviz.errors import SettingError
from mlviz.live import experiment, shelf, tables
from mlviz.live.request import Json, LeftTab, PageMemory, Values
from mlviz.live.state import State
from mlviz.settings import loading
from mlviz.settings.common import KNOBS, OWN_DATA, OWN_FILE
from mlviz.settings.controls import written
from mlviz.words import say

EXAMPLE = "view:"  # before a tab's name, the preset that is the tab's own example


def example_offer(view: str) -> Json:
    """Make a button that opens a tab's own example."""
    return {
        "label": say("Show this tab's example"),
        "event": {"type": "preset", "name": EXAMPLE + view},
    }


def switch(state: State, name: str, at: float | None = None) -> None:
    """Leave the tab in sight, whose timeline is at `at`, and open the one of this name."""
    name = state.topic.read({"view": name}).view
    language = state.settings.lang
    data_before = _data_in(state)
    leave(state, at)
    state.rejected.clear()
    try:
        if left := state.page.tabs.get(name):
            _restore(state, name, left)
        else:
            _open_afresh(state, name, data_before)
    except SettingError:  # what the browser remembers is damaged, or from another release
        state.memory.pages[state.topic.name] = PageMemory()
        _open_afresh(state, name, data_before)
    state.change({"lang": language})
    state.tidy("lang")
    state.page.tabs[name] = LeftTab(data=_data_in(state))


def leave(state: State, at: float | None = None) -> None:
    """Remember the tab in sight, and what the user chose on it by hand."""
    page = state.page
    view = state.settings.view
    by_hand = _chosen_by_hand(state)
    for name in state.settings.controls():
        if name in by_hand and _has_control(state, name):
            page.by_hand[name] = by_hand[name]
        elif _has_control(state, name):
            page.by_hand.pop(name, None)

    data = _data_in(state)
    if data and data != page.tabs.get(view, LeftTab()).data:
        is_theirs = not by_hand.keys().isdisjoint(("dataset", *OWN_DATA))
        page.data = data if is_theirs else {}
        for other in page.tabs.values():
            other.missed_data = is_theirs
    page.tabs[view] = LeftTab(given=state.given, implied=dict(page.implied), data=data, at=at)


def note_example(state: State) -> None:
    """Note that a link's settings are not the user's own, if it is an example or an exercise."""
    s = state.settings
    if experiment.preset_of(state.topic, s):
        state.page.implied = dict(state.given)
    elif s.exercise:
        set_work = state.topic.given({"exercise": s.exercise, "seed": s.seed})
        state.page.implied = {name: written(getattr(s, name)) for name in set_work}


def _restore(state: State, name: str, left: LeftTab) -> None:
    """Show a tab as it was left, but with any data that the user has chosen since."""
    state.given = {}
    state.change({**left.given, "view": name})
    state.page.implied = dict(left.implied)
    before = state.settings
    if left.missed_data and _take_data(state):
        shelf.after_change(state, before, set())
        state.replay()
    else:
        shelf.refresh(state)
        state.replay(left.at)


def _open_afresh(state: State, name: str, data_before: Values) -> None:
    """Show a tab's own example, with the user's data and those of their settings that it has."""
    state.given = {"view": name}
    state.page.implied = {}
    controls = state.settings.controls()
    by_hand = {key: text for key, text in state.page.by_hand.items() if key in controls}
    placed = {key for key in by_hand if controls[key].placed}
    # The settings come first, as they may decide which kind of data the tab takes.
    state.change(
        {key: by_hand[key] for key in by_hand if state.view.shows(key) and key not in placed}
    )
    if not _take_data(state) and state.task:
        state.change({key: text for key, text in by_hand.items() if key in KNOBS})
    if _data_in(state) == data_before:
        state.change({key: by_hand[key] for key in sorted(placed) if _has_control(state, key)})
    state.tidy(*(state.given.keys() - state.view.suited - {"view"}))
    state.replay()


def _take_data(state: State) -> bool:
    """Show the data that the user chose by hand, and say whether this tab could take it."""
    data = state.page.data
    task = state.task
    if not data or task is None:
        return False
    example = state.given
    if data.get("dataset") == OWN_FILE:
        entry = state.memory.shelf.get(tables.key_of(state, data["file"]), data)
        tables.use(state, entry, task)
        fits = data["file"] not in state.visitor.files or tables.loads(state, task)
    else:
        state.use_data(data)
        fits = loading.suits(data["dataset"], task)
    if not fits:
        state.given = example
        state.note(say("This tab needs another kind of data. Yours is kept for the other tabs."))
    return fits


def _chosen_by_hand(state: State) -> Values:
    """Give the settings that come neither from the tab's defaults nor from an example."""
    return {
        name: text
        for name, text in state.given.items()
        if text not in (state.page.implied.get(name), written(getattr(state.usual, name)))
    }


def _has_control(state: State, name: str) -> bool:
    """Say whether the tab has a control for a setting that can go along to another tab."""
    if state.task and name in (*KNOBS, "new"):
        return True
    return state.view.shows(name)


def _data_in(state: State) -> Values:
    """Give the settings that say what the tab's data is, or none if it takes no data."""
    if state.task is None:
        return {}
    return shelf.data_settings(state.settings)
