"""The controls whose options come from the data: columns, classes, parts and the reader's.

Their text is in the user's language already. It holds the user's own names, so is shown as it is.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from mlviz.data import reading
from mlviz.data.choice import NO_TARGET
from mlviz.data.classes import in_use
from mlviz.data.dataset import Task
from mlviz.data.names import ALL, joined, listed
from mlviz.data.outline import Outline
from mlviz.data.own import Files, OwnFile
from mlviz.data.shown import key_of
from mlviz.errors import InputError
from mlviz.player.scene import Changes
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE, READING, PageSettings
from mlviz.settings.controls import Control
from mlviz.words import say

Row = tuple[str, Control, Any]  # a setting's name, its control, and its value there
EVERY = ""  # among the features, the option that stands for all; no column has this name


def data_controls(s: PageSettings, task: Task | None, files: Files) -> list[Row]:
    """List the controls that apply now. This never fails, so a bad choice can be mended."""
    if task is None:
        return []
    if s.dataset != OWN_FILE:
        names = loading.source(s, task).translated().features
        return [*_features(s, names), *_classes(s, task, files)]
    if s.file not in files:
        return []
    known = files[s.file].outline(loading.choice_of(s, task))
    return [
        *_target(s, known, task),
        *_features(s, known.features),
        *_classes(s, task, files),
        *_parts(s, known, files),
        *_reader(s, known, files[s.file]),
    ]


def changed(s: PageSettings, name: str, value: Any, files: Files) -> Changes:
    """Give the change to one setting, and reset the others that it would leave unfit."""
    if name == "features":
        features = value if isinstance(value, str) else _features_ticked(s, value)
        return {"features": features, "edits": ""}
    if name == "target":
        known = files[s.file].outline(loading.choice_of(s, "any")) if s.file in files else Outline()
        chosen = listed(s.features, known.columns) or ()
        features = joined(feature for feature in chosen if feature != value)
        return {
            "target": value,
            "features": features or ALL,
            "positive": "",
            "negative": "",
            "edits": "",
        }
    if name == "positive" and s.negative and value in ("", s.negative):
        return {"positive": value, "negative": ""}
    if name in READING and s.file in files:
        if name == "keep" and not isinstance(value, str):
            value = tuple(value)
        return {name: value, **_resets_on_rereading(s, name, value, files[s.file])}
    return {name: value}


def _features_ticked(s: PageSettings, names: Iterable[str]) -> str:
    """Turn ticks into the setting. A new tick on a column unticks “all”, and the reverse."""
    names = list(names)
    if EVERY in names and s.features != ALL:
        return ALL
    return joined(name for name in names if name != EVERY) or ALL


def _resets_on_rereading(s: PageSettings, name: str, value: Any, file: OwnFile) -> Changes:
    """Reset the choices that name a row or a column which the file, read anew, may not have."""
    try:
        after = s.model_validate({**dict(s), name: value})
    except ValueError:
        return {}  # it is refused when it is set
    old_columns = file.outline(loading.choice_of(s, "any")).columns
    new_columns = file.outline(loading.choice_of(after, "any")).columns
    if not (old_columns and new_columns) and name != "sheet":
        return {}
    features = listed(s.features, old_columns) or ()
    named = {*features, s.target, s.part} - {"", reading.NO_PART}
    loses_a_column = not named <= set(new_columns)
    resets: dict[str, str] = {}
    if loses_a_column:
        resets |= {"features": ALL, "target": "", "part": ""}
    if loses_a_column or name in ("sheet", "encoding"):
        resets |= {"positive": "", "negative": ""}
    if name != "encoding":  # which alone moves no row
        resets["edits"] = ""
    return resets


def _row(s: PageSettings, name: str, options: Mapping[str, str] | None, value: Any) -> Row:
    """Make a setting's control: a box with no `options`, ticks for a list, and else a menu."""
    declared = s.controls()[name]
    control = replace(declared, label=say(declared.label), help=say(declared.help), when=None)
    if options is None:
        return name, control, value
    if isinstance(value, list):
        return name, replace(control, kind="several", options=options), value
    options = {**options, value: options.get(value, value)}
    return name, replace(control, kind="choice", options=options), value


def _named(names: Iterable[str]) -> dict[str, str]:
    return {key_of(name): str(name) for name in names}


def _target(s: PageSettings, known: Outline, task: Task) -> list[Row]:
    options = _named(name for name in known.columns if name != known.part)
    if not options:
        return []
    if task == "unlabelled":
        options = {"": say("Worked out"), NO_TARGET: say("None"), **options}
        return [_row(s, "target", options, s.target)]
    return [_row(s, "target", options, known.target)]


def _features(s: PageSettings, names: tuple[str, ...]) -> list[Row]:
    if len(names) < 2 and (s.features == ALL or not names):
        return []
    chosen = listed(s.features, list(map(key_of, names)))
    options = {EVERY: say("All the features"), **_named(names)}
    options |= {name: name for name in chosen or () if name not in options}
    return [_row(s, "features", options, [EVERY] if chosen is None else list(chosen))]


def _classes(s: PageSettings, task: Task, files: Files) -> list[Row]:
    try:
        data = loading.edited(s, task, files, paired=False)
    except InputError:
        return []
    if task == "classes" or len(data.classes) < 2:
        return []
    last = [name for name in map(key_of, in_use(data)) if name != s.negative][-1]
    positive = s.positive or last
    options = _named(data.classes)
    if task == "binary" or len(data.classes) == 2 or s.pairs_classes:
        rows = [_row(s, "positive", options, positive)]
    else:
        rows = [_row(s, "positive", {"": say("Not chosen"), **options}, s.positive)]
    if len(data.classes) > 2 or s.negative:
        others = _named(name for name in data.classes if key_of(name) != positive)
        rows.append(_row(s, "negative", {"": say("All the others"), **others}, s.negative))
    return rows


def _parts(s: PageSettings, known: Outline, files: Files) -> list[Row]:
    if not known.columns:
        return []
    rows = []
    if known.parts or s.part:
        options = {reading.NO_PART: say("None"), **_named(known.parts)}
        rows.append(_row(s, "part", options, known.part or reading.NO_PART))
    options = {"": say("None"), **_named(name for name in files if name != s.file)}
    for part in ("validation", "test"):
        if len(options) > 1 or getattr(s, part):
            rows.append(_row(s, part, options, getattr(s, part)))
    return rows


def _reader(s: PageSettings, known: Outline, file: OwnFile) -> list[Row]:
    def menu(name: str, options: Mapping[str, str]) -> Row:
        found = getattr(known.found, name)
        value = getattr(s, name)
        label = say("Worked out")
        if found and not value:
            label = say("Worked out: {found}", found=options.get(found, found))
        return _row(s, name, {"": label, **options}, value)

    def translated(options: Mapping[str, str]) -> dict[str, str]:
        return {value: say(label) for value, label in options.items()}

    rows = []
    if file.kind == "workbook":
        rows.append(menu("sheet", _named(known.sheets)))
    if file.kind == "text":
        rows.append(menu("separator", translated(reading.SEPARATORS)))
        rows.append(menu("encoding", translated(reading.ENCODINGS)))
    if file.kind in ("text", "workbook"):
        rows.append(menu("decimal", translated(reading.DECIMALS)))
        rows.append(menu("header", translated(reading.HEADERS)))
        rows.append(_row(s, "skip", None, s.skip))
    if s.keep:  # each is first offered above the picture, beside what it reverses
        kept = {name: reading.KEEPS[name] for name in s.keep}
        rows.append(_row(s, "keep", translated(kept), list(s.keep)))
    return rows
