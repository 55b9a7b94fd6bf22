"""A host's first reply, computed beforehand so that the picture waits for nothing."""

import base64
import json
from collections.abc import Mapping

from mlviz.data.own import Files
from mlviz.hosts import explaining
from mlviz.live import experiment, links, runs
from mlviz.live.answer import answer
from mlviz.live.downloads import with_step
from mlviz.live.request import Json, Memory
from mlviz.live.state import State
from mlviz.live.visitor import Visitor
from mlviz.settings.controls import written
from mlviz.words import LANGUAGES, speaking


def with_values(link: str, /, **overrides: str) -> str:
    """Return the link with these settings, in its usual form, or raise InputError."""
    topic, given, step = links.chosen(link, **overrides)
    settings = topic.read(given)
    values = {name: written(getattr(settings, name)) for name in given}
    return with_step(links.address_of(topic, values), step)


def reply(link: str, files: Files, language: str) -> bytes:
    """Return the reply that opens a link.

    Raises InputError where the app would show a refusal, or leave a setting out.
    """
    topic, given, _ = links.chosen(link)
    visitor = Visitor(dict(files))
    with speaking(language):
        state = State(topic, {}, Memory(), visitor)
        state.change(given)
        if runs.shown_for(state).unpinned:
            experiment.pinned_runs(topic, state.settings.pin, files)
    request = {"id": 0, "link": link, "event": {"type": "open"}, "language": language}
    return answer(json.dumps(request), visitor)


def openings(link: str, files: Files) -> Mapping[str, Json]:
    """Prepare what a page shows before Python has started.

    The reply and its explanation in the link's language, or in each that a browser may have.
    """
    chosen = links.parse(link)[1].lang
    found = {}
    for language in [chosen] if chosen else LANGUAGES:
        first = base64.b64encode(reply(link, files, language)).decode()
        with speaking(language):
            found[language] = {"reply": first, "explanation": explaining.html(link, files)}
    return found
