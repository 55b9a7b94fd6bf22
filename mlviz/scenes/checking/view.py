"""The tab "Check my steps". It reads numbers only, and never runs a visitor's code.

The marking is imported only when the tab is opened, so that no page's first picture waits for it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mlviz.data.dataset import Dataset, Task
from mlviz.errors import InputError, SettingError
from mlviz.homework.assignment import Assignment
from mlviz.homework.brief import Brief, Homework
from mlviz.player.scene import Scene
from mlviz.settings.common import OWN_FILE
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.topic import Listing, View

NAME = "homework"

S = TypeVar("S", bound=HomeworkSettings)


@dataclass(frozen=True)
class Checker:
    """Builds the tab. Every setting has a control there, so every setting is stated."""

    homework: Homework

    def __call__(self, s: HomeworkSettings, data: Dataset) -> Scene:
        from mlviz.homework import descent
        from mlviz.homework.example import marked_example
        from mlviz.homework.handed_in import parse
        from mlviz.homework.verdicts import judge_history
        from mlviz.scenes.checking.picture import picture

        brief = Brief(self.homework, s, data, stated=s.controls().keys())
        assignment = brief.assignment()  # any refusal here is not the history's
        if not s.history.strip():
            if s.dataset == OWN_FILE:
                assignment = descent.without_overshoot(assignment)
            return picture([marked_example(assignment)], data, is_example=True)
        try:
            return picture([judge_history(parse(s.history), brief)], data)
        except SettingError:
            raise
        except InputError as error:
            raise SettingError("history", str(error)) from None


def homework_view(
    assign: Callable[[S, Dataset], Assignment],
    task: Task | Callable[[S], Task | None] | None,
    controls: Sequence[str],
    more: Sequence[str],
    defaults: str = "",
    alternatives: Mapping[str, Sequence[Any]] | None = None,
    sizes: Mapping[str, Sequence[Any]] | None = None,
    rate: str = "alpha",
    start: str = "start",
) -> dict[str, View[S]]:
    """Declare a page's homework, and return its tab by name. `Homework` explains the arguments."""
    homework = Homework(
        assign, alternatives=alternatives or {}, sizes=sizes or {}, rate=rate, start=start
    )
    view = View[S](
        "Check my steps",
        Checker(homework),
        "Paste the θ or the J of each step of your own code. It is drawn over the right path.",
        task=task,
        controls=("history", *controls),
        more=(*more, "notation", "theta_order"),
        defaults=defaults,
        source=lambda s: _source(rate),
        advanced=True,
    )
    return {NAME: view}


def _source(rate: str) -> list[Listing]:
    from mlviz.homework import agreement, descent, updates

    if rate == "alpha":
        return [Listing(descent.descend), Listing(agreement.first_wrong_row)]
    return [Listing(updates.mark_updates)]
