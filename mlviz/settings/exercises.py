"""Declaring an exercise. `mlviz.live.exercises` sets and marks them for every page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Changes, Scene
from mlviz.settings.common import PageSettings

S = TypeVar("S", bound=PageSettings)


@dataclass(frozen=True)
class WorkOut:
    """Work out a number.

    An answer must be right to `digits` significant digits, and exactly if `answer` is an int.
    """

    text: str
    answer: float
    slips: Sequence[tuple[float, str]]  # what a known mistake gives, and the hint for it
    hint: str  # for any other wrong answer
    working: Sequence[str]
    _: KW_ONLY
    digits: int = 3


@dataclass(frozen=True)
class Predict:
    """Say what a change will do. The answer is found by running the change, never declared."""

    text: str
    options: Mapping[str, str]  # key -> words
    answer: str
    hints: Mapping[str, str]  # for each wrong key; one for the right key is never shown
    working: Sequence[str]
    change: Changes  # offered in one click once it is answered


@dataclass(frozen=True)
class Reach(Generic[S]):
    """Reach a goal by changing only the settings in `free`."""

    text: str
    free: Sequence[str]
    miss: Callable[[S, Scene], str]  # "" once the goal is reached, or else a hint that fits the run
    working: Sequence[str]
    solution: Changes  # one way to reach it


@dataclass(frozen=True)
class Exercise(Generic[S]):
    """A link sets it with `exercise=NAME&seed=N`. Its numbers come from that seed.

    `draw` picks settings at random, on top of `query`. The picture is made with them and `pose`
    reads them from the settings, so that the picture shows the question's own numbers.

    Until a number or a choice is solved, the timeline goes no further than `step`. If the exercise
    is `still`, the timeline and the controls do not move at all.
    """

    name: str
    title: str
    query: str  # the settings that are the same for every seed
    pose: Callable[[S, Dataset, Scene], WorkOut | Predict | Reach[S]]
    step: float | None = None
    _: KW_ONLY
    draw: Callable[[np.random.Generator], Changes] | None = None
    still: bool = False
