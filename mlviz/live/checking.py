"""`mlviz.check`: a link and a student's work in, a marked Scene out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.own import NO_FILES, OwnFile
from mlviz.errors import InputError
from mlviz.homework.functions import mark_function, without_overshoot
from mlviz.homework.printed import parse, table_of
from mlviz.live import experiment, links
from mlviz.player.scene import Scene
from mlviz.scenes import TITLES, topic_named
from mlviz.scenes.checking.picture import picture
from mlviz.scenes.checking.readings import readings_of
from mlviz.scenes.checking.view import NAME, Checker
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Topic
from mlviz.words import language, say, sentences, speaking

Functions = Mapping[str, Callable[..., Any]]  # by "cost" and "gradient"


def checked(link: str, file: OwnFile | None, functions: Functions, history: Any) -> Scene:
    topic, given, step = links.chosen(link, **({"dataset": OWN_FILE} if file else {}))
    with speaking(topic.read(given).lang or language()), np.errstate(all="ignore"):
        return replace(_marked(topic, given, file, functions, history), opens_at=step)


def _marked(
    topic: Topic[Any],
    given: dict[str, Any],
    file: OwnFile | None,
    functions: Functions,
    history: Any,
) -> Scene:
    checker, s = _checker(topic), topic.read(given)
    pasted = parse(s.history) if s.history.strip() and history is None else None
    table = pasted if history is None else table_of(history)
    if not table and not functions:
        raise InputError(say("There is nothing to check. Give a cost, a gradient or a history."))
    for part, function in functions.items():
        if not callable(function):
            raise InputError(say("{part} must be a function of (theta, X, y, lam).", part=part))
    files = {s.file: file} if file else NO_FILES
    data, unset = _data(topic, s, "view" in given, files), s.controls().keys() - given.keys()
    marked = []
    if table:
        suited: Mapping[str, Any] = {}
        with suppress(InputError):  # the link's own view may not take this data
            suited = experiment.set_up(topic, given, files).suited
        marked = [checker.mark(table, s, data, unset, suited)]
        changes = dict(marked[0].reading.changes)
    else:  # a page's own degree and split are for its own examples
        plain = {"degree": 1, "holdout": 0.0} if file else {}
        changes = {n: value for n, value in plain.items() if n in unset and getattr(s, n) != value}
    s = s.model_copy(update=changes)
    if "holdout" in changes and not data.parts_given:
        data = replace(data, held=data.held & False)
    if functions:
        readings = readings_of(checker.assign, s, data, unset)
        if file and not table and "alpha" in unset:
            readings = [replace(r, assignment=without_overshoot(r.assignment)) for r in readings]
        marked[:0] = [mark_function(f, part, readings) for part, f in functions.items()]
    scene = picture(marked)
    return replace(
        scene,
        title=say("{page}: {view}", page=say(TITLES[topic.name]), view=say("Check my work")),
        link=links.link_of(topic, s),
        language=language(),
        lead=sentences(*data.notes),
        data_notes=data.notes,
    )


def _checker(topic: Topic[Any]) -> Checker[Any]:
    if NAME in topic.views and isinstance(build := topic.views[NAME].build, Checker):
        return build
    pages = ", ".join(page for page in TITLES if NAME in topic_named(page).views)
    raise InputError(say("Work can be checked on these pages: {pages}.", pages=pages))


def _data(topic: Topic[Any], s: Any, view_given: bool, files: Mapping[str, OwnFile]) -> Dataset:
    """The rows for the link's view. With no view named, two classes make it a classifier's."""
    shared = topic.views[NAME].task_for(s)
    task = topic.views[s.view].task_for(s) or shared or ("any" if files else None)
    if shared == "any" != task and not view_given:
        data = loading.load(s, shared, files)
        if len(data.classes) == 2:
            return data
    return loading.load(s, task, files)
