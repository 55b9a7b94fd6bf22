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

from mlviz.errors import InputError, refuse_over
from mlviz.lecture.macros import Macros
from mlviz.lecture.maths import typeset
from mlviz.words import later, say

_OPEN, _CLOSE = "\ue000", "\ue001"  # round the number of what was lifted out
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
MOST_FORMULAS = 5000
MOST_SIGNS = 60_000
_SIGN = re.compile(r"[\n*_`|\[<>&~$\\]")  # Markdown's time goes on these, and little on words
_NOTE = re.compile(r"<!--(.*?)-->", re.DOTALL)
_WHOLE_NOTE = re.compile(r"^<!--(?:(?!<!--|-->).)*-->$", re.DOTALL | re.MULTILINE)
_ONE = r"(?:\\[^\n]|(?!<!--)[^$\\\n]|\n(?![ \t>]*(?:\n|[#*-] )))"
_PRICE = r"[\d,.]+(?: [a-z]{2}| \([A-Z]{2}|[^$\\\n]{0,200}[\u3000-\u9fff\uff00-\uffef])"
# No formula runs past the start of the next, so that the search takes time in step with the text.
_SPECIAL = re.compile(
    r"\$`(?P<quoted>[^`\n]{1,1000})`\$"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t>]*(?:\n|<!--|[#*-] ))){1,2000}?(?P=ticks)"
    r"|\]\([^()\s<]*|https?://[^\s<\u3000-\u9fff\uff00-\uffef]+"
    r"|<!--(?P<note>.*?)(?P<closed>-->|\Z)"
    r"|^:::+ *(?:notes|\{\.notes\}) *\n(?P<note2>.*?)(?P<closed2>^:::+ *$|\Z)"
    r"|\$\$(?P<block>(?:(?!\n[ \t]*\n#).){1,5001}?)\$\$"
    r"|\\\[(?:\d|[^\W_]{2})(?:[^\W_]|[ ,.]){0,200}\\\]"  # Pandoc's way to write [1]
    r"|\\\[(?P<block2>(?:[^\\]|\\[^\[]){1,5001}?)\\\]"
    r"|(?P<block3>\\begin\{(?P<name>(?:equation|align|alignat|gather|multline|eqnarray|aligned"
    r"|array|cases|[pbv]?matrix)\*?)\}(?:.{0,5001}?(?P<ended>\\end\{(?P=name)\}))?)"
    r"|^(?P<definition>\\(?:(?:re)?newcommand|DeclareMathOperator)\b[^\n]*\}) *$"
    r"|\\\((?P<inline>(?:[^\\]|\\[^(]){1,5001}?)\\\)|\\."
    # As in Pandoc, "$5 and $10" are prices. With spaces inside, it must look like LaTeX.
    rf"|\$(?P<inline2>(?!\s|{_PRICE}){_ONE}{{1,1000}}?(?<=\S))\$(?!\d)"
    r"|\$(?P<inline3>(?=[^$\n]{0,500}[\\^_=]| [A-Za-z] \$)(?!\d)(?:(?!<!--)[^$\n]){1,500})\$(?!\d)"
    r"|(?P<unclosed>^[ \t]*\$\$(?!(?:(?!\n[ \t]*\n#).){1,5001}?\$\$))",
    re.DOTALL | re.MULTILINE,
)
_FORMULAS = ("block", "block2", "block3", "definition", "quoted", "inline", "inline2", "inline3")
_NOT_CODE = re.compile(r"\s*(?:\$\$|\\\[|\\begin\{|\$[^$]*[\\^_][^$]*\$\s*$|<!--)")
_ALERT = re.compile(r"<blockquote>\n<p>\[!([A-Za-z]+)\](.*)</blockquote>", re.DOTALL)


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


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "highlight": _coloured})
_MARKDOWN.enable(["table", "strikethrough"])
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


@dataclass(frozen=True)
class Formula:
    source: str
    html: str


@dataclass(frozen=True)
class Text:
    tokens: list[Token]
    formulas: list[Formula]
    notes: list[tuple[int, str]]  # each with its line in the file
    lines: list[int]  # for each line that the tokens count from 0, its number in the file

    def html(self, tokens: list[Token]) -> str:
        html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
        html = re.sub(r"<[^>]*>", lambda tag: _PLACE.sub("", tag[0]), html)  # none in an attribute
        html = _PLACE.sub(lambda place: self.formulas[int(place[1])].html, html)
        if alert := _ALERT.match(html):  # GitHub's "> [!NOTE]" is no question
            html = f"<aside><p><strong>{alert[1]}</strong>{alert[2]}</aside>"
        return re.sub(r"<(p|li)>\s*</\1>\n?", "", html)

    def source(self, text: str) -> str:
        """Some text as it was written, without its notes."""
        return _PLACE.sub(lambda place: self.formulas[int(place[1])].source, text)


