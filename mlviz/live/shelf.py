"""The shelf, which keeps each of the user's tables and drawings and takes the latest along."""

from mlviz.data import edits
from mlviz.data.dataset import Task
from mlviz.data.sets import CATALOGUE
from mlviz.live import drawings, tables
from mlviz.live.drawings import DRAWING, EARLIER
from mlviz.live.request import Values
from mlviz.live.state import State
from mlviz.live.tables import TABLE
from mlviz.live.wording import label_of
from mlviz.settings import loading
from mlviz.settings.common import DATA, KNOBS, OWN_DATA, OWN_FILE, PageSettings
from mlviz.settings.controls import written
from mlviz.words import say

MOST_ENTRIES = 40
FILE = "file:"  # before a file's name, its option in the Data menu
_DRAWN_OVER = {"regression": "line", "classes": "clusters"}  # any other task draws over blobs
_WHICH_DATA = ("dataset", "file", "features", "target")  # other values of these are other data


def keep(state: State) -> None:
    """Shelve the data in use, so that whatever replaces it loses nothing.

    Data that was just chosen or changed becomes the one that follows the user to other pages.
    """
    memory = state.memory
    if state.task is None:
        return
    is_new = _store(state, state.task)
    if not state.page.shelved:
        if _suits(memory.shelf.get(memory.following), state.task):
            memory.following = ""  # built-in data was chosen over it
    elif is_new:
        memory.following = state.page.shelved


def _store(state: State, task: Task) -> bool:
    """Put the data in use on the shelf, and say whether that is news."""
    s = state.settings
    shelf = state.memory.shelf
    last = state.page.shelved
    if s.dataset == OWN_FILE:
        key = tables.key_of(state, s.file)
        entry = tables.entry_of(state, task, shelf.get(key, {}))
        state.visitor.in_use = (s.file, s.validation, s.test)
    elif s.edits:
        entry = data_settings(s)
        key = drawings.key_for(entry, shelf, last)
        is_untouched = shelf.get(key, {}).get("edits") == s.edits
        entry["page"] = shelf[key].get("page", "") if is_untouched else state.topic.name
    else:
        state.page.shelved = ""
        return False
    if last == EARLIER != key:
        shelf.pop(EARLIER, None)
    earlier = shelf.pop(key, None)
    shelf[key] = entry
    state.memory.shelf = dict(list(shelf.items())[-MOST_ENTRIES:])
    state.page.shelved = key
    return key != last or entry != earlier


def data_settings(s: PageSettings) -> Values:
    """Give the settings that say what the data is."""
    # A knob that does not shape this data would come to another page unseen, and stay.
    knobs = [name for name in KNOBS if s.controls()[name].applies_to(s)]
    return {name: written(getattr(s, name)) for name in ("dataset", *knobs, *OWN_DATA)}


def options(state: State, task: Task) -> tuple[list[tuple[str, str]], str]:
    """List the Data menu, and give the option that is chosen in it."""
    s = state.settings
    shelf = state.memory.shelf
    names = list(state.visitor.files)
    chosen = state.page.shelved or s.dataset
    if s.dataset == OWN_FILE:
        names.append(s.file)
        chosen = FILE + s.file
    menu = {}
    for name in names:
        menu[FILE + name] = say("Yours: {name}", name=name) if name else say("Your own data")
    for key in sorted(shelf, key=drawings.number_of):
        if key.startswith(DRAWING) and (_suits(shelf[key], task) or key == chosen):
            menu[key] = _label(shelf[key])
    for name, source in CATALOGUE.items():
        if loading.suits(name, task) or name == chosen:
            menu[name] = say(source.label)
    return list(menu.items()), chosen


def _label(drawing: Values) -> str:
    text = drawing.get("edits", "")
    source = CATALOGUE.get(drawing["dataset"])
    if text == "clear":
        return say("Your new drawing")
    if edits.is_drawing(text) or not source:
        return say("Your drawing (edits: {n:,})", n=edits.count(text) - 1)
    return say("{data} (edits: {n:,})", data=say(source.label), n=edits.count(text))


