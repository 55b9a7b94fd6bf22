"""A lecture's tokens -> its headings, rules, words, questions and scenes, in order."""

import math
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from markdown_it.token import Token

from mlviz.lecture import chunks
from mlviz.lecture.faults import LineWarning, excerpt
from mlviz.lecture.figures import Figures
from mlviz.lecture.inlines import SCENE, InlineReader, SceneLink
from mlviz.lecture.lifting import Note
from mlviz.lecture.markup import Text, draft
from mlviz.lecture.notes import classes_of
from mlviz.words import say

PAUSE = '<hr class="pause">'

HEADING_ATTRIBUTES = re.compile(r" ?\{ *(?:[#.][A-Za-z]|-\}|[a-z-]+=\")[^{}]*\}?\Z")  # Pandoc's
_ALERT = re.compile(r"<blockquote>\n<p>\[!([A-Za-z]+)\](.*)</blockquote>", re.DOTALL)
_BOX = re.compile(r"callout.*|aside|note|tip|info|warning|important|caution|danger")
_BOX_TITLE = re.compile(r'title="([^"]*)"|\A[\w-]+ +(.+)')
_COLUMN_WIDTH = re.compile(r"""width=["']?(\d+(?:\.\d+)?)%""")


@dataclass
class Column:
    width: float | None = None  # per cent
    blocks: list["Block"] = field(default_factory=list)


@dataclass
class Block:
    """A piece of a lecture. A "scene" is a row of columns with "link"s in it."""

    kind: Literal["heading", "rule", "words", "question", "scene", "link"]
    html: str = ""  # a draft
    notes: list[Note] = field(default_factory=list)
    link: SceneLink | None = None
    columns: list[Column] = field(default_factory=list)
    introduces_scene: bool = False  # its words hold the link to the next scene


