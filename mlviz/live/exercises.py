"""Setting and marking the exercises of every page, in the app and in Python."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from mlviz.data.own import NO_FILES
from mlviz.errors import InputError
from mlviz.live import experiment, links
from mlviz.live.request import Event, Json
from mlviz.live.runs import Shown
from mlviz.live.state import State, offer
from mlviz.live.wording import label_of
from mlviz.settings.controls import written
from mlviz.settings.exercises import Predict, Reach, WorkOut
from mlviz.settings.topic import Topic
from mlviz.words import language, say, speaking
from mlviz.words.numbers import as_typed

Question = WorkOut | Predict | Reach[Any]
KINDS = {WorkOut: "number", Predict: "choice", Reach: "goal"}
ALWAYS_FREE = ("lang", "new", "pin")  # these settings do not change the run


def posed(topic: Topic[Any], name: str, seed: int) -> tuple[Question, Any]:
    """Give the question for a seed, and the settings that it is about."""
    return _posed(topic, name, seed, language())


@lru_cache(maxsize=64)
def _posed(topic: Topic[Any], name: str, seed: int, _language: str) -> tuple[Question, Any]:
    setup = experiment.set_up(topic, topic.given({"exercise": name, "seed": seed}), NO_FILES)
    question = topic.exercise(name).pose(setup.settings, setup.data, experiment.run(setup))
    return question, setup.settings


def hint_for(question: WorkOut | Predict, answer: str) -> str:
    """Give the hint that fits a wrong answer, or "" for the right one."""
    if isinstance(question, Predict):
        return _hint_for_choice(question, answer)
    return _hint_for_number(question, answer)


def _hint_for_choice(question: Predict, answer: str) -> str:
    for key, words in question.options.items():
        if answer.strip().casefold() in (key.casefold(), words.casefold()):
            return "" if key == question.answer else question.hints[key]
    return say("Choose one of the answers.")


def _hint_for_number(question: WorkOut, answer: str) -> str:
    try:
        number = read_number(answer)
    except (ValueError, ZeroDivisionError):
        return say("Type one number, such as 0.25 or 1/4.")
    is_count = isinstance(question.answer, int)
    for value, hint in [(question.answer, ""), *question.slips]:
        if number == value or (not is_count and _agrees(number, value, question.digits)):
            return hint
    if not is_count and _agrees(number, question.answer, question.digits - 1):
        return say("Close. Give {digits} significant digits.", digits=question.digits)
    return question.hint


def read_number(answer: str) -> float:
    """Read "1.493", "112/75", "θ₁ = 1.493" or "25%"."""
    text = re.split("[=≈]", as_typed(answer))[-1].strip().removesuffix(".")
    if text.endswith("%"):
        return float(text.removesuffix("%")) / 100
    if "/" in text:
        numerator, denominator = text.split("/")
        return float(numerator) / float(denominator)
    return float(text)


def _agrees(number: float, value: float, digits: int) -> bool:
    """Tell whether `number` is within half a unit of the last digit of `value` that counts."""
    if abs(value) < 1e-12:  # zero, but for rounding
        return abs(number) < 1e-9
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1)
    return abs(number - value) <= 0.500001 * unit  # a tie may be rounded either way


def _moved(question: Question, asked: Any, s: Any) -> list[str]:
    """List the settings that differ from the question's, though it does not leave them free."""
    free = question.free if isinstance(question, Reach) else ()
    fixed = [name for name in s.controls() if name not in (*free, *ALWAYS_FREE)]
    return [name for name in fixed if getattr(s, name) != getattr(asked, name)]


def _only_these(question: Reach[Any], s: Any) -> str:
    labels = say(", ").join(label_of(s, name) for name in question.free)
    return say("Only these may be changed: {settings}.", settings=labels)