def choose(state: State, option: str, task: Task) -> None:
    """Use an option of the Data menu."""
    shelf = state.memory.shelf
    if option.startswith(FILE):
        name = option.removeprefix(FILE)
        entry = shelf.get(tables.key_of(state, name), {})
        tables.use(state, entry | {"dataset": OWN_FILE, "file": name}, task)
    elif not option.startswith(DRAWING):
        state.use_data({"dataset": option})
    elif option in shelf:
        _use(state, option, task)
        state.memory.following = option
    else:
        blank(state, task)


def blank(state: State, task: Task) -> None:
    """Start a new drawing. The one before stays on the shelf, if it has any point."""
    shelf = state.memory.shelf
    key = drawings.new_key(shelf)
    for empty in [each for each in shelf if shelf[each].get("edits") == "clear"]:
        del shelf[empty]
    shelf[key] = {"dataset": _DRAWN_OVER.get(task, "blobs"), "edits": "clear"}
    choose(state, key, task)


def bring_along(state: State) -> None:
    """On coming to a page, show the user's latest data or else the page's own, as it now is."""
    task = state.task
    shelf = state.memory.shelf
    if task is None:
        if latest := shelf.get(state.memory.following):
            state.page.data = {name: latest[name] for name in DATA if name in latest}
            for tab in state.page.tabs.values():
                tab.missed_data = True
        return
    keys = [state.memory.following, state.page.shelved]
    if _keeps_its_drawing(state):
        keys.reverse()
    for key in keys:
        if _suits(shelf.get(key), task):
            _use(state, key, task)
            _store(state, task)
            return


def _keeps_its_drawing(state: State) -> bool:
    """Say whether a drawing was made on this page, and no newer one has been drawn from blank."""
    shelf = state.memory.shelf
    made_here = shelf.get(state.page.shelved, {}).get("page") == state.topic.name
    latest = shelf.get(state.memory.following, {})
    return made_here and not edits.is_drawing(latest.get("edits", ""))


def refresh(state: State) -> None:
    """On coming to a tab, bring up to date the table that it was left with."""
    s = state.settings
    if state.task and s.dataset == OWN_FILE:
        entry = state.memory.shelf.get(tables.key_of(state, s.file))
        if entry:
            tables.refresh(state, entry, state.task)


def after_change(state: State, before: PageSettings, just_set: set[str]) -> None:
    """If the data is now other data, let go of what was meant for the old."""
    if before.edits and just_set:
        tables.carry_edits(state, before, just_set)
    s = state.settings
    if before.edits and not s.edits and "edits" in just_set and len(just_set) > 1:
        state.note(say("The hand-placed points no longer apply. Undo brings them back."))
    if all(getattr(s, name) == getattr(before, name) for name in _WHICH_DATA):
        return
    implied = state.page.implied
    loose = state.view.suited - just_set
    state.drop(*(name for name in loose if implied.get(name) == state.given.get(name)))
    usual = state.topic.read({"view": s.view})
    for name, control in s.controls().items():
        if control.placed and name not in just_set and getattr(s, name) != getattr(usual, name):
            state.keep_typed(name, state.given.get(name, ""))
            state.drop(name)
            label = label_of(s, name)
            state.note(say("“{setting}” was set for other data, so it is reset.", setting=label))


def _use(state: State, key: str, task: Task) -> None:
    entry = state.memory.shelf[key]
    if key.startswith(TABLE):
        tables.use(state, entry, task)
    else:
        state.use_data(entry)
    state.page.shelved = key


def _suits(entry: Values | None, task: Task) -> bool:
    source = (entry or {}).get("dataset", "")
    return (source == OWN_FILE or source in CATALOGUE) and loading.suits(source, task)
