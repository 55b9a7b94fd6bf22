"""Slides and their scenes -> one HTML file. static/deck.js shows it."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from mlviz.api import run
from mlviz.errors import InputError, refuse_over
from mlviz.lecture import markup, saved
from mlviz.lecture.faults import LineWarning, on_line
from mlviz.lecture.inlines import SceneLink
from mlviz.lecture.lifting import Note
from mlviz.lecture.slides import Lecture, Slide, load
from mlviz.live import folders, links
from mlviz.player import export
from mlviz.player.panel_numbers import panel_index, without_panel
from mlviz.player.scene import Scene
from mlviz.player.veil import veiled
from mlviz.settings.common import OWN_FILE
from mlviz.words import HERE, language, later, say, speaking

MOST_SCENES = 100
FONT = Path(__file__).with_name("fonts") / "DejaVuMathTeXGyre.woff2"

Json = dict[str, Any]
Playable = Callable[[str, Sequence[Path | None]], Json]
"""From a link and its data, validation and test files: more for its slide to hold."""


@dataclass(frozen=True)
class Deck:
    title: str
    language: str
    contents: Json
    warnings: list[str]  # for its maker, and never in the file

    def page(self) -> str:
        with speaking(self.language):
            styles = ("prose.css", "deck.css", "guide.css")
            return export.page(self.title, "lecture", self.contents, styles)


def course() -> dict[str, Path]:
    """Return the lectures of any `--pages` folder and then mlviz's own, by name, in order."""
    lectures = folders.lectures()
    for path in sorted((HERE / language() / "course").glob("*.md")):
        lectures.setdefault(path.stem, path)
    return lectures


def published(path: Path) -> Deck:
    """Make the deck that the app or a site hands to anyone. A user's speaker notes stay out."""
    return compose(path, notes=path not in folders.lectures().values(), app="../../")


def deck(
    path: Path,
    data: Path | None = None,
    validation: Path | None = None,
    test: Path | None = None,
    *,
    notes: bool = True,
    app: str = "",
) -> str:
    """Return a lecture as one HTML page. `app` is the address of the live pages."""
    return compose(path, data, validation, test, notes=notes, app=app).page()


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
    """Read a lecture and run its scenes. A link that names a file finds it beside the lecture.

    `used` gathers the files that the deck is made from.
    """
    used = set() if used is None else used
    lecture = load(path, used)
    given = {"file": data, "validation": validation, "test": test}
    runner = _SceneRunner(path, given, used, playable)
    with speaking(lecture.language):
        refuse_over(
            sum(len(slide.scenes) for slide in lecture.slides),
            MOST_SCENES,
            later("Too large: {n} links in {name}, and the limit is {most}."),
            say("Split the lecture."),
            name=path.name,
        )
        slides = []
        for slide in lecture.slides:
            spoken = [_note_html(note, lecture) for note in slide.written_notes] if notes else []
            slides.append(_slide(slide, runner) | {"notes": spoken})
        warnings = [
            on_line(path, each.line, each.message) for each in sorted(set(lecture.warnings))
        ]
        warnings += dict.fromkeys(runner.data_notes)
    contents: Json = {"slides": slides, "app": app or lecture.front_matter.text("app")}
    contents["from"] = None  # the app or site that hands the deck out fills in its own address
    if "<math" in str(slides):  # many machines have no font that can stretch a bracket
        contents["font"] = base64.b64encode(FONT.read_bytes()).decode()
        contents["font_licence"] = FONT.with_name("LICENSE.txt").read_text(encoding="utf-8")
    return Deck(lecture.title, lecture.language, contents, warnings)


