"""The host that runs under Pyodide. static/worker.js calls it."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from mlviz.errors import InputError
from mlviz.hosts import explaining, tables
from mlviz.live import downloads, links
from mlviz.live.answer import answer, failure
from mlviz.live.visitor import Visitor
from mlviz.models import training

SLOWER = 4  # times, for long runs: WebAssembly has no BLAS
TABLES = Path("/tables.json")  # the files of each scene in the export


def start(page: str) -> None:
    """Pages are imported only after this, so that all of them see the lower limit."""
    training.MOST_WORK /= SLOWER
    downloads.ADDED["explanation"] = lambda link, files: (
        "explanation.html",
        explaining.looked_up(link, files, _explanations()).encode(),
    )
    with suppress(InputError):  # the first request will be told that there is no such page
        links.parse(page)


def respond(text: str, scene: int, tell: Callable[[bytes], object]) -> bytes:
    """No message reaches a busy worker, so static/python.js abandons a run by replacing it."""
    try:
        return answer(text, _visitor(scene), tell)
    except Exception:
        return failure(text)


@cache
def _visitor(scene: int) -> Visitor:
    return Visitor(tables.from_json(json.loads(TABLES.read_bytes())[scene]))


@cache
def _explanations() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_name("explanations.json").read_bytes()))
