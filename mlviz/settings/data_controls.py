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
    """Those that apply now. It never fails, so that a bad choice can always be mended."""
    if task is None:
        return []
    if s.dataset != OWN_FILE:
        names = loading.source(s).translated().features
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
    """The new value of a setting, with whatever that leaves unfit set back."""
    if name == "features":
        return {"features": value if isinstance(value, str) else _listed(s, value), "edits": ""}
    if name == "target":
        known = files[s.file].outline(loading.choice_of(s, "any")) if s.file in files else Outline()
        features = joined(each for each in listed(s.features, known.columns) or () if each != value)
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
        value = tuple(value) if name == "keep" and not isinstance(value, str) else value
        return {name: value, **_unfit(s, name, value, files[s.file])}
    return {name: value}


def _listed(s: PageSettings, names: Iterable[str]) -> str:
    """Ticking a column leaves “all” behind, and ticking “all” leaves the columns behind."""
    names = list(names)
    if EVERY in names and s.features != ALL:
        return ALL
    return joined(name for name in names if name != EVERY) or ALL


def _unfit(s: PageSettings, name: str, value: Any, file: OwnFile) -> Changes:
    """The choices that name a row or a column which the file, read anew, may not have."""
    try:
        after = s.model_validate({**dict(s), name: value})
    except ValueError:
        return {}  # it is refused when it is set
    before, known = (file.outline(loading.choice_of(each, "any")) for each in (s, after))
    if not (before.columns and known.columns) and name != "sheet":
        return {}
    named = {*(listed(s.features, before.columns) or ()), s.target, s.part} - {"", reading.NO_PART}
    changes = {} if named <= set(known.columns) else {"features": ALL, "target": "", "part": ""}
    if changes or name in ("sheet", "encoding"):
        changes |= {"positive": "", "negative": ""}
    return changes if name == "encoding" else changes | {"edits": ""}


def _row(s: PageSettings, name: str, options: Mapping[str, str] | None, value: Any) -> Row:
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
    options = {EVERY: say("All the measurements"), **_named(names)}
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
    paired = task == "binary" or len(data.classes) == 2
    options = ({} if paired else {"": say("Not chosen")}) | _named(data.classes)
    rows = [_row(s, "positive", options, s.positive or (last if paired else ""))]
    if len(data.classes) > 2 or s.negative:
        others = _named(name for name in data.classes if key_of(name) != (s.positive or last))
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
    return rows + [
        _row(s, name, options, getattr(s, name))
        for name in ("validation", "test")
        if len(options) > 1 or getattr(s, name)
    ]


def _reader(s: PageSettings, known: Outline, file: OwnFile) -> list[Row]:
    def menu(name: str, options: Mapping[str, str]) -> Row:
        found, value = getattr(known.found, name), getattr(s, name)
        label = say("Worked out")
        if found and not value:
            label = say("Worked out: {found}", found=options.get(found, found))
        return _row(s, name, {"": label, **options}, value)

    def said(options: Mapping[str, str]) -> dict[str, str]:
        return {value: say(label) for value, label in options.items()}

    kind, rows = file.kind, []
    if kind == "workbook":
        rows.append(menu("sheet", _named(known.sheets)))
    if kind == "text":
        rows += [menu("separator", said(reading.SEPARATORS))]
        rows += [menu("encoding", said(reading.ENCODINGS))]
    if kind in ("text", "workbook"):
        rows += [menu("decimal", said(reading.DECIMALS)), menu("header", said(reading.HEADERS))]
        rows.append(_row(s, "skip", None, s.skip))
    if s.keep:  # each is first offered above the picture, beside what it reverses
        rows.append(_row(s, "keep", said({k: reading.KEEPS[k] for k in s.keep}), list(s.keep)))
    return rows
