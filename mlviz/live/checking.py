"""`mlviz.check`: a link and a student's work in, a marked Scene out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset, Task
from mlviz.data.own import NO_FILES, Files, OwnFile
from mlviz.errors import InputError
from mlviz.homework.brief import Brief, Homework
from mlviz.homework.handed_in import parse, printout_of
from mlviz.homework.history import mark_history
from mlviz.homework.marking import Marking, Part
from mlviz.homework.printout import Printout
from mlviz.homework.signature import signature_of
from mlviz.homework.verdicts import judge_function, judge_history
from mlviz.live import experiment, links
from mlviz.live.target import with_target_named
from mlviz.player.scene import Scene
from mlviz.scenes import TITLES, topic_named
from mlviz.scenes.checking.picture import picture
from mlviz.scenes.checking.view import NAME, Checker
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Topic
from mlviz.words import language, say, sentences, speaking

# A page's default degree and split are for its own examples. A student's data is taken as it is.
FOR_OWN_DATA = {"degree": 1, "holdout": 0.0}


@dataclass(frozen=True)
class Work:
    """What a student hands in."""

    cost: Callable[..., Any] | None
    gradient: Callable[..., Any] | None
    history: Any
    arguments: str  # what the functions take, if their parameters' names do not tell

    @property
    def functions(self) -> dict[Part, Callable[..., Any]]:
        """The functions that were handed in, by what they compute."""
        functions: dict[Part, Callable[..., Any]] = {}
        if self.cost is not None:
            functions["cost"] = self.cost
        if self.gradient is not None:
            functions["gradient"] = self.gradient
        return functions


def checked(link: str, file: OwnFile | None, work: Work) -> Scene:
    """Mark the work for the settings of a link, on its data or on `file`."""
    overrides = {"dataset": OWN_FILE} if file else {}
    topic, given, step = links.chosen(link, **overrides)
    settings = topic.read(given)
    files = {settings.file: file} if file else NO_FILES
    with speaking(settings.lang or language()), np.errstate(all="ignore"):
        brief = _brief(topic, given, files)
        printout = _printout(work, settings.history)
        markings = []
        for part, function in work.functions.items():
            if not callable(function):
                raise InputError(say("{part} must be a function of (theta, X, y, lam).", part=part))
            signature = signature_of(function, work.arguments)
            markings.append(judge_function(function, signature, part, brief, own_data=bool(file)))
        if printout:
            markings.append(_judged_history(printout, brief, topic, given, files))
        scene = replace(
            picture(markings, brief.data),
            title=say("{page}: {view}", page=say(TITLES[topic.name]), view=say("Check my work")),
            link=links.link_of(topic, brief.settings),
            language=language(),
            lead=sentences(*brief.data.notes),
            data_notes=brief.data.notes,
            opens_at=step,
        )
        trained_on = markings[-1].assignment.data or brief.data
        task: Task = "binary" if trained_on.classes else "regression"
        return with_target_named(scene, settings, task, trained_on)


def _printout(work: Work, pasted: str) -> Printout | None:
    if work.history is not None:
        return printout_of(work.history)
    if pasted.strip():
        return parse(pasted)
    if not work.functions:
        raise InputError(say("There is nothing to check. Give a cost, a gradient or a history."))
    return None


def _brief(topic: Topic[Any], given: Mapping[str, Any], files: Files) -> Brief:
    """Return the page's homework, of which the link states only what it gives."""
    homework = _homework_of(topic)
    settings = topic.read(given)
    brief = Brief(homework, settings, _data(topic, settings, "view" in given, files), given.keys())
    if not files:
        return brief
    return brief.changed({name: new for name, new in FOR_OWN_DATA.items() if brief.is_open(name)})


def _judged_history(
    printout: Printout, brief: Brief, topic: Topic[Any], given: Mapping[str, Any], files: Files
) -> Marking:
    """Give the verdict on a history. The run that the link shows in the app is right as well."""
    with suppress(InputError):  # the link's own view may not take this data
        setup = experiment.set_up(topic, given, files)
        if setup.settings != brief.settings:
            shown = replace(brief, settings=setup.settings, data=setup.data)
            order = shown.value("theta_order")
            marking = mark_history(printout, shown.assignment(), order, name_slips=False)
            if marking.verdict == "right":
                note = say("The settings are those that the link opens with in the app.")
                return replace(marking, notes=(*marking.notes, note))
    return judge_history(printout, brief)


def _homework_of(topic: Topic[Any]) -> Homework:
    if NAME in topic.views and isinstance(build := topic.views[NAME].build, Checker):
        return build.homework
    pages = ", ".join(page for page in TITLES if NAME in topic_named(page).views)
    raise InputError(say("Work can be checked on these pages: {pages}.", pages=pages))


def _data(topic: Topic[Any], settings: Any, is_view_given: bool, files: Files) -> Dataset:
    """Load the data for the link's view. With no view named, two classes make it a classifier's."""
    of_homework = topic.views[NAME].task_for(settings)
    task = topic.views[settings.view].task_for(settings) or of_homework
    if task is None and files:
        task = "any"
    if of_homework == "any" and task != "any" and not is_view_given:
        data = loading.load(settings, "any", files)
        if len(data.classes) == 2:
            return data
    return loading.load(settings, task, files)
