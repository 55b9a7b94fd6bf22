"""The files behind the player's Export menu."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from mlviz.data.own import Files
from mlviz.errors import InputError
from mlviz.live import experiment, links, pinning, run_table
from mlviz.live.headings import headings
from mlviz.live.snippet import python_for
from mlviz.player import export
from mlviz.player.scene import Scene
from mlviz.settings.controls import written
from mlviz.words import say

ADDED: dict[str, Callable[[str, Files], tuple[str, bytes]]] = {}
"""The formats that a host adds. Each makes a file's name and content from a link and the files."""


class Export(BaseModel, defer_build=True):
    """An `export` event. A GIF is asked for in pieces: its head, and then each frame."""

    format: Literal["html", "csv", "py", "table", "runs", "gif", "live", "explanation"]
    step: FiniteFloat | None = None  # where a page opens; None: it plays once
    picture: str = ""  # a PNG, in base64
    head: str = ""  # what the first piece was, in base64
    milliseconds: Annotated[int, Field(ge=20, le=60_000)] = 100


def make(
    event: dict[str, Any], link: str, scene: Callable[[], Scene], files: Files
) -> tuple[str, bytes]:
    """Make the file's name and content. `scene` is called only if the file needs it."""
    try:
        asked = Export.model_validate(event)
        picture = base64.b64decode(asked.picture)
        head = base64.b64decode(asked.head)
    except (ValidationError, ValueError):
        raise InputError(say("That is not something that can be exported.")) from None
    topic, settings, _ = links.parse(link)
    name = f"{topic.name}.{asked.format}"
    if asked.format in ADDED:
        return ADDED[asked.format](with_step(link, asked.step), files)
    match asked.format:
        case "html":
            return name, export.scene_page(replace(scene(), opens_at=asked.step)).encode()
        case "csv":
            return name, export.history_csv(scene(), headings).encode("utf-8-sig")
        case "py":
            return name, python_for(scene(), files).encode()
        case "table":
            from mlviz.live import sheet

            task = topic.views[settings.view].task_for(settings)
            if task is None:
                raise InputError(say("This view uses no table of data."))
            return f"{topic.name}-data.csv", sheet.csv_of(sheet.table_of(settings, task, files))
        case "runs":
            return f"{topic.name}-runs.csv", _runs_csv(link, files, asked.step).encode("utf-8-sig")
        case "gif":
            from mlviz.player import animation

            if not head:
                return name, animation.head(picture)
            return name, animation.block(head, picture, asked.milliseconds)
    raise InputError(say("That is not something that can be exported."))


def _runs_csv(link: str, files: Files, step: float | None) -> str:
    topic, given, _ = links.chosen(link)
    setup = experiment.set_up(topic, given, files)
    present = pinning.present_run(experiment.run(setup), setup.settings)
    pinned = experiment.pinned_runs(topic, setup.settings.pin, files)
    return run_table.as_csv([present, *pinned], step)


def with_step(link: str, step: float | None) -> str:
    """Add a place on the timeline to a link that has none."""
    if step is None:
        return link
    address, mark, fragment = link.partition("#")
    separator = "&" if "?" in address else "?"
    return f"{address}{separator}step={quote(written(step))}{mark}{fragment}"
