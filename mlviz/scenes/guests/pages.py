"""`@mlviz.page`: a generator of functions becomes a page."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, get_args

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import InputError
from mlviz.models.guests.loops import Function, Loop
from mlviz.player.scene import Scene
from mlviz.scenes import add_page
from mlviz.scenes.guests.picture import OwnPanels, loop_scene
from mlviz.scenes.guests.topics import GuestSettings, Range, hyperparameter, topic_of
from mlviz.settings.exercises import Exercise
from mlviz.settings.topic import Listing, Preset
from mlviz.words import say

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

        def build(values: dict[str, Any], s: GuestSettings, data: Dataset) -> Scene:
            if "seed" in parameters:
                values["seed"] = s.seed
            loop = Loop(
                shown_title,
                lambda train: rule(train.X.copy(), train.y.copy(), **values),
                labels=tuple(range(len(data.classes))),
                can_repeat=True,
            )
            return loop_scene(loop, data, s.axes, panels)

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
            summary=summary,
            defaults=defaults,
            source=[Listing(rule)],
            examples=presets,
            exercises=exercises,
        )
        add_page(topic)
        return rule

    return register
