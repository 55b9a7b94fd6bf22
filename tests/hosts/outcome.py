"""What a link comes to, in plain values. This file runs both here and under Pyodide."""

import dataclasses
import json
import zlib
from collections.abc import Mapping

import numpy as np

import mlviz
from mlviz.live import links


def plain(value):
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist()) if value.dtype == object else value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def split(reply):
    end = 4 + int.from_bytes(reply[:4], "little")
    return json.loads(reply[4:end]), reply[end:]


def faults(link, respond):
    """What goes wrong when a user does each kind of thing in turn. A module may be missing."""
    place = {"x": 0.5, "y": 0.5}
    events = [{"type": "open"}, {"type": "pin"}]
    events += [
        {"type": kind, "panel": k, **place} for kind in ("add", "act", "predict") for k in (0, 1)
    ]
    events += [{"type": "export", "format": kind} for kind in ("html", "csv", "py")]
    exercises = links.split(link)[0].exercises
    events += [{"type": "exercise", "name": each.name} for each in exercises[:1]]
    events += [{"type": "answer", "reveal": True}, {"type": "data", "name": "penguins"}]
    found = []
    for event in events:
        header = split(respond(json.dumps({"id": 1, "link": link, "event": event})))[0]
        link = header.get("link", link)
        found += [[event, header["error"]]] if "error" in header else []
    return found


def outcome(link, respond):
    def ask(**event):
        return split(respond(json.dumps({"id": 1, "link": link, "event": event})))

    header, body = ask(type="open")
    if "error" in header:
        return header
    scene = split(zlib.decompress(body))[0]
    if scene["captions"] == [""]:
        return {"error": scene["notice"]["text"]}
    return {
        "controls": [[each["name"], each["value"]] for each in header["controls"]],
        "panels": [[mark["kind"] for mark in panel["marks"]] for panel in scene["panels"]],
        "explanation": ask(type="export", format="explanation")[1].decode(),
        "result": plain(mlviz.run(link).result),
    }
