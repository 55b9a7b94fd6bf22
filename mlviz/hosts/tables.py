"""The user's data inside an export: the columns in use, and nothing else of the file."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from mlviz.data import edits
from mlviz.data.dataset import Dataset
from mlviz.data.own import Files, OwnFile
from mlviz.hosts.opening import with_values
from mlviz.live import links, pins
from mlviz.live.request import Json
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Topic
from mlviz.words import say, say_count

_ARRAYS = {"X": float, "y": None, "rows": int, "held": bool, "extent": float}


def in_use(link: str, files: Files) -> tuple[str, dict[str, OwnFile]]:
    """Cut the files down to what the link and its pinned runs use, and give the link for those."""
    topic, s, _ = links.parse(link)
    kept = {}
    if main := _chosen(topic, s, files):
        kept[s.file] = main
        if edits.names_columns(s.edits):
            link = with_values(link, edits="")
    pinned = pins.read(s.pin)
    changed = [_with_its_table_kept(pin, topic, files, kept) for pin in pinned]
    if changed != pinned:
        link = with_values(link, pin=pins.written(changed))
    return link, kept


def _with_its_table_kept(
    pin: pins.Pin, topic: Topic[Any], files: Files, kept: dict[str, OwnFile]
) -> pins.Pin:
    """Add a pinned run's columns to `kept`, and return the run as it names them."""
    s = topic.read(pin.query)
    table = _chosen(topic, s, files)
    if table is None:
        return pin
    name = s.file
    while name in kept and as_json({name: table}) != as_json({name: kept[name]}):
        name = say("{file} (pinned)", file=name)  # it has other columns of the same file
    kept[name] = table
    changes = {"file": name}
    if edits.names_columns(s.edits):
        changes["edits"] = ""
    if topic.change(s, changes) == s:
        return pin
    return replace(pin, query=links.query_of(topic.change(s, changes)))


def notes(link: str, files: Files) -> list[str]:
    """Say how the link's file was read, to whoever exports it. This stays out of the export."""
    topic, s, _ = links.parse(link)
    task = topic.views[s.view].task_for(s)
    return list(loading.original(s, task, files).notes) if task and s.dataset == OWN_FILE else []


def _chosen(topic: Topic[Any], s: Any, files: Files) -> OwnFile | None:
    task = topic.views[s.view].task_for(s)
    if s.dataset != OWN_FILE or task is None:
        return None
    if edits.names_columns(s.edits):  # the export will not have those columns, to replay them on
        data = loading.edited(s, task, files, paired=False)
    else:
        data = loading.original(s, task, files)
    return OwnFile(files[s.file].name, _bare(data))


def _bare(data: Dataset) -> Dataset:
    """Take out the reader's notes, as they quote columns and cells that are not in use."""
    test = data.test and _bare(data.test)
    removed = data.removed and _bare(data.removed)
    return replace(data, notes=(), offers=(), test=test, removed=removed)


def statements(files: Files) -> list[str]:
    """Say what an export holds of each table."""
    return [
        say_count(
            "This file holds {n:,} row of {file}, with only these columns: {columns}.",
            "This file holds {n:,} rows of {file}, with only these columns: {columns}.",
            data.m + (data.test.m if data.test else 0),
            file=file.name,
            columns=", ".join(filter(None, [*data.columns, data.target])),
        )
        for file in files.values()
        if isinstance(data := file.content, Dataset)
    ]


def as_json(files: Files) -> Json:
    """Write tables that have been read as plain JSON values."""
    return {
        name: [file.name, _written(file.content)]
        for name, file in files.items()
        if isinstance(file.content, Dataset)
    }


def from_json(files: Json) -> dict[str, OwnFile]:
    """Rebuild the tables that `as_json` wrote."""
    return {name: OwnFile(called, _read(data)) for name, (called, data) in files.items()}


def _written(data: Dataset) -> Json:
    values = {field.name: getattr(data, field.name) for field in fields(data)}
    parts = {name: _written(part) for name, part in values.items() if isinstance(part, Dataset)}
    return values | parts | {name: values[name].tolist() for name in _ARRAYS}


def _read(values: Json) -> Dataset:
    kinds = _ARRAYS | {"y": int if values["classes"] else float}
    read: Json = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
    read |= {name: np.array(values[name], dtype=kind) for name, kind in kinds.items()}
    read |= {name: _read(values[name]) for name in ("test", "removed") if values[name]}
    read["words"] = {name: tuple(words) for name, words in values["words"].items()}
    read["X"] = read["X"].reshape(len(read["y"]), len(read["features"]))
    return Dataset(**read)