class BlockReader:
    """Reads one text. Afterwards `footnotes` has the draft of each footnote, by its number."""

    def __init__(
        self, text: Text, figures: Figures, slide_level: int, chunk_options: Mapping[str, Any]
    ) -> None:
        self.text = text
        self.inlines = InlineReader(text, figures)
        self.slide_level = slide_level
        self.chunk_options = chunk_options
        self.warnings = text.lifted.warnings
        self.footnotes: dict[int, str] = {}
        self._footnote_numbers = _footnote_numbers(text.tokens)
        self._blocks: list[Block] = []
        self._open: list[str] = []  # the kinds of Pandoc's blocks that are open
        self._columns: list[Column] = []  # of the open row

    def read(self) -> list[Block]:
        notes = deque(self.text.lifted.notes)
        for tokens in _top_level(self.text.tokens):
            self._take_notes(notes, before=self._first_line(tokens))
            if tokens[0].type == "colons" and tokens[0].info:
                self._open_block(tokens[0])
            elif tokens[0].type == "colons":
                self._close_block()
            else:
                self._read_markdown(tokens)
        while self._open:
            self._close_block()
        self._take_notes(notes, before=math.inf)
        for number, children in self.text.inline_footnotes.items():
            paragraph = Token("inline", "", 0, children=children)
            self.inlines.read(paragraph)
            self.footnotes[number] = draft([paragraph]).replace(SCENE, "")
        return self._blocks

    def _first_line(self, tokens: list[Token]) -> int:
        return self.text.line_of(next((token for token in tokens if token.map), tokens[0]))

    def _take_notes(self, notes: deque[Note], before: float) -> None:
        """Add the notes above a line, as a block with no words."""
        taken = []
        while notes and notes[0].line < before:
            taken.append(notes.popleft())
        if taken:
            self._blocks.append(Block("words", notes=taken))

    def _add(self, block: Block) -> None:
        if self._columns:
            self._columns[-1].blocks.append(block)
        elif block.kind == "link":
            self._blocks.append(Block("scene", columns=[Column(blocks=[block])]))
        else:
            self._blocks.append(block)

    def _read_markdown(self, tokens: list[Token]) -> None:
        first = tokens[0]
        links = self._prepare(tokens)
        if first.type == "footnote_reference_open":
            self._read_footnote(tokens)
            before, after = "", ""
        elif first.type == "paragraph_open" and tokens[1].content == ". . .":
            before, after = PAUSE, ""
        else:
            before, after = _round_scene(draft(tokens))
        kind = self._kind_of(first)
        if kind == "question" and (alert := _ALERT.match(before)):  # GitHub's "> [!NOTE]"
            kind = "words"
            before = f"<aside><p><strong>{alert[1]}</strong>{alert[2]}</aside>"
        self._add(Block(kind, before, introduces_scene=bool(links)))
        for link in links:
            self._add(Block("link", link=link))
        if after:
            self._add(Block("words", after))

    def _prepare(self, tokens: list[Token]) -> list[SceneLink]:
        """Make a block's code, figures and tags ready to show, and return its links to scenes."""
        if tokens[0].type == "heading_open" and tokens[1].children:
            last = tokens[1].children[-1]
            last.content = HEADING_ATTRIBUTES.sub("", last.content)
        links = []
        for token in tokens:
            if token.type == "fence":
                self.warnings += chunks.prepare(token, self.text.line_of(token), self.chunk_options)
            elif token.type == "inline":
                links += self.inlines.read(token)
        return links

    def _kind_of(self, first: Token) -> Literal["heading", "rule", "words", "question"]:
        if first.type == "blockquote_open":
            return "question"
        if {"box", "columns"}.intersection(self._open):
            return "words"  # no slide starts inside these
        if first.type == "hr":
            return "rule"
        if first.type == "heading_open" and int(first.tag[1]) <= self.slide_level:
            return "heading"
        return "words"

    def _read_footnote(self, tokens: list[Token]) -> None:
        label = tokens[0].meta["label"]
        if label in self._footnote_numbers:
            self.footnotes[self._footnote_numbers[label]] = draft(tokens[1:-1]).replace(SCENE, "")
        else:
            message = say("Nothing refers to this footnote, so it is left out.")
            self.warnings.append(LineWarning(self._first_line(tokens), message))

    def _open_block(self, colons: Token) -> None:
        classes = classes_of(colons.info)
        if "columns" in classes and "columns" not in self._open:
            self._open.append("columns")
        elif "column" in classes and self._open[-1:] == ["columns"]:
            self._open.append("column")
            width = _COLUMN_WIDTH.search(colons.info)
            self._columns.append(Column(float(width[1]) if width else None))
        elif any(map(_BOX.fullmatch, classes)):
            self._open.append("box")
            title = _BOX_TITLE.search(colons.info)
            words = f"<p><strong>{escape(title[1] or title[2] or '')}</strong></p>" if title else ""
            self._add(Block("words", f"<aside>{words}"))
        else:
            self._open.append("plain")
            if "fragment" in classes:
                self._add(Block("words", PAUSE))
                return
            name = excerpt(self.text.source(colons.info))
            message = say("“::: {name}” has no effect, but its content is shown.", name=name)
            self.warnings.append(LineWarning(self.text.line_of(colons), message))

    def _close_block(self) -> None:
        kind = self._open.pop() if self._open else ""
        if kind == "box":
            self._add(Block("words", "</aside>"))
        elif kind == "columns" and self._columns:
            self._blocks.append(_row_of(self._columns))
            self._columns = []


def _row_of(columns: list[Column]) -> Block:
    """Make one block of some columns. With no scene among them, they are only words."""
    if any(block.link for column in columns for block in column.blocks):
        return Block("scene", columns=columns)
    html = ""
    for column in columns:
        html += f'<div class="column" style="flex-grow:{column.width or 100 / len(columns):g}">'
        for block in column.blocks:
            html += block.html
            if block.kind == "question" and block is not column.blocks[-1]:
                html += PAUSE
        html += "</div>"
    return Block("words", f'<div class="columns">{html}</div>')


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each top-level heading, paragraph, list or quotation."""
    start = 0
    depth = 0
    for end, token in enumerate(tokens, 1):
        depth += token.nesting
        if depth == 0:
            yield tokens[start:end]
            start = end


def _footnote_numbers(tokens: list[Token]) -> dict[str, int]:
    numbers = {}
    for token in tokens:
        for child in token.children or ():
            if child.type == "footnote_ref" and "label" in child.meta:
                numbers[child.meta["label"]] = child.meta["id"] + 1
    return numbers


def _round_scene(html: str) -> tuple[str, str]:
    """Return a block's words before and after its scene. Only a paragraph can be cut in two."""
    before, _, after = html.rpartition(SCENE)
    if not before.startswith("<p>"):
        return html.replace(SCENE, ""), ""
    return _unless_empty(before.replace(SCENE, "") + "</p>\n"), _unless_empty("<p>" + after)


def _unless_empty(paragraph: str) -> str:
    return re.sub(r"<p>(?:\s|<br />)*</p>\n?", "", paragraph)
