"""Code blocks as Quarto, R Markdown and Pandoc write them."""

import re
from collections.abc import Mapping
from typing import Any

from markdown_it.token import Token

from mlviz.lecture.faults import LineWarning, left_out
from mlviz.words import say

_BRACED = re.compile(r"\{\s*([.=]?)([\w+-]+)(.*)\}")  # as in {r, echo=FALSE} or {.python}
_OPTION_LINE = re.compile(r"^\s*(?:#|//|%%) ?\|.*\n", re.MULTILINE)
_OPTION = re.compile(r"\b(echo|include)\s*[:=]\s*(\w+)")
_DIAGRAMS = ("mermaid", "dot", "plantuml", "flow", "sequence")


def prepare(fence: Token, line: int, defaults: Mapping[str, Any]) -> list[LineWarning]:
    """Give a code block its language, or empty it if it is not for the hall to see."""
    braced = _BRACED.match(fence.info.strip())
    if not braced:
        fence.info = re.sub(r"\{.*", "", fence.info)  # Slidev's lines to highlight
        return _warn_of_diagram(fence, line)
    sign, language, arguments = braced.groups()
    fence.info = language
    if sign == ".":
        return []
    written = arguments + "".join(_OPTION_LINE.findall(fence.content))
    options = {**defaults, **dict(_OPTION.findall(written))}
    is_hidden = any(
        options.get(name) in ("false", "FALSE", "False", "F") for name in ("echo", "include")
    )
    if sign == "=" or is_hidden:
        fence.type = "text"
        fence.content = ""
        return [left_out(line, f"```{braced[0]}")]
    fence.content = _OPTION_LINE.sub("", fence.content)
    return [LineWarning(line, say("This code is shown, but not run."))]


def _warn_of_diagram(fence: Token, line: int) -> list[LineWarning]:
    if fence.info.strip() in _DIAGRAMS:
        return [LineWarning(line, say("This diagram is shown as its code."))]
    return []
