"""What a link comes to, in plain values. This file runs both here and under Pyodide."""

import dataclasses
import json
import zlib
from collections.abc import Mapping

import numpy as np

import mlviz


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