def describe(state: State, shown: Shown, event: Event) -> Json | None:
    """Describe the open exercise for the player, with the verdict on any attempt."""
    s = shown.setup.settings
    if not s.exercise:
        return None
    exercise = state.topic.exercise(s.exercise)
    question, asked = posed(state.topic, s.exercise, s.seed)
    moved = _moved(question, asked, s)
    hint = _hint_on_attempt(question, asked, shown, event)
    is_open = event.reveal or hint == ""

    offers = []
    if moved:
        back = {"type": "exercise", "name": s.exercise}
        offers.append({"label": say("Back to the question"), "event": back})
    if isinstance(question, Predict) and is_open and not moved:
        offers.append(offer(say("Try it"), question.change))
    if isinstance(question, Reach) and event.reveal:
        offers.append(offer(say("Show a solution"), question.solution))

    verdict = None
    if hint is not None:
        verdict = "wrong" if hint else "right"
    limit: float | str | None = None
    if not isinstance(question, Reach) and s.view == asked.view:
        limit = "rest" if exercise.still else exercise.step
    return {
        "name": exercise.name,
        "seed": str(s.seed),  # too long for a number in JavaScript
        "title": say(exercise.title),
        "text": question.text,
        "kind": KINDS[type(question)],
        "options": list(question.options.items()) if isinstance(question, Predict) else [],
        "verdict": verdict,
        "hint": hint or "",
        "working": list(question.working) if is_open else [],
        "offers": offers,
        "limit": limit,
    }


def _hint_on_attempt(question: Question, asked: Any, shown: Shown, event: Event) -> str | None:
    """Give the hint for a wrong attempt, "" for a right one, and None if there is no attempt."""
    s = shown.setup.settings
    answered = event.type == "answer" and not event.reveal
    if not isinstance(question, Reach):
        return hint_for(question, event.text) if answered else None
    if _moved(question, asked, s):
        return _only_these(question, s)
    hint = str(shown.refusal) if shown.refusal else question.miss(s, shown.scene)
    tried = any(getattr(s, name) != getattr(asked, name) for name in question.free)
    return hint if answered or tried or not hint else None


@dataclass(frozen=True)
class Problem:
    """An exercise as one student gets it. For a goal, `answer` is one way to reach it."""

    question: str
    answer: float | str
    options: list[str]  # of a choice
    working: list[str]
    _topic: Topic[Any] = field(repr=False)
    _asked: Any = field(repr=False)
    _language: str = field(repr=False)

    def mark(self, text: object) -> bool:
        """Tell whether a number, the words of an option, or the link to a goal is right."""
        return self.hint(text) == ""

    def hint(self, text: object) -> str:
        """Give what the app says about a wrong answer, or "" for a right one."""
        with speaking(self._language):
            question, _ = posed(self._topic, self._asked.exercise, self._asked.seed)
            if not isinstance(question, Reach):
                return hint_for(question, str(text))
            try:
                return self._hint_for_goal(question, str(text).strip())
            except InputError as error:
                return str(error)

    def _hint_for_goal(self, question: Reach[Any], link: str) -> str:
        if "?" not in link:  # the settings alone
            link = f"{self._topic.name}?{link}"
        topic, pairs = links.split(link)
        if topic is not self._topic:
            return _only_these(question, self._asked)
        asking = {"exercise": self._asked.exercise, "seed": str(self._asked.seed)}
        chosen = {name: text for name, text in pairs if name not in ("step", "exercise")}
        setup = experiment.set_up(topic, topic.given(asking | chosen), NO_FILES)
        if _moved(question, self._asked, setup.settings):
            return _only_these(question, self._asked)
        return question.miss(setup.settings, experiment.run(setup))


def problem_of(link: str) -> Problem:
    """Set the exercise that a link names. As in the app, only its seed changes the question."""
    topic, s, _ = links.parse(link)
    question, asked = posed(topic, topic.exercise(s.exercise).name, s.seed)
    options = []
    answer: float | str
    if isinstance(question, WorkOut):
        answer = question.answer if isinstance(question.answer, int) else float(question.answer)
    elif isinstance(question, Predict):
        answer = question.options[question.answer]
        options = list(question.options.values())
    else:
        answer = "&".join(f"{name}={written(value)}" for name, value in question.solution.items())
    return Problem(question.text, answer, options, list(question.working), topic, asked, language())
