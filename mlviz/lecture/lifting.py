"""Lifting formulas, notes and other tools' instructions out of a text, before Markdown reads it.

Markdown would take their underscores for emphasis, their bars for table cells, and a lone = for a
heading's underline. A formula leaves a numbered stand-in behind, and the rest leave nothing.
"""

import re
from dataclasses import dataclass, field
from html import escape
from textwrap import dedent

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from mlviz.errors import InputError, refuse_over
from mlviz.lecture import notes
from mlviz.lecture.dialect import without_comments
from mlviz.lecture.faults import LineError, LineWarning, left_out
from mlviz.lecture.macros import Macros
from mlviz.lecture.maths import UnusualFormula, typeset
from mlviz.words import later, say

MOST_FORMULAS = 5000

_OPEN = "\ue000"
_CLOSE = "\ue001"
STAND_IN = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
CHINESE = r"\u3000-\u9fff\uff00-\uffef"

# Each pattern has a limit, or stops at the start of the next, so that the search takes time in
# step with the text.
_IN_CODE = r"(?:[^\n]|\n(?![ \t>]*(?:\n|<!--|:::|[#*-] )))"
_IN_DOLLARS = r"(?:\\[^\n]|(?!<!--)[^$\\\n]|\n(?![ \t>]*(?:\n|:::|[#*-] )))"
_IN_DOUBLE_DOLLARS = r"(?:(?!\n[ \t]*\n#).){1,5001}?"
_PRICE = rf"[\d,.]+(?: [a-z]{{2}}| \([A-Z]{{2}}|[^$\\\n]{{0,200}}[{CHINESE}])"
_ENVIRONMENT = (
    r"(?:equation|align|alignat|gather|multline|eqnarray|aligned|array|cases|[pbv]?matrix)"
)
_PATTERNS = (
    r"\$`(?P<quoted>[^`\n]{1,1000})`\$",
    # Code and addresses are matched only so that nothing inside them is.
    rf"(?<!`)(?P<ticks>`+)(?!`){_IN_CODE}{{1,2000}}?(?P=ticks)",
    rf"\]\([^()\s<]*|https?://[^\s<{CHINESE}]+",
    # Notes.
    r"<!--(?P<comment>.*?)(?P<comment_end>-->|\Z)",
    rf"^(?P<margin>{notes.MARGIN}):::+(?P<block_name>[^\n]*)",
    r"<(?P<element>aside|div)\s[^<>]{0,200}?class=[\"']?(?:[\w -]{0,200} )?notes\b[^<>]{0,200}>",
    # What only other tools can use: scripts, styles, shortcodes, the labels of Quarto's equations,
    # and Slidev's settings and slots.
    r"(?P<foreign>(?i:<(?P<raw>script|style|svg)\b(?:(?!<(?P=raw)\b).)*?</(?P=raw)\s*>)"
    r"|\{#eq-[\w-]{1,100}\}"
    r"|\{\{<[^\n]{0,500}?>\}\}|^(?:\[(?:TOC|toc)\]|::[a-z]+::)[ \t]*$)",
    r"^---\n(?P<slide_settings>(?:[a-z][A-Za-z-]*:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*+)++)---[ \t]*$",
    r"(?<![A-Za-z\d])(?P<reference>@(?:eq|fig|tbl|sec)-[A-Za-z\d_-]{1,100})",
    # Formulas.
    rf"\$\$(?P<display>{_IN_DOUBLE_DOLLARS})\$\$",
    r"\\\[(?:\d|[^\W_]{2})(?:[^\W_]|[ ,.]){0,200}\\\]",  # Pandoc's way to write [1]
    r"\\\[(?P<bracketed>(?:[^\\]|\\[^\[]){1,5001}?)\\\]",
    rf"(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENT}\*?)\}}"
    r"(?:.{0,5001}?(?P<environment_end>\\end\{(?P=name)\}))?)",
    r"^(?P<definition>\\(?:(?:re)?newcommand|DeclareMathOperator)\b[^\n]*\}(?: *%[^\n]*)?) *$",
    r"\\\((?P<parenthesised>(?:[^\\]|\\[^(]){1,5001}?)\\\)",
    r"\\.",
    rf"\$(?P<inline>(?!\s|{_PRICE}){_IN_DOLLARS}{{1,1000}}?(?<=\S))\$(?!\d)",
    r"\$(?P<padded>(?:(?!<!--)[^$\n]){1,500})\$(?!\d)",
    rf"(?P<unclosed>^[ \t]*\$\$(?!{_IN_DOUBLE_DOLLARS}\$\$))",
)
_SPECIAL = re.compile("|".join(_PATTERNS), re.DOTALL | re.MULTILINE)
_DISPLAYED = ("display", "bracketed", "environment")
_FORMULAS = (*_DISPLAYED, "definition", "quoted", "parenthesised", "inline", "padded")

