"""Setting and marking the exercises of every page."""

import math
from functools import lru_cache
from typing import Any

from mlviz.data.own import NO_FILES
from mlviz.live import experiment
from mlviz.live.request import Event, Json
from mlviz.live.runs import Shown
from mlviz.live.state import State, offer
from mlviz.live.wording import label_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.settings.topic import Topic
from mlviz.words import language, say
from mlviz.words.numbers import as_typed

Question = WorkOut | Predict | Reach[Any]


def named(topic: Topic[Any], name: str) -> Exercise[Any]:
    return next(exercise for exercise in topic.exercises if exercise.name == name)


def posed(topic: Topic[Any], name: str, seed: int) -> tuple[Question, Any]:
    """The question that a seed gives, and the settings that it is about."""
    return _posed(topic, name, seed, language())


@lru_cache(maxsize=64)
def _posed(topic: Topic[Any], name: str, seed: int, _: str) -> tuple[Question, Any]:
    setup = experiment.set_up(topic, topic.given({"exercise": name, "seed": seed}), NO_FILES)
    return named(topic, name).pose(
        setup.settings, setup.data, experiment.run(setup)
    ), setup.settings


def hint_for(question: WorkOut | Predict, answer: str) -> str:
    """The hint that fits a wrong answer, or "" for the right one."""
    if isinstance(question, Predict):
        unknown = say("Choose one of the answers.")
        return "" if answer == question.answer else question.hints.get(answer, unknown)
    try:
        text = as_typed(answer).strip()
        readings = [float(text.removesuffix("%")) / k for k in ((1, 100) if "%" in text else (1,))]
    except ValueError:
        return say("Type one number, such as 0.25.")
    for value, hint in [(question.answer, ""), *question.slips]:
        if any(_agrees(reading, value, question.digits) for reading in readings):
            return hint
    if any(_agrees(reading, question.answer, 2) for reading in readings):
        return say("Close. Give {digits} significant digits.", digits=question.digits)
    return question.hint


def _agrees(reading: float, value: float, digits: int) -> bool:
    """Within one unit of the last digit asked for."""
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1) if value else 1e-9
    return abs(reading - value) < unit


def describe(state: State, shown: Shown, event: Event) -> Json | None:
    s, topic = shown.setup.settings, state.topic
    if not s.exercise:
        return None
    question, asked = posed(topic, s.exercise, s.seed)
    free = question.free if isinstance(question, Reach) else ()
    fixed = [name for name in s.controls() if name not in (*free, "lang", "new", "pin")]
    moved = [name for name in fixed if getattr(s, name) != getattr(asked, name)]
    answered, hint = event.type == "answer" and not event.reveal, ""
    if not isinstance(question, Reach):
        hint = hint_for(question, event.text) if answered else ""
    elif moved:
        labels = say(", ").join(label_of(s, name) for name in free)
        answered, hint = True, say("Only these may be changed: {settings}.", settings=labels)
    else:
        hint = str(shown.refusal or "") or question.miss(s, shown.scene)
        answered = answered or not hint or any(getattr(s, n) != getattr(asked, n) for n in free)
    solved = event.reveal or (answered and not hint)
    again = {
        "label": say("Back to the question"),
        "event": {"type": "exercise", "name": s.exercise},
    }
    offers = [again] * bool(moved)
    if isinstance(question, Predict) and solved and not moved:
        offers.append(offer(say("Try it"), question.change))
    if isinstance(question, Reach) and event.reveal:
        offers.append(offer(say("Show a solution"), question.solution))
    return {
        "title": say(named(topic, s.exercise).title),
        "text": question.text,
        "kind": {WorkOut: "number", Predict: "choice", Reach: "goal"}[type(question)],
        "options": list(question.options.items()) if isinstance(question, Predict) else [],
        "verdict": ("wrong" if hint else "right") if answered else None,
        "hint": hint if answered else "",
        "working": list(question.working) if solved else [],
        "offers": offers,
    }
