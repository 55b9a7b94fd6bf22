"""What stands under the picture: the page's prose, and the source that ran."""

import html
import inspect
from collections.abc import Callable
from functools import cache
from textwrap import dedent
from typing import Any

from mlviz.scenes import TITLES, own_pages
from mlviz.settings.topic import S, Topic
from mlviz.words import language, prose, say


def key(topic: Topic[S], s: S) -> str:
    """Return a key that stays the same for as long as the explanation and the source do."""
    listed = [(each.plain, each.tuned) for each in topic.views[s.view].source(s)]
    names = [function.__qualname__ for pair in listed for function in pair if function]
    return " ".join([topic.name, "sweep" if s.swept else s.view, language(), *names])


def markdown(topic: Topic[S], s: S) -> str:
    """Return the explanation of the page and of its tab.

    A tab that several pages share has one text, under its own name.
    """
    if page := own_pages().get(topic.name):
        file = page.explanations.get(language()) or page.explanations.get("")
        return file.read_text(encoding="utf-8-sig", errors="replace") if file else ""
    if s.swept:
        return "\n".join([prose("sweep"), prose(topic.name)])
    view = prose(f"{topic.name}.{s.view}")
    if not view and s.view not in TITLES:
        view = prose(s.view)
    return "\n".join(filter(None, [view, prose(topic.name)]))


def source_html(
    topic: Topic[S], s: S, html_of: Callable[[Callable[..., Any]], str] | None = None
) -> str:
    """Read from the running program, unless `html_of` has each function coloured already."""
    parts = []
    for listing in topic.views[s.view].source(s):
        if listing.tuned:
            note = say(
                "This is the plain form. What ran is {function} in {file}, which is faster or "
                "more careful with rounding; a test holds the two equal.",
                function=listing.tuned.__qualname__,
                file=_file_of(listing.tuned),
            )
            parts.append(f"<p>{html.escape(note)}</p>")
        parts.append((html_of or coloured)(listing.plain))
    return f"<h3>{html.escape(say('The running source'))}</h3>{''.join(parts)}" if parts else ""


def _file_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__.removeprefix('own_pages.').replace('.', '/')}.py"


@cache
def coloured(function: Callable[..., Any]) -> str:
    """Return a function's source as HTML, with its syntax highlighted."""
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    code = f"# {_file_of(function)}\n{dedent(inspect.getsource(function))}"
    return str(highlight(code, PythonLexer(), HtmlFormatter(cssclass="source")))