_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_WHOLE_COMMENT = re.compile(r"^<!--(?:(?!<!--|-->).)*-->$", re.DOTALL | re.MULTILINE)
_NOTE_START = re.compile(r"\s*(?:<!--|:::.*notes|<aside)", re.IGNORECASE)
_NOT_CODE = re.compile(r"\s*(?:\$\$|\\\[|\\begin\{|\$[^$]*[\\^_][^$]*\$\s*$|<!--|:::)")
_JOINING_WORD = re.compile(rf"\b(?:and|or|to|in|at|of|is|on|by|vs|for|per)\b|[{CHINESE}]")
_LONG_WORD = re.compile(r"(?<![\\A-Za-z{])(?!log|exp|sin|cos|max|min)[A-Za-z]{3,}(?![(A-Za-z])")
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")
_BLOCKS.use(footnote_plugin, move_to_end=False)


@dataclass(frozen=True)
class Formula:
    source: str
    html: str


@dataclass(frozen=True)
class Note:
    line: int
    text: str


@dataclass
class Lifted:
    """What is left for Markdown, and what was lifted out of it."""

    macros: Macros
    markdown: str = ""
    formulas: list[Formula] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    warnings: list[LineWarning] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # the file's number for each line of `markdown`


def lift(text: str, macros: Macros) -> Lifted:
    """Take the formulas and notes out of a text. Raises LineError for one that is faulty."""
    text = re.sub(f"[{_OPEN}{_CLOSE}]", "", text)
    text, code_lines = _set_code_apart(text)
    lifted = Lifted(macros)
    pieces = []
    lifted_lines = set[int]()
    at = 0
    line = 1
    while found := _SPECIAL.search(text, at):
        start = found.start()
        pieces.append(text[at:start])
        line += text.count("\n", at, start)
        if line in code_lines:
            at = _end_of_line(text, start)
            pieces.append(text[start:at])
            continue
        try:
            stand_in, at = _lift_piece(found, line, lifted)
        except InputError as error:
            raise LineError(line, error) from None
        pieces.append(stand_in)
        last_line = line + text.count("\n", start, at)
        lifted_lines.update(range(line + stand_in.count("\n") + 1, last_line + 1))
        line = last_line
    lifted.markdown = "".join(pieces) + text[at:]
    lifted.lines = [k for k in range(1, text.count("\n") + 2) if k not in lifted_lines]
    return lifted


def _lift_piece(found: re.Match[str], line: int, lifted: Lifted) -> tuple[str, int]:
    """Return what Markdown is to read in place of a piece, and where that piece ends."""
    if found["unclosed"]:
        raise InputError(say("This $$ is never closed."))
    if found["environment"] and not found["environment_end"]:
        raise InputError(say("The environment {name} is never closed.", name=found["name"]))
    if found["comment"] is not None:
        return _lift_comment(found, line, lifted)
    if found["block_name"]:
        return _lift_block(found, line, lifted)
    if found["element"]:
        closing = notes.end_of_element(found.string, found.end(), found["element"])
        _add_note(found.string[found.end() : closing.start()], line, lifted)
        return "", closing.end()
    if found["foreign"]:
        lifted.warnings.append(left_out(line, found[0]))
        return "", found.end()
    if found["slide_settings"]:
        lifted.warnings.append(left_out(line + 1, found["slide_settings"]))
        return "***", found.end()
    if found["reference"]:
        message = say("The cross-reference {name} is shown as it was typed.", name=found[0])
        lifted.warnings.append(LineWarning(line, message))
    if found["padded"] and not _is_formula(found["padded"]):
        return "$", found.start() + 1
    if any(found[kind] for kind in _FORMULAS):
        return _lift_formula(found, line, lifted), found.end()
    return found[0], found.end()


def _lift_comment(found: re.Match[str], line: int, lifted: Lifted) -> tuple[str, int]:
    if not found["comment_end"]:
        raise notes.never_closed("-->")
    if notes.is_directive(found["comment"]):
        lifted.warnings.append(left_out(line, found[0]))
    else:
        _add_note(found["comment"], line, lifted)
    text = found.string
    if text.endswith("|\n", 0, found.start()) and text.startswith("\n|", found.end()):
        return "", found.end() + 1  # a blank line would end the table
    return "", found.end()


