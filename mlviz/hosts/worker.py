"""The host that runs under Pyodide. static/worker.js calls it."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from mlviz.data.own import Files
from mlviz.errors import InputError
from mlviz.hosts import explaining, tables
from mlviz.live import downloads, experiment, folders, links
from mlviz.live.answer import answer, failure
from mlviz.live.visitor import Visitor
from mlviz.words import language

TABLES = Path("/tables.json")  # the files of each scene in the export
PAGES = Path("/pages.json")  # the user's own pages, if it has any: see own_code.py


def start(page: str) -> None:
    """Load the user's own pages, and import the page that is about to be asked for."""
    downloads.ADDED["explanation"] = _explanation
    for file in dict.fromkeys(entry["file"] for entry in _own_pages().values()):
        folders.run_file(Path(file))
    with suppress(InputError):  # the first request will be told that there is no such page
        links.parse(page)


def respond(text: str, scene: int, tell: Callable[[bytes], object]) -> bytes:
    """Answer one request.

    No message reaches a busy worker, so static/python.js abandons a run by replacing it.
    """
    try:
        return answer(text, _visitor(scene), tell)
    except Exception:
        return failure(text)


def first_fault() -> str:
    """Run each of the user's pages, and say why the first that fails does."""
    try:
        start("")
        for page in _own_pages():
            experiment.scene_of(page)
    except InputError as error:
        return str(error)
    return ""


def _explanation(link: str, files: Files) -> tuple[str, bytes]:
    page = links.split(link)[0].name
    if page in _own_pages():
        html = _own_pages()[page]["html"][language()]
    else:
        html = explaining.looked_up(link, files, _explanations())
    return "explanation.html", html.encode()


@cache
def _own_pages() -> dict[str, Any]:
    return dict(json.loads(PAGES.read_bytes())) if PAGES.exists() else {}


@cache
def _visitor(scene: int) -> Visitor:
    return Visitor(tables.from_json(json.loads(TABLES.read_bytes())[scene]))


@cache
def _explanations() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_name("explanations.json").read_bytes()))
