"""A link is the whole experiment: page?setting=value&…"""

import math
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from mlviz.errors import InputError, SettingError
from mlviz.scenes import TITLES, topic_named
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.settings.topic import Topic


def parse(link: str, **overrides: str) -> tuple[Topic[Any], Any, float | None]:
    """The topic, its settings and the step, from a link with or without its http://host/."""
    path, _, query = link.strip().partition("?")
    page = path.rstrip("/").rpartition("/")[2]
    if page not in TITLES:
        raise InputError(f"There is no page “{page[:60]}”. The pages are {', '.join(TITLES)}.")
    pairs = parse_qsl(query, keep_blank_values=True)
    topic = topic_named(page)
    kept = [pair for pair in pairs if pair[0] not in ("step", *overrides)]
    settings = topic.read(urlencode([*kept, *overrides.items()]))
    return topic, settings, read_step(dict(pairs).get("step"))


def read_step(text: str | None) -> float | None:
    """`step` is the place on the timeline, in the timeline's own units."""
    try:
        if text is None or math.isfinite(float(text)):
            return None if text is None else float(text)
    except ValueError:
        pass
    raise SettingError("step", f"step cannot be “{str(text)[:60]}”: it must be a number.")


def values_of(settings: PageSettings) -> dict[str, str]:
    """Every setting in full, so that no later change of a default can alter the link."""
    return {name: written(value) for name, value in settings}


def query_of(settings: PageSettings) -> str:
    return urlencode(values_of(settings), safe=",:;", quote_via=quote)


def link_of(topic: Topic[Any], settings: PageSettings) -> str:
    return f"{topic.name}?{query_of(settings)}"
