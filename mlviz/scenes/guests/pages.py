"""`@mlviz.page`: a generator of functions becomes a page."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import InputError
from mlviz.models.guests.loops import Function, Loop
from mlviz.player.scene import Scene
from mlviz.scenes import OwnPage, add_page
from mlviz.scenes.guests.picture import OwnPanels, loop_scene
from mlviz.scenes.guests.topics import GuestSettings, Range, hyperparameter, topic_of
from mlviz.settings.exercises import Exercise
from mlviz.settings.topic import Listing, Preset
from mlviz.words import LANGUAGES, say

Rule = TypeVar("Rule", bound=Callable[..., Iterable[Function]])
TASKS = [task for task in get_args(Task) if task != "unlabelled"]


def page(
    task: Task = "binary",
    *,
    title: str = "",
    defaults: str = "",
    examples: Mapping[str, str] | None = None,
    exercises: Sequence[Exercise[Any]] = (),
    panels: OwnPanels | None = None,
    **controls: Range,
) -> Callable[[Rule], Rule]:
    """Make a page of a generator `my_rule(X, y, ...)` that yields a function after each step.

    The page is called `my-rule`. Each function takes examples, and returns predictions or, for two
    classes, scores that are class 1 from 0 up. For classes, y holds 0, 1, …

    Each further keyword names a parameter of the generator, and gives its control: (low, high), a
    range or a list. A parameter called `seed` gets the page's seed. `defaults` is a query, such as
    "dataset=moons", `examples` maps names to queries, and `panels(frames)` draws your own picture.
    """
    if task not in TASKS:
        raise InputError(say("task must be one of {names}.", names=", ".join(TASKS)))

    def register(rule: Rule) -> Rule:
        parameters = inspect.signature(rule).parameters
        for name in controls:
            if name not in parameters:
                message = say("{rule} has no parameter “{name}”.", rule=rule.__name__, name=name)
                raise InputError(message)
        name = rule.__name__.replace("_", "-").lower()
        shown_title = title or name.replace("-", " ").capitalize()
        summary = (inspect.getdoc(rule) or "").partition("\n\n")[0].replace("\n", " ")

        def loop_of(values: dict[str, Any], s: GuestSettings, data: Dataset) -> Loop:
            if "seed" in parameters:
                values["seed"] = s.seed
            return Loop(
                shown_title,
                lambda train: rule(train.X.copy(), train.y.copy(), **values),
                labels=tuple(range(len(data.classes))),
                can_repeat=True,
            )

        def build(values: dict[str, Any], s: GuestSettings, data: Dataset) -> Scene:
            return loop_scene(loop_of(values, s, data), data, s.axes, panels)

        declared = {
            key: hyperparameter(key, takes, parameters[key].default)
            for key, takes in controls.items()
        }
        presets = [
            Preset(label, query, summary or shown_title)
            for label, query in (examples or {}).items()
        ]
        topic = topic_of(
            name,
            shown_title,
            task,
            declared,
            build,
            model=loop_of,
            summary=summary,
            defaults=defaults,
            source=[Listing(rule)] if _has_source(rule) else [],
            examples=presets,
            exercises=exercises,
        )
        file = _file_of(rule)
        add_page(OwnPage(topic, file, _explanations_beside(file, name) if file else {}))
        return rule

    return register


def _has_source(rule: Callable[..., Any]) -> bool:
    try:
        return bool(inspect.getsource(rule))
    except OSError:  # it was typed at Python's prompt
        return False


def _file_of(rule: Callable[..., Any]) -> Path | None:
    """Return the module that defines the rule. A notebook or a running script is not one."""
    file = Path(inspect.getfile(inspect.unwrap(rule)))
    if rule.__module__ == "__main__" or not file.is_file():
        return None
    return file.parent.resolve() / file.name


def _explanations_beside(file: Path, page: str) -> dict[str, Path]:
    """Find my-rule.md or my_rule.md, and translations such as my-rule.zh.md."""
    endings = {"": ".md"} | {language: f".{language}.md" for language in LANGUAGES}
    found = {}
    for stem in (page.replace("-", "_"), page):
        for language, ending in endings.items():
            if file.with_name(stem + ending).is_file():
                found[language] = file.with_name(stem + ending)
    return found