def _lift_block(found: re.Match[str], line: int, lifted: Lifted) -> tuple[str, int]:
    """Lift one of Pandoc's blocks if the hall is not to see it, with all the blocks inside it."""
    classes = notes.classes_of(found["block_name"])
    if not {"notes", "hidden", "content-hidden"}.intersection(classes):
        return found.string[found.start() : found.start("block_name")], found.start("block_name")
    closing = notes.end_of_block(found.string, found.end())
    if "notes" in classes:
        content = found.string[found.end() : closing.start()]
        _add_note(_unquoted(content.rstrip()), line, lifted)
    else:
        lifted.warnings.append(left_out(line, found[0]))
    return found["margin"], closing.end()


def _add_note(text: str, line: int, lifted: Lifted) -> None:
    if text.strip():
        lifted.notes.append(Note(line, dedent(text).strip()))


def _lift_formula(found: re.Match[str], line: int, lifted: Lifted) -> str:
    """Typeset a formula, and return its stand-in."""
    refuse_over(
        len(lifted.formulas) + 1,
        MOST_FORMULAS,
        later("Too large: {n} formulas, and the limit is {most}."),
        say("Split the lecture."),
    )
    kind = next(kind for kind in _FORMULAS if found[kind])
    if re.search(r"^[ \t>]*:::", found[kind], re.MULTILINE):  # it would take a note along
        raise InputError(say("This formula is never closed."))
    for comment in _COMMENT.findall(found[kind]):
        _add_note(comment, line, lifted)
    written = _COMMENT.sub("", _unquoted(found[kind]))
    latex = without_comments(written)
    if written.count("%") > latex.count("%") and re.search(r"\d%", written):
        message = say("In a formula, % starts a comment. Write \\% for a per cent sign.")
        lifted.warnings.append(LineWarning(line, message))
    source = found[0].replace(found[kind], latex)
    try:
        html = typeset(latex, kind in _DISPLAYED, lifted.macros)
    except UnusualFormula as error:
        html = f"<code>{escape(latex.strip())}</code>"
        message = say("{fault} It is shown as it was typed.", fault=error)
        lifted.warnings.append(LineWarning(line, message))
    lifted.formulas.append(Formula(source, html))
    return f"{_OPEN}{len(lifted.formulas) - 1}{_CLOSE}"


def _is_formula(padded: str) -> bool:
    """Tell Typora's `$ x $` from what stands between two prices, as in "$5 and $10"."""
    content = padded.strip()
    if re.search(r"[\\^_=]", content) and not padded[0].isdigit():
        return True
    if not content or _JOINING_WORD.search(content):
        return False
    if padded == f" {content} " and content.isalnum():
        return True
    if _LONG_WORD.search(content) or content.count("(") > content.count(")"):
        return False
    is_unfinished = content.endswith((",", ".", ";", "-", "–", "/", "|", "+"))
    return not is_unfinished and bool(re.search(r"[A-Za-z\\^]", content))


def _unquoted(text: str) -> str:
    """Remove the > from each further line of something that stands in a quotation."""
    if all(line.lstrip().startswith(">") for line in text.split("\n")[1:]):
        return re.sub(r"\n[ \t]*(?:> ?)+", "\n", text)
    return text


def _end_of_line(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _set_code_apart(text: str) -> tuple[str, set[int]]:
    """Return the text with what only looks like code set right, and the numbers of its code lines.

    An indented formula or note is not code, nor is GitHub's fence named "math".
    """
    lines = text.split("\n")
    code_lines = set[int]()
    uncommented = _WHOLE_COMMENT.sub(lambda note: "\n" * note[0].count("\n"), text)
    for block in _BLOCKS.parse(uncommented):
        first, end = block.map or (0, 0)
        if block.type == "fence" and block.info.strip() == "math":
            for k in (first, end - 1):
                lines[k] = re.sub(r"(```|~~~).*", "$$", lines[k])
        elif block.type == "fence":
            code_lines.update(range(first + 1, end + 1))
        elif block.type == "code_block" and _NOT_CODE.match(block.content.partition("\n")[0]):
            for k, content in zip(range(first, end), block.content.split("\n"), strict=False):
                if content:
                    margin = lines[k].removesuffix(content).expandtabs(4)
                    lines[k] = margin[:-4] + content.lstrip()
        elif block.type == "code_block":
            code_lines.update(k + 1 for k in range(first, end) if not _NOTE_START.match(lines[k]))
    return "\n".join(lines), code_lines
