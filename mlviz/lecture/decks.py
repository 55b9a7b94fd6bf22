"""Slides and their scenes -> one HTML file. static/deck.js shows it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlviz.api import run
from mlviz.errors import InputError, refuse_over
from mlviz.lecture.slides import Slide, load, on_line
from mlviz.live import links
from mlviz.player import export
from mlviz.settings.common import OWN_FILE
from mlviz.words import HERE, language, later, say, speaking

MOST_SCENES = 100
_PANEL = re.compile(r"(?<=[?&])panel=([^&#]*)&?")

Playable = Callable[[str, Sequence[Path | None]], dict[str, Any]]
"""From a link and its data, validation and test files: more for its slide to hold."""


@dataclass(frozen=True)
class Deck:
    title: str
    language: str
    contents: dict[str, Any]


def course() -> dict[str, Path]:
    """The lectures that ship with mlviz, by name, in teaching order."""
    return {path.stem: path for path in sorted((HERE / language() / "course").glob("*.md"))}


def deck(
    path: Path,
    data: Path | None = None,
    validation: Path | None = None,
    test: Path | None = None,
    *,
    notes: bool = True,
    app: str = "",
    used: set[Path] | None = None,
) -> str:
    """The lecture as one HTML page. A link that names a file finds it beside the lecture.

    `app` is the address of the live pages. `used` gathers the files that the deck is made from.
    """
    made = compose(path, data, validation, test, notes=notes, app=app, used=used)
    with speaking(made.language):
        return export.page(made.title, "lecture", made.contents, ("prose.css", "deck.css"))


def compose(
    path: Path,
    data: Path | None = None,
    validation: Path | None = None,
    test: Path | None = None,
    *,
    notes: bool = True,
    app: str = "",
    used: set[Path] | None = None,
    playable: Playable = lambda link, files: {},
) -> Deck:
    used = set() if used is None else used
    lecture = load(path, used)
    scenes = sum(bool(slide.link) for slide in lecture.slides)
    given, shown = {"file": data, "validation": validation, "test": test}, []
    with speaking(lecture.facts.get("lang", language())):
        refuse_over(
            scenes,
            MOST_SCENES,
            later("Too large: {n} links in {name}, and the limit is {most}."),
            say("Split the lecture."),
            name=path.name,
        )
        for slide in lecture.slides:
            try:
                scene = _scene(slide, path.parent, given, used, playable) if slide.link else {}
            except InputError as error:
                raise on_line(path, slide.line, error) from None
            words = {"heading": slide.heading, "words": slide.words, "after": slide.after}
            shown.append(words | scene | {"notes": slide.notes * notes})
        app = app or lecture.facts.get("app", "")
        return Deck(lecture.title, language(), {"slides": shown, "app": app})


def _scene(
    slide: Slide,
    folder: Path,
    given: Mapping[str, Path | None],
    used: set[Path],
    playable: Playable,
) -> dict[str, Any]:
    link, panel = _PANEL.sub("", slide.link), _PANEL.search(slide.link)
    settings, files = links.parse(link)[1], list[Path | None]()
    for name in given if settings.dataset == OWN_FILE else ():
        beside = folder / Path(getattr(settings, name)).name
        files.append(beside if beside.is_file() else given[name])
        used.update(filter(None, [beside if beside != folder else None, given[name]]))
    scene = run(link, *files)
    count = len(scene.panels)
    if panel and panel[1] not in map(str, range(1, count + 1)):
        raise InputError(
            say("panel cannot be “{value}”: this scene has 1 to {n}.", value=panel[1][:20], n=count)
        )
    enlarged = {"panel": int(panel[1]) - 1 if panel else None}
    return export.playable(scene) | enlarged | playable(link, files)
