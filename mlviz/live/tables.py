"""A table of the user's own, from page to page.

Its reading, its validation and test sets and its edits are remembered once, under its identity.
Only its columns are remembered for each kind of task, as a number is predicted from other columns
than a class.
"""

from itertools import islice

from mlviz.data.dataset import Task
from mlviz.data.errors import Question
from mlviz.data.names import quoted
from mlviz.errors import InputError
from mlviz.live import links
from mlviz.live.request import Event, Values
from mlviz.live.state import State
from mlviz.live.visitor import could_be_called
from mlviz.player.scene import Changes
from mlviz.settings import data_controls, loading
from mlviz.settings.common import OWN_DATA, OWN_FILE, PARTS, READING, PageSettings
from mlviz.settings.controls import written
from mlviz.words import say

TABLE = "table:"
FILES = ("file", "validation", "test")
COLUMNS = ("features", "target", "positive", "negative")
SHARED = ("dataset", "seed", "file", *PARTS, *READING)
_KINDS = {"regression": "number", "unlabelled": "unlabelled"}  # any other task predicts a class


def key_of(state: State, name: str) -> str:
    """Give a table's key on the shelf. One that is awaited is known only by its name."""
    return TABLE + (_identity(state, name) or name)


def entry_of(state: State, task: Task, earlier: Values) -> Values:
    """Write down the table in use, over what was remembered of it `earlier`."""
    s = state.settings
    entry = earlier | {name: written(getattr(s, name)) for name in SHARED}
    entry["edits"] = loading.portable_edits(s, task, state.visitor.files)
    for role in FILES:
        name = getattr(s, role)
        if name in state.visitor.files or name != earlier.get(role):
            entry[f"identity of {role}"] = _identity(state, name)
    for name in COLUMNS:
        entry[f"{_kind(task)} {name}"] = getattr(s, name)
    return entry


def use(state: State, entry: Values, task: Task) -> None:
    """Show a table as it was last left, on whatever page that was."""
    shared = _shared(state, entry)
    own = _columns(entry, _kind(task))
    borrowed = _columns(entry, "class" if task == "regression" else "number")
    if task == "unlabelled":
        borrowed = {}
    alone = shared | {"validation": "", "test": ""}
    candidates = [*filter(None, [own, borrowed]), {}]
    columns = next((each for each in candidates if _loads(state, alone | each, task)), own)
    state.use_data(shared | columns)
    _put_edits(state, entry.get("edits", ""), task)


def refresh(state: State, entry: Values, task: Task) -> None:
    """Bring the table in use up to date, and leave the choice of its columns as it is."""
    columns = {name: getattr(state.settings, name) for name in COLUMNS}
    state.use_data(_shared(state, entry) | columns | {"seed": written(state.settings.seed)})
    _put_edits(state, entry.get("edits", ""), task)


def load(state: State, event: Event, task: Task) -> None:
    """Use a file that has just arrived."""
    s = state.settings
    files = state.visitor.files
    name = event.name
    if name not in files:
        state.use_data({"dataset": OWN_FILE, "file": name})  # the picture asks for it
        return
    if name != files[name].name and not files[name].typed:
        state.note(
            say(
                "Another table is called {file} already, so this one is {name}.",
                file=quoted(files[name].name),
                name=quoted(name),
            )
        )
    is_own = s.dataset == OWN_FILE
    if event.part:
        _load_part(state, event.part, name, task)
    elif is_own and not event.again and (role := _awaited_as(state, name)):
        _load_awaited(state, role, name)
    elif not event.changes and (entry := state.memory.shelf.get(key_of(state, name))):
        use(state, entry | {"file": name}, task)
        state.replay()
    else:
        _load_new(state, event, task)


def carry_edits(state: State, before: PageSettings, just_set: set[str]) -> None:
    """Keep the edits of a table when only the choice of its columns has changed."""
    s = state.settings
    task = state.task
    task_before = state.topic.views[before.view].task_for(before)
    if s.dataset != OWN_FILE or not (task and task_before):
        return
    same_rows = all(getattr(s, name) == getattr(before, name) for name in SHARED)
    same_columns = task == task_before and just_set.isdisjoint(("features", "target"))
    if same_rows and not same_columns and s.edits in ("", before.edits):
        _put_edits(state, loading.portable_edits(before, task_before, state.visitor.files), task)


