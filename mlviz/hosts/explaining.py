"""The explanation under the picture, as HTML.

The browser has neither markdown-it nor Pygments, so it looks up what `rendered` made beforehand.
"""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from mlviz import learn
from mlviz.data.own import Files
from mlviz.live import experiment, explanation, glossary
from mlviz.scenes import TITLES, topic_named
from mlviz.settings.topic import Topic
from mlviz.words import LANGUAGES, language, speaking

Function = Callable[..., Any]


def html(link: str, files: Files) -> str:
    """Return a link's explanation and source, as HTML."""
    topic, s = experiment.settings_of(link, files)
    return _prose(topic, s) + explanation.source_html(topic, s)


def export(link: str, files: Files) -> tuple[str, bytes]:
    """Return the name and the content of a link's explanation as a file."""
    return "explanation.html", html(link, files).encode()


def looked_up(link: str, files: Files, pieces: dict[str, str]) -> str:
    """Return the same as `html`, from the pieces that `rendered` gave."""
    topic, s = experiment.settings_of(link, files)
    source = explanation.source_html(topic, s, lambda function: pieces.get(_name(function), ""))
    return pieces.get(_prose_name(topic, s), "") + source


def rendered() -> dict[str, str]:
    """Render every explanation and listing ahead of time."""
    pieces = {}
    functions = set(_algorithms())
    for topic in map(topic_named, TITLES):
        for name, view in topic.views.items():
            s = topic.read({"view": name})
            functions |= {listing.plain for each in _variants(s) for listing in view.source(each)}
            for each in LANGUAGES:
                with speaking(each):
                    pieces[_prose_name(topic, s)] = _prose(topic, s)
    pieces |= {_name(function): explanation.coloured(function) for function in functions}
    return dict(sorted(pieces.items()))


def of_own_page(page: str) -> dict[str, str]:
    """Render a user's page's explanation and source, which no setting changes, by language."""
    by_language = {}
    for each in LANGUAGES:
        with speaking(each):
            by_language[each] = html(page, {})
    return by_language


def _prose(topic: Topic[Any], s: Any) -> str:
    from mlviz.lecture.markup import to_html

    marked, entries = glossary.with_terms(to_html(explanation.markdown(topic, s)))
    return marked + entries


def _prose_name(topic: Topic[Any], s: Any) -> str:
    return f"{language()} {topic.name} {s.view}"


def _name(function: Function) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _algorithms() -> Iterator[Function]:
    """List every function in lecture form, whichever combination of settings may list it."""
    for found in pkgutil.iter_modules(learn.__path__, "mlviz.learn."):
        for _, function in inspect.getmembers(import_module(found.name), inspect.isfunction):
            if function.__module__ == found.name:
                yield function


def _variants(s: Any) -> Iterator[Any]:
    """List the settings, and those that are one choice away."""
    yield s
    for name, control in s.controls().items():
        values = {"choice": list(control.options), "flag": [False, True]}.get(control.kind, [])
        yield from (s.model_copy(update={name: value}) for value in values)
