"""A Markdown file -> its slides."""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from mlviz.data.text import decode
from mlviz.errors import InputError, refuse_over
from mlviz.lecture import blocks, front_matter, markup
from mlviz.lecture.arranging import Arranged, arrange
from mlviz.lecture.blocks import HEADING_ATTRIBUTES, PAUSE, Block, BlockReader
from mlviz.lecture.faults import LineError, LineWarning, on_line
from mlviz.lecture.figures import Figures
from mlviz.lecture.front_matter import FrontMatter
from mlviz.lecture.inlines import SceneLink
from mlviz.lecture.lifting import Note
from mlviz.lecture.macros import Macros
from mlviz.words import language, later, say, speaking

MOST_BYTES = 1_000_000
MOST_SLIDES = 1000

_FOOTNOTE_MARK = re.compile(r'<sup class="footnote">(\d+)</sup>')


@dataclass
class Column:
    """A part of the picture. A slide with one scene has one column, with no words of its own."""

    words: str = ""
    scene: SceneLink | None = None
    after: str = ""
    width: float | None = None  # per cent


@dataclass
class Slide:
    heading: str = ""  # HTML, as are the next two
    words: str = ""
    after: str = ""  # what follows the scene or the question: if it `asks`, the answer
    asks: bool = False
    columns: list[Column] = field(default_factory=list)
    written_notes: list[Note] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.written_notes]

    @property
    def scenes(self) -> list[SceneLink]:
        return [column.scene for column in self.columns if column.scene]

    @property
    def link(self) -> str:
        """The link of its first scene, if it has one."""
        return self.scenes[0].link if self.scenes else ""

    @property
    def line(self) -> int:
        """The line of that link, or 0."""
        return self.scenes[0].line if self.scenes else 0


@dataclass(frozen=True)
class Lecture:
    title: str
    language: str
    slides: list[Slide]
    front_matter: FrontMatter
    macros: Macros
    warnings: list[LineWarning]


def read(path: Path) -> tuple[str, list[Slide]]:
    """Return a lecture's title and slides."""
    lecture = load(path, set())
    return lecture.title, lecture.slides


def load(path: Path, used: set[Path]) -> Lecture:
    """Read a lecture. `used` gathers the files that it is made from."""
    used.add(path)
    try:
        front, source = front_matter.split(_source_of(path))
        with speaking(front.text("lang") or language()):
            return _lecture(path, front, source, used)
    except LineError as error:
        with speaking(error.language):
            raise InputError(on_line(path, error.line, error)) from None


def _source_of(path: Path) -> str:
    try:
        refuse_over(
            path.stat().st_size,
            MOST_BYTES,
            later("Too large: {n} bytes in {name}, and the limit is {most}."),
            say("Split the lecture."),
            name=path.name,
        )
        return decode(path.read_bytes())
    except OSError as error:
        message = say("Cannot read {path}: {reason}.", path=path, reason=error.strerror)
        raise InputError(message) from None


def _lecture(path: Path, front: FrontMatter, source: str, used: set[Path]) -> Lecture:
    is_quarto = path.suffix.lower() in (".qmd", ".rmd")
    text = markup.parse(source, is_quarto=is_quarto)
    figures = Figures(path.parent, used)
    reader = BlockReader(text, figures, front.slide_level(is_quarto), front.chunk_options())
    arranged = arrange(reader.read())
    refuse_over(
        sum(bool(each.heading or each.words or each.scene) for each in arranged),
        MOST_SLIDES,
        later("Too large: {n} slides, and the limit is {most}."),
        say("Split the lecture."),
    )
    slides = _without_blanks([_slide(each, reader) for each in arranged])
    if not slides:
        raise InputError(say("{name} is empty.", name=path.name))
    title = front.text("title") or _first_heading(text) or path.stem
    _add_title_slide(slides, front, title)
    warnings = front.warnings() + reader.warnings
    return Lecture(title, language(), slides, front, text.lifted.macros, warnings)


def _slide(arranged: Arranged, reader: BlockReader) -> Slide:
    words = _joined(arranged.words)
    after = _joined(arranged.after)
    if arranged.asks:
        after = after.removeprefix(PAUSE)  # an answer waits in any case
    slide = Slide(
        heading=reader.text.finish(arranged.heading),
        words=_finished(words, reader, arranged.heading),
        after=_finished(after, reader),
        asks=arranged.asks,
        written_notes=[note for block in arranged.words + arranged.after for note in block.notes],
    )
    if arranged.scene:
        for column in arranged.scene.columns:
            slide.columns += _columns(column, reader)
    return slide


def _columns(written: blocks.Column, reader: BlockReader) -> list[Column]:
    """Part a column's words into those before and after its scene or question.

    Each further scene in it gets a column of its own.
    """
    columns = [Column(width=written.width)]
    is_asked = False
    for block in written.blocks:
        if block.link and columns[-1].scene:
            columns.append(Column(width=written.width))
        column = columns[-1]
        if block.link or (block.kind == "question" and not is_asked):
            column.words += column.after + block.html
            column.after = ""
            column.scene = block.link or column.scene
            is_asked = is_asked or block.kind == "question"
        elif column.scene or is_asked:
            column.after += block.html
        else:
            column.words += block.html
    for column in columns:
        column.words = _finished(column.words, reader)
        column.after = _finished(column.after, reader)
    return columns


def _joined(some: list[Block]) -> str:
    return "".join(block.html for block in some)


def _finished(draft: str, reader: BlockReader, heading: str = "") -> str:
    """Return the HTML of some words, followed by their footnotes and those of their heading."""
    html = reader.text.finish(draft)
    for number in dict.fromkeys(map(int, _FOOTNOTE_MARK.findall(heading + draft))):
        footnote = f'<div class="footnotes"><sup>{number}</sup>{reader.footnotes.get(number, "")}'
        html += reader.text.finish(footnote)
    return html


def _without_blanks(slides: list[Slide]) -> list[Slide]:
    """Drop the slides that show nothing. Their notes go to the next slide, or else to the last."""
    kept: list[Slide] = []
    notes: list[Note] = []
    for slide in slides:
        notes += slide.written_notes
        if slide.heading or slide.words or slide.columns:
            slide.written_notes = notes
            notes = []
            kept.append(slide)
    if kept:
        kept[-1].written_notes += notes
    return kept


def _first_heading(text: markup.Text) -> str:
    for k, token in enumerate(text.tokens):
        if token.type == "heading_open":
            written = re.sub(r"</?[A-Za-z][^<>]*>", "", text.tokens[k + 1].content)
            return HEADING_ATTRIBUTES.sub("", text.source(written)).strip()
    return ""


def _add_title_slide(slides: list[Slide], front: FrontMatter, title: str) -> None:
    """Name the author under the lecture's own title, or on a new first slide if it has none."""
    if not (front.authors() or front.text("subtitle")):
        return
    lines = [
        front.text("subtitle"),
        ", ".join(front.authors()),
        front.text("institute"),
        front.day(),
    ]
    byline = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    first = slides[0]
    if first.heading.startswith("<h1>") and escape(title, quote=False) in first.heading:
        first.words = byline + first.words
    elif first.words.startswith("<h1>"):  # Marp's own title slide
        first.words += "".join(
            f"<p>{escape(line)}</p>" for line in lines if line not in first.words
        )
    else:
        slides.insert(0, Slide(f"<h1>{escape(title)}</h1>", byline))
