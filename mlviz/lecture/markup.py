"""Markdown with formulas, notes and coloured code. Any HTML in it stays text.

Formulas and notes are lifted out before Markdown reads the rest, since it would take their
underscores for emphasis, their bars for table cells, and a lone = for a heading's underline.
"""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mlviz.errors import InputError
from mlviz.lecture.maths import typeset
from mlviz.words import say

_OPEN, _CLOSE = "\ue000", "\ue001"  # round the number of what was lifted out
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_BODY = r"(?:\\[^\n]|[^$\\\n]|\n(?![ \t>]*(?:\n|[#*-] )))"
_SPECIAL = re.compile(
    r"(?P<ticks>`+)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?P=ticks)|\]\([^()\s]*|https?://\S+"
    r"|<!--(?P<note>.*?)(?P<closed>-->|\Z)"
    r"|\$\$(?P<block>(?:(?!\n\s*\n#).){1,5001}?)\$\$|\\\[(?P<block2>.{1,5001}?)\\\]"
    r"|\\\((?P<inline>.{1,5001}?)\\\)|\\."
    # As in Pandoc, "$5 and $10" are prices. With spaces inside, it must look like LaTeX.
    rf"|\$(?P<inline2>(?!\s|[\d,.]+ [a-z]{{2}}){_BODY}{{1,1000}}?(?<=\S))\$(?!\d)"
    r"|\$(?P<inline3>(?=[^$\n]{0,500}[\\^_=])(?!\d)[^$\n]{1,500})\$(?!\d)"
    r"|(?P<unclosed>^[ \t]*\$\$)",
    re.DOTALL | re.MULTILINE,
)


class LineError(InputError):
    """A fault on one line of a text."""

    def __init__(self, line: int, message: object) -> None:
        super().__init__(str(message))
        self.line = line


def _coloured(code: str, language: str, _: str) -> str:
    try:
        return str(highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return ""  # Markdown then shows it plain


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "highlight": _coloured}).enable("table")


@dataclass(frozen=True)
class Lifted:
    source: str
    html: str = ""
    note: str = ""


@dataclass(frozen=True)
class Text:
    tokens: list[Token]
    lifted: list[Lifted]
    lines: list[int]  # for each line that the tokens count from 0, its number in the file

    def html(self, tokens: list[Token]) -> str:
        html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
        html = re.sub(r"<[^>]*>", lambda tag: _PLACE.sub("", tag[0]), html)  # none in an attribute
        html = _PLACE.sub(lambda place: self.lifted[int(place[1])].html, html)
        return re.sub(r"<(p|li)>\s*</\1>\n?", "", html)

    def notes(self, tokens: list[Token]) -> list[str]:
        places = (place for token in tokens for place in _PLACE.findall(token.content))
        return [note for place in places if (note := self.lifted[int(place)].note)]

    def source(self, text: str) -> str:
        """Some text as it was written, without its notes."""
        return _PLACE.sub(lambda place: self.lifted[int(place[1])].source, text)


def parse(text: str) -> Text:
    """Raises LineError."""
    text = re.sub(f"[{_OPEN}{_CLOSE}]", "", text.replace("\r\n", "\n").replace("\r", "\n"))
    code = _code_lines(text)
    pieces, lifted, hidden, at, line = [], list[Lifted](), set[int](), 0, 1
    while found := _SPECIAL.search(text, at):
        line += text.count("\n", at, found.start())
        part = None if line in code else _lift(found, line)
        end = found.start() + 1 if line in code else found.end()
        spanned = text.count("\n", found.start(), end)
        pieces.append(text[at : found.start() if part else end])
        if part:
            pieces.append(f"{_OPEN}{len(lifted)}{_CLOSE}")
            lifted.append(part)
            hidden.update(range(line + 1, line + spanned + 1))
        at, line = end, line + spanned
    lines = [k for k in range(1, text.count("\n") + 2) if k not in hidden]
    return Text(_MARKDOWN.parse("".join(pieces) + text[at:]), lifted, lines)


@cache
def to_html(text: str) -> str:
    """For the project's own prose."""
    parsed = parse(text)
    return parsed.html(parsed.tokens)


def _code_lines(text: str) -> set[int]:
    """A note in an indented line is still a note, so only fences are code to it."""
    lines = text.split("\n")
    blocks = (t for t in _MARKDOWN.parse(text) if t.type in ("fence", "code_block") and t.map)
    return {
        k + 1
        for block in blocks
        for k in range(*block.map or ())
        if block.type == "fence" or not lines[k].lstrip().startswith("<!--")
    }


def _lift(found: re.Match[str], line: int) -> Lifted | None:
    if found["unclosed"]:
        raise LineError(line, say("This $$ is never closed."))
    if found["note"] is not None:
        if not found["closed"]:
            raise LineError(line, say("This note is never closed with -->."))
        return Lifted("", note=found["note"].strip())
    block = found["block"] or found["block2"]
    if not (latex := block or found["inline"] or found["inline2"] or found["inline3"]):
        return None
    try:
        return Lifted(found[0], typeset(re.sub(r"\n[ \t]*(?:> ?)+", "\n", latex), bool(block)))
    except InputError as error:
        raise LineError(line, error) from None
