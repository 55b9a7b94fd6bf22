"""Markdown with formulas, notes, footnotes, coloured code, Pandoc's blocks and harmless HTML."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.footnote import footnote_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mlviz.errors import refuse_over
from mlviz.lecture import cleaning
from mlviz.lecture.lifting import CHINESE, STAND_IN, Formula, Lifted, lift
from mlviz.lecture.macros import Macros
from mlviz.words import later, say

MOST_SIGNS = 60_000
_SIGN = re.compile(r"[\n*_`|\[<>&~$\\]")  # Markdown's time goes on these, and little on words
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_CHINESE_LETTER = re.compile(f"[{CHINESE}]")


@dataclass(frozen=True)
class Text:
    tokens: list[Token]
    lifted: Lifted
    inline_footnotes: dict[int, list[Token]]  # those written ^[like this], by number

    @property
    def formulas(self) -> list[Formula]:
        return self.lifted.formulas

    def line_of(self, token: Token, row: int = 0) -> int:
        """Return the number in the file of a block's first line, or of a later row of it."""
        first = token.map[0] if token.map else 0
        return self.lifted.lines[min(first + row, len(self.lifted.lines) - 1)]

    def finish(self, draft: str) -> str:
        """Make a draft harmless, and put its formulas back."""
        html = STAND_IN.sub(lambda place: self.formulas[int(place[1])].html, cleaning.clean(draft))
        return re.sub(r"<(p|li)>\s*</\1>\n?", "", html)  # a definition leaves nothing to show

    def source(self, text: str) -> str:
        """Return some text as it was written, without its notes."""
        return STAND_IN.sub(lambda place: self.formulas[int(place[1])].source, text)

    def source_rows(self, paragraph: Token) -> list[str]:
        """Return each line of a paragraph as it was written."""
        return [self.source(row).strip() for row in paragraph.content.split("\n")]


def parse(source: str, macros: Macros | None = None, *, is_quarto: bool = False) -> Text:
    """Read Markdown. Raises InputError, which is a LineError if the fault has a place."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    refuse_over(
        len(_SIGN.findall(source)),
        MOST_SIGNS,
        later("Too large: {n} lines and Markdown signs, and the limit is {most}."),
        say("Split the lecture."),
    )
    lifted = lift(source, macros or Macros())
    found: dict[str, Any] = {}
    tokens = _parser(is_quarto).parse(lifted.markdown, found)
    _keep_words_in_angle_brackets(tokens, source)
    footnotes = found.get("footnotes", {}).get("list", {})
    inline = {k + 1: note["tokens"] for k, note in footnotes.items() if "tokens" in note}
    return Text(tokens, lifted, inline)


def draft(tokens: list[Token]) -> str:
    """Return HTML that is not yet safe to show: `Text.finish` makes it so."""
    parser = _parser(False)
    return str(parser.renderer.render(tokens, parser.options, {}))


@cache
def to_html(source: str) -> str:
    """Render the project's own prose."""
    text = parse(source)
    return text.finish(draft(text.tokens))


def tag_name(token: Token) -> str:
    """Return the name in an HTML tag, in lower case."""
    tag = _TAG.match(token.content)
    return tag[1].lower() if tag else ""


@cache
def _parser(is_quarto: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"highlight": _coloured})
    parser.enable(["table", "strikethrough"])
    parser.disable("html_block")  # so that Markdown between tags is read, as Pandoc reads it
    # Outside Quarto, a^[l] is more likely a layer's activation than a footnote.
    parser.use(footnote_plugin, inline=is_quarto, move_to_end=False)
    parser.use(
        attrs_plugin,
        after=("code_inline", "link_close", "span_close"),
        spans=True,
        allowed=("style", "heading", "caption"),
    )
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("fence", "colons", _colons, {"alt": interrupts})
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.add_render_rule("colons", lambda *_: "")
    parser.add_render_rule("footnote_ref", _footnote_mark)
    return parser


def _colons(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Make a token of a line that opens or closes one of Pandoc's blocks.

    The container plugin would end `::: columns` at the `:::` that closes its first column.
    """
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if not text.startswith(":::"):
        return False
    if not silent:
        token = state.push("colons", "", 0)
        token.info = text.strip(": \t")
        token.map = [line, line + 1]
        state.line = line + 1
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Read emphasis as CommonMark does, but ask for no space beside it in Chinese."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1 : start] or " "
    after = state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and _CHINESE_LETTER.search(before + after):
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open = not after.isspace()
            delimiter.close = not before.isspace()
    return True


def _footnote_mark(renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    return f'<sup class="footnote">{tokens[index].meta["id"] + 1}</sup>'


def _coloured(code: str, language: str, _: str) -> str:
    try:
        return str(highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return ""  # Markdown then shows it plain


def _keep_words_in_angle_brackets(tokens: list[Token], source: str) -> None:
    """Turn what only looks like a tag into text, as in "List<int>" or "a<b and c>d"."""
    closed = {name.lower() for name in re.findall(r"</([\w-]+)", source)}
    for token in tokens:
        for child in token.children or ():
            if child.type == "html_inline" and not _is_tag(child, closed):
                child.type = "text"


def _is_tag(token: Token, closed: set[str]) -> bool:
    name = tag_name(token)
    if "=" in token.content or "/" in token.content:
        return True
    if name in cleaning.TAGS:
        words = token.content.strip("<>").split()
        return len(words) == 1 or name in ("div", "span", "p", "details", "table")
    return name in closed
