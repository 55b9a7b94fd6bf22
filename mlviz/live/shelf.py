"""The user's own data: keeping each drawing and each file's columns, and taking them along."""

from itertools import islice

from mlviz.data.dataset import Task
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.live import links
from mlviz.live.request import Event, Values
from mlviz.live.state import State
from mlviz.live.wording import label_of
from mlviz.player.scene import Changes
from mlviz.settings import data_controls, loading
from mlviz.settings.common import DATA, KNOBS, OWN_DATA, OWN_FILE, PageSettings
from mlviz.settings.controls import written
from mlviz.words import say

MOST_ENTRIES = 16
FILE, DRAWING = "file:", "drawing:"
_BLANK = {
    "regression": "line",
    "binary": "blobs",
    "classes": "clusters",
    "any": "blobs",
    "unlabelled": "blobs",
}
_IDENTITY = ("dataset", "file", "features", "target")  # other values of these are other data


def key_of(s: PageSettings, task: Task) -> str:
    """The shelf's name for the data in use, or "" for built-in data as it comes."""
    if s.dataset == OWN_FILE:
        return _file_key(s.file, task)
    first = next((edit for edit in s.edits.split(";") if edit != "clear"), "")
    return first and f"{DRAWING}{s.dataset}:{first}"  # later edits leave it the same drawing


def _file_key(name: str, task: Task) -> str:
    return f"{FILE}{'number' if task == 'regression' else 'class'}:{name}"


def keep(state: State) -> None:
    """Called with every new state, so that whatever replaces it loses nothing."""
    memory, s, task = state.memory, state.settings, state.task
    if task is None:
        return
    if key := key_of(s, task):
        memory.shelf.pop(key, None)
        # A knob that does not shape this data would come to another page unseen, and stay.
        knobs = [name for name in KNOBS if (s.controls()[name].when or bool)(s)]
        memory.shelf[key] = {n: written(getattr(s, n)) for n in ("dataset", *knobs, *OWN_DATA)}
        memory.shelf = dict(list(memory.shelf.items())[-MOST_ENTRIES:])
        memory.following = key
    elif _suits(memory.shelf.get(memory.following), task):
        memory.following = ""  # other data was chosen over it


def options(state: State, task: Task) -> tuple[list[tuple[str, str]], str]:
    """The Data menu, and what is chosen in it."""
    s, shelf = state.settings, state.memory.shelf
    files = dict.fromkeys([*state.visitor.files, *[s.file] * (s.dataset == OWN_FILE)])
    menu = {
        FILE + name: say("Yours: {name}", name=name) if name else say("Your own data")
        for name in files
    }
    chosen = FILE + s.file if s.dataset == OWN_FILE else key_of(s, task) or s.dataset
    if s.edits == "clear" and s.dataset != OWN_FILE:
        chosen, menu[DRAWING] = DRAWING, say("Your new drawing")
    for key in sorted(key for key in shelf if key.startswith(DRAWING) and _suits(shelf[key], task)):
        edits, source = shelf[key].get("edits", "").split(";"), CATALOGUE.get(shelf[key]["dataset"])
        if "clear" in edits or not source:
            menu[key] = say("Your drawing (edits: {n:,})", n=len(edits) - 1)
        else:
            menu[key] = say("{data} (edits: {n:,})", data=say(source.label), n=len(edits))
    for name, source in CATALOGUE.items():
        if loading.suits(name, task) or name == chosen:
            menu[name] = say(source.label)
    return list(menu.items()), chosen


def choose(state: State, option: str, task: Task) -> None:
    if option.startswith(FILE):
        _use_file(state, option.removeprefix(FILE), task)
    elif option.startswith(DRAWING) and option not in state.memory.shelf:
        blank(state, task)
    else:
        _use(state, state.memory.shelf.get(option) or {"dataset": option})


def blank(state: State, task: Task) -> None:
    _use(state, {"dataset": _BLANK[task], "edits": "clear"})