def loads(state: State, task: Task) -> bool:
    """Say whether the table in use gives examples for this task."""
    return _loads(state, _chosen(state), task)


def other_targets(state: State, task: Task) -> list[str]:
    """For a file that does not load, find a few columns with which, as the target, it would."""
    s = state.settings
    files = state.visitor.files
    chosen = _chosen(state)
    if s.file not in files or _loads(state, chosen, task):
        return []

    def works(name: str) -> bool:
        return _loads(state, {**chosen, **data_controls.changed(s, "target", name, files)}, task)

    columns = files[s.file].outline(loading.choice_of(s, task)).other_targets
    return list(islice(filter(works, columns), 3))


def _load_part(state: State, part: str, name: str, task: Task) -> None:
    """Use a file as validation or test rows, unless it does not go with the training rows."""
    s = state.settings
    if s.dataset != OWN_FILE:
        state.note(say("Load your training set first, then this file."), alert=True)
        return
    chosen = _chosen(state)
    if name == s.file:
        reason = say("{file} is the training data itself.", file=quoted(name))
    else:
        fault = _fault(state, chosen | {part: name}, task)
        is_its_own = _loads(state, chosen | {part: ""}, task) and not isinstance(fault, Question)
        reason = str(fault) if fault and is_its_own else ""
    if reason:
        state.note(say("Nothing was changed. {reason}", reason=reason), alert=True)
    else:
        state.change({part: name})


def _awaited_as(state: State, name: str) -> str:
    """Find the setting, if any, that names this file and has been waiting for it."""
    s = state.settings
    files = state.visitor.files
    for role in FILES:
        wanted = getattr(s, role)
        is_wanted = wanted == name or (
            wanted not in files and could_be_called(files[name].name, wanted)
        )
        if is_wanted:
            return role
    return ""


def _load_awaited(state: State, role: str, name: str) -> None:
    """Load the files that the settings name, now that they have come.

    Files of one name are numbered as they come, so another role may have named this one.
    """
    s = state.settings
    swapped = {other: getattr(s, role) for other in FILES if getattr(s, other) == name}
    state.change(swapped | {role: name})
    state.replay(state.memory.step)


def _load_new(state: State, event: Event, task: Task) -> None:
    """Use a table not seen before. A new version of the one in use keeps the choices that fit."""
    s = state.settings
    files = state.visitor.files
    file = files[event.name]
    is_awaited = s.dataset == OWN_FILE and s.file not in files
    is_new_version = s.file in files and files[s.file].name == file.name and not file.typed
    fresh = {"dataset": OWN_FILE, "file": event.name}
    changes = {name: written(value) for name, value in event.changes.items()}
    kept = _chosen(state) | fresh | {"edits": ""} | changes
    if (is_awaited or is_new_version or changes) and _loads(state, kept, task):
        state.use_data(kept)
    else:
        state.use_data(fresh)
    state.replay(state.memory.step if is_awaited else None)


def _put_edits(state: State, portable: str, task: Task) -> None:
    edits = loading.edits_here(portable, state.settings, task, state.visitor.files)
    state.change({"edits": edits})
    state.tidy("edits")


def _shared(state: State, entry: Values) -> Values:
    shared = {name: entry[name] for name in SHARED if name in entry}
    for role in FILES:
        if shared.get(role):
            identity = entry.get(f"identity of {role}", "")
            shared[role] = state.visitor.name_of(identity, shared[role])
    return shared


def _columns(entry: Values, kind: str) -> Values:
    return {name: entry[f"{kind} {name}"] for name in COLUMNS if f"{kind} {name}" in entry}


def _kind(task: Task) -> str:
    return _KINDS.get(task, "class")


def _identity(state: State, name: str) -> str:
    file = state.visitor.files.get(name)
    return file.identity if file else ""


def _chosen(state: State) -> Values:
    values = links.values_of(state.settings)
    return {name: values[name] for name in ("dataset", *OWN_DATA)}


def _loads(state: State, values: Changes, task: Task) -> bool:
    return _fault(state, values, task) is None


def _fault(state: State, values: Changes, task: Task) -> InputError | None:
    """Try other data, and give the reason why it cannot be used, if there is one."""
    try:
        loading.edited(state.topic.read(state.with_data(values)), task, state.visitor.files)
    except InputError as error:
        return error
    return None