def parse(text: str) -> Text:
    """Raises InputError, which is a LineError if the fault has a place."""
    text = re.sub(f"[{_OPEN}{_CLOSE}]", "", text.replace("\r\n", "\n").replace("\r", "\n"))
    remedy = say("Split the lecture.")
    refuse_over(
        len(_SIGN.findall(text)),
        MOST_SIGNS,
        later("Too large: {n} lines and Markdown signs, and the limit is {most}."),
        remedy,
    )
    text, code = _set_code_apart(text)
    formulas, notes, macros = list[Formula](), list[tuple[int, str]](), Macros()
    pieces, hidden, at, line = [], set[int](), 0, 1
    while found := _SPECIAL.search(text, at):
        line += text.count("\n", at, found.start())
        pieces.append(text[at : found.start()])
        if line in code:
            at = text.find("\n", found.start()) % (len(text) + 1)
            pieces.append(text[found.start() : at])
            continue
        at, spanned, stand_in = found.end(), found[0].count("\n"), found[0]
        try:
            latex, said = _read(found)
            notes += [(line, note.strip()) for note in said if note.strip()]
            if latex:
                refuse_over(
                    len(formulas) + 1,
                    MOST_FORMULAS,
                    later("Too large: {n} formulas, and the limit is {most}."),
                    remedy,
                )
                display = any(found[name] for name in _FORMULAS[:3])
                stand_in = f"{_OPEN}{len(formulas)}{_CLOSE}"
                source = _NOTE.sub("", found[0])
                formulas.append(Formula(source, typeset(latex, display, macros)))
            elif said:
                stand_in = ""
                if text.startswith("\n|", at) and text.endswith("|\n", 0, found.start()):
                    at, spanned = at + 1, spanned + 1  # a blank line would end the table
        except InputError as error:
            raise LineError(line, error) from None
        if stand_in != found[0]:
            hidden.update(range(line + 1, line + spanned + 1))
        pieces.append(stand_in)
        line += spanned
    lines = [k for k in range(1, text.count("\n") + 2) if k not in hidden]
    return Text(_MARKDOWN.parse("".join(pieces) + text[at:]), formulas, notes, lines)


@cache
def to_html(text: str) -> str:
    """For the project's own prose."""
    parsed = parse(text)
    return parsed.html(parsed.tokens)


def _set_code_apart(text: str) -> tuple[str, set[int]]:
    """The numbers of the lines of code, and the text with what only looks like code set right.

    An indented formula or note is not code, nor is GitHub's fence named "math".
    """
    lines, code = text.split("\n"), set[int]()
    for block in _BLOCKS.parse(_WHOLE_NOTE.sub(lambda note: "\n" * note[0].count("\n"), text)):
        first, end = block.map or (0, 0)
        if block.type == "fence" and block.info.strip() == "math":
            for k in (first, end - 1):
                lines[k] = re.sub(r"(```|~~~).*", "$$", lines[k])
        elif block.type == "code_block" and _NOT_CODE.match(block.content.partition("\n")[0]):
            for k, kept in zip(range(first, end), block.content.split("\n"), strict=False):
                margin = lines[k].removesuffix(kept).expandtabs(4)
                lines[k] = margin[:-4] + kept.lstrip() if kept else lines[k]
        elif block.type == "fence":
            code.update(range(first + 1, end + 1))
        elif block.type == "code_block":
            code.update(k + 1 for k in range(first, end) if not _is_note(lines[k]))
    return "\n".join(lines), code


def _is_note(line: str) -> bool:
    return line.lstrip().startswith("<!--")


def _read(found: re.Match[str]) -> tuple[str, list[str]]:
    """The LaTeX and the notes in a special piece. Code and addresses have neither."""
    if found["unclosed"]:
        raise InputError(say("This $$ is never closed."))
    if found["block3"] and not found["ended"]:
        raise InputError(say("The environment {name} is never closed.", name=found["name"]))
    for note, closed, sign in (("note", "closed", "-->"), ("note2", "closed2", ":::")):
        if found[note] is not None and not found[closed]:
            raise InputError(say("This note is never closed with {sign}.", sign=sign))
        if found[note] is not None:
            return "", [found[note]]
    latex = next(filter(None, map(found.group, _FORMULAS)), "")
    if all(line.lstrip().startswith(">") for line in latex.split("\n")[1:]):  # in a quotation
        latex = re.sub(r"\n[ \t]*(?:> ?)+", "\n", latex)
    return _NOTE.sub("", latex), _NOTE.findall(latex)