def load(state: State, event: Event, task: Task) -> None:
    """A file has arrived. Choices stay if they were made for it, or still fit it."""
    s, name = state.settings, event.name
    if event.earlier and s.pin:
        pinned = state.topic.read(s.pin)
        moved = {key: event.earlier for key, value in pinned if value == name and key in DATA}
        state.change({"pin": links.query_of(state.topic.change(pinned, moved))})
    named = s.dataset == OWN_FILE and name in (s.file, s.validation, s.test)
    awaited = s.dataset == OWN_FILE and s.file not in state.visitor.files
    if event.part and s.dataset == OWN_FILE:
        state.change({event.part: name})
    elif event.part:
        state.note(say("Load your training rows first, then this file."), alert=True)
    elif named and not event.earlier:
        state.replay(state.memory.step)
    else:
        kept = {key: state.given[key] for key in OWN_DATA if key in state.given}
        fresh = {"dataset": OWN_FILE, "file": name}
        choices = kept | fresh | {"edits": ""} | {n: written(v) for n, v in event.changes.items()}
        fits = (named or awaited or event.changes) and _loads(state, choices, task)
        _use(state, choices if fits else fresh)
        state.replay(state.memory.step if awaited else None)


def bring_along(state: State) -> None:
    """The user's latest data comes to this page, unless the page has a drawing of its own."""
    task, key = state.task, state.memory.following
    entry = state.memory.shelf.get(key)
    if task is None or entry is None or not _suits(entry, task):
        return
    here = key_of(state.settings, task)
    if here.startswith(DRAWING) and here != key:
        return
    if key.startswith(FILE):
        _use_file(state, entry.get("file", ""), task)
    else:
        _use(state, entry)


def after_change(state: State, before: PageSettings, just_set: set[str]) -> None:
    """If the data is now other data, let go of what was meant for the old."""
    s = state.settings
    if before.edits and not s.edits and "edits" in just_set and len(just_set) > 1:
        state.note(say("The hand-placed points no longer apply. Undo brings them back."))
    if all(getattr(s, name) == getattr(before, name) for name in _IDENTITY):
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


def other_targets(state: State, task: Task) -> list[str]:
    """For a file that does not load: a few columns with which, as the target, it would."""
    s, files = state.settings, state.visitor.files
    own = {name: text for name, text in state.given.items() if name in OWN_DATA}
    if s.file not in files or _loads(state, own, task):
        return []
    columns = files[s.file].outline(loading.choice_of(s, task)).other_targets
    tried = ((name, {**own, **data_controls.changed(s, "target", name, files)}) for name in columns)
    return list(islice((name for name, values in tried if _loads(state, values, task)), 3))


def _use_file(state: State, name: str, task: Task) -> None:
    shelf, fresh = state.memory.shelf, {"dataset": OWN_FILE, "file": name}
    other = shelf.get(_file_key(name, "classes" if task == "regression" else "regression"), {})
    told = {key: value for key, value in other.items() if key not in _COLUMNS}
    borrowed = other | {"edits": ""}
    fallback = borrowed if other and _loads(state, borrowed, task) else told | fresh
    _use(state, shelf.get(_file_key(name, task)) or fallback)


_COLUMNS = ("features", "target", "positive", "negative", "edits")


def _use(state: State, values: Values) -> None:
    state.change(_unchosen() | {name: text for name, text in values.items() if name in DATA})
    state.tidy(*DATA)


def _unchosen() -> Values:
    return {n: text for n, text in links.values_of(PageSettings()).items() if n in OWN_DATA}


def _loads(state: State, values: Changes, task: Task) -> bool:
    try:
        settings = state.topic.read({**state.given, **_unchosen(), **values})
        loading.edited(settings, task, state.visitor.files)
    except InputError:
        return False
    return True


def _suits(entry: Values | None, task: Task) -> bool:
    source = (entry or {}).get("dataset", "")
    return (source == OWN_FILE or source in CATALOGUE) and loading.suits(source, task)
