"""A link is the whole experiment: page?setting=value&…#bulky=value&…"""

import math
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

import numpy as np

from mlviz.data.names import joined
from mlviz.errors import InputError, SettingError
from mlviz.scenes import TITLES, has_page, own_pages, topic_named
from mlviz.settings.aliases import in_our_terms
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.settings.topic import Topic, named
from mlviz.words import say

BULKY = 200  # characters, past which a value goes after the #, which no server sees
_NOT_ASCII = re.compile("(%[89A-F][0-9A-F])+")
_FRAGMENT = re.compile(r"#(?=[a-z_]+=)")


def split(link: str) -> tuple[Topic[Any], list[tuple[str, str]]]:
    """Return the topic and the (name, value) pairs of a link, with or without its http://host/."""
    path, _, query = _FRAGMENT.sub("&" if "?" in link else "?", link.strip(), 1).partition("?")
    page = path.rstrip("/").rpartition("/")[2]
    if not has_page(page):
        pages = ", ".join([*TITLES, *own_pages()])
        raise InputError(
            say("There is no page “{page}”. The pages are {pages}.", page=page[:60], pages=pages)
        )
    topic = topic_named(page)
    return topic, _in_our_terms(topic, parse_qsl(query, keep_blank_values=True))


def _in_our_terms(topic: Topic[Any], pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Convert scikit-learn's C, gamma and rbf. Its γ of a polynomial kernel is not our σ."""
    known = set(topic.settings.model_fields)
    given = dict(pairs)
    if "gamma" in given.keys() - known and given.get("kernel") in ("poly", "polynomial"):
        raise SettingError("gamma", say("gamma is understood only with kernel=rbf."))
    converted = (in_our_terms(name, text, known) for name, text in pairs)
    return [(name, written(value)) for name, value in converted]


def chosen(link: str, **overrides: str) -> tuple[Topic[Any], dict[str, Any], float | None]:
    """Return the topic, the settings that the link gives, and its step."""
    topic, pairs = split(link)
    kept = [pair for pair in pairs if pair[0] not in overrides]
    return topic, *read_pairs(topic, [*kept, *overrides.items()])


def read_pairs(
    topic: Topic[Any], pairs: list[tuple[str, str]]
) -> tuple[dict[str, Any], float | None]:
    """Return the settings that a link's pairs give, and its step."""
    given = topic.given(named([pair for pair in pairs if pair[0] != "step"]))
    return given, read_step(dict(pairs).get("step"))


def parse(link: str, **overrides: str) -> tuple[Topic[Any], Any, float | None]:
    """Return the topic, its settings with the declared defaults, and the step."""
    topic, given, step = chosen(link, **overrides)
    return topic, topic.read(given), step


def read_step(text: str | None) -> float | None:
    """Read a link's `step`, the place on the timeline in the timeline's own units."""
    try:
        if text is None or math.isfinite(float(text)):
            return None if text is None else float(text)
    except ValueError:
        pass
    message = say("step cannot be “{value}”: it must be a number.", value=str(text)[:60])
    raise SettingError("step", message)


def with_settings(link: str, keywords: Mapping[str, Any]) -> str:
    """Return the link with these settings in place of its own."""
    if not keywords:
        return link
    topic, pairs = split(link)
    given = named(_in_our_terms(topic, list(as_settings(keywords).items())))
    kept = named([(name, text) for name, text in pairs if name not in given])
    return f"{topic.name}?{_query(kept | given)}"


def as_settings(keywords: Mapping[str, Any]) -> dict[str, str]:
    """Write Python's keyword arguments as a link would. A list of features may hold any names."""
    settings = {}
    for name, value in keywords.items():
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if name == "features" and not isinstance(value, str):
            value = joined(map(str, value))
        settings[name] = written(value)
    return settings


def values_of(settings: PageSettings) -> dict[str, str]:
    """Write every setting in full, so that no later change of a default can alter the link."""
    return {name: written(value) for name, value in settings}


def query_of(settings: PageSettings) -> str:
    """Write the settings as a query.

    For a pin, which is quoted once more in a link. So letters of any script stay as they are.
    """
    return _NOT_ASCII.sub(lambda found: unquote(found[0]), _query(values_of(settings)))


def link_of(topic: Topic[Any], settings: PageSettings) -> str:
    """Write the link that opens a page with these settings."""
    return address_of(topic, values_of(settings))


def address_of(topic: Topic[Any], values: Mapping[str, str]) -> str:
    """Write a link from values. Texts of several lines go after the #."""
    values = topic.without_drawn(values)
    lines = [name for name, each in topic.settings.controls().items() if each.kind == "lines"]
    bulky = {
        name: value
        for name, value in values.items()
        if len(value) > BULKY or (value and name in ("edits", "pin", *lines))
    }
    query = _query({name: value for name, value in values.items() if name not in bulky})
    address = topic.name
    if query:
        address += f"?{query}"
    if bulky:
        address += f"#{_query(bulky)}"
    return address


def _query(values: Mapping[str, str]) -> str:
    return "&".join(f"{name}={quote(text, safe=',:;')}" for name, text in values.items())