@dataclass(frozen=True)
class _SceneRunner:
    lecture_path: Path
    given: Mapping[str, Path | None]  # the files for links whose own are not beside the lecture
    used: set[Path]
    playable: Playable
    data_notes: list[str] = field(default_factory=list)  # for the lecturer: the deck holds none

    def run(self, written: SceneLink, is_asked: bool) -> Json:
        """Return a scene as its slide holds it."""
        link, panel = without_panel(written.link)
        try:
            if scene_file := saved.read(saved.file_named(link, self.lecture_path.parent)):
                return _saved_scene(scene_file, written, is_asked)
            files = self._files_for(link)
            scene = run(link, *files)
            self.data_notes.extend(scene.data_notes)
            return {
                **export.playable(scene),
                **self.playable(link, files),
                "own_table": bool(files),
                "veiled": export.playable(veiled(scene))["scene"] if is_asked else None,
                "at": _opening_place(scene, link, is_asked),
                "panel": None if panel is None else panel_index(panel, len(scene.panels)),
                "heading": written.heading,
                "caption": written.caption,
            }
        except InputError as error:
            raise InputError(on_line(self.lecture_path, written.line, error)) from None

    def _files_for(self, link: str) -> list[Path | None]:
        settings = links.parse(link)[1]
        if settings.dataset != OWN_FILE:
            return []
        folder = self.lecture_path.parent
        files = []
        for part, fallback in self.given.items():
            beside = folder / Path(getattr(settings, part)).name
            files.append(beside if beside.is_file() else fallback)
            self.used.update(path for path in (beside, fallback) if path and path != folder)
        return files


def _saved_scene(scene: saved.SavedScene, written: SceneLink, is_asked: bool) -> Json:
    """Return a scene from a file as its slide holds it."""
    if is_asked:
        raise InputError(
            say("A saved scene cannot hide its outcome. Ask the question on the slide before it.")
        )
    link, panel = without_panel(written.link)
    given = dict(parse_qsl(link.partition("?")[2]))
    step = links.read_step(given.pop("step", None))
    if given:
        raise InputError(say("A saved scene takes only step and panel, as it is not run again."))
    return {
        "scene": scene.packed,
        "saved": True,
        "at": scene.first_place if step is None else step,
        "panel": None if panel is None else panel_index(panel, scene.panel_count),
        "heading": written.heading,
        "caption": written.caption,
    }


def _slide(slide: Slide, runner: _SceneRunner) -> Json:
    columns = []
    for column in slide.columns:
        shown: Json = {"words": column.words, "after": column.after, "width": column.width}
        if column.scene:
            shown |= runner.run(column.scene, slide.asks)
            if len(slide.scenes) > 1 and column.scene.heading is None and not column.words:
                shown["heading"] = column.scene.text or None  # so that the hall can tell them apart
        columns.append(shown)
    return {
        "heading": slide.heading,
        "words": slide.words,
        "after": slide.after,
        "asks": slide.asks,
        "columns": columns,
    }


def _opening_place(scene: Scene, link: str, is_asked: bool) -> float:
    """Return the place on its timeline at which a scene waits."""
    timeline = scene.timeline
    values = [float(value) for value in timeline.values]
    place = scene.opens_at
    if place is None and timeline.setting in links.chosen(link)[1]:
        place = float(getattr(links.parse(link)[1], timeline.setting))
    if place is None:
        return values[0]
    frame = min(range(len(values)), key=lambda k: abs(values[k] - place))
    resting_frame = len(values) - 1 if timeline.rest is None else timeline.rest
    if is_asked and frame >= resting_frame:
        return values[0]  # the resting frame is the answer
    return values[frame]


def _note_html(note: Note, lecture: Lecture) -> str:
    """Set a note's Markdown and formulas. A faulty note is no reason to refuse the lecture."""
    try:
        text = markup.parse(note.text, lecture.macros)
    except InputError as error:
        message = say("This note is shown as it was typed. {fault}", fault=error)
        lecture.warnings.append(LineWarning(note.line, message))
        return f"<pre>{escape(note.text)}</pre>"
    inner_notes = "".join(f"<p>{escape(inner.text)}</p>" for inner in text.lifted.notes)
    return text.finish(markup.draft(text.tokens)) + inner_notes
