"""The outcome of marking one piece of work: its verdict, and what is said and drawn about it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from mlviz.homework.assignment import Assignment
from mlviz.learn.run import Array

Changes = Mapping[str, Any]  # new values of settings, by name
Part = Literal["cost", "gradient", "history"]
Verdict = Literal["right", "wrong", "unclear"]

UNKNOWN = ("unknown",)  # the slips of wrong work that no known slip explains


@dataclass(frozen=True)
class Question:
    """The one thing that must be known before a verdict can be given."""

    text: str
    argument: str  # the setting, or the argument of `mlviz.check`, that answers it
    answers: Mapping[str, Changes] = field(default_factory=dict)  # by the label of a button


@dataclass(frozen=True)
class Paths:
    """The student's θ and the right θ at the same steps, in the units that are trained in."""

    steps: Array
    right: Array
    theirs: Array | None = None
    _: KW_ONLY
    first_wrong: int | None = None  # a row of these arrays
    own_units: bool = False  # the student gave θ in the data's own units
    their_costs: Array | None = None  # the student gave J, and not θ


@dataclass(frozen=True)
class Marking:
    """`slips` and `paths` hold for the settings as they are, even while a question is open."""

    part: Part
    assignment: Assignment
    slips: tuple[str, ...] = ()
    _: KW_ONLY
    question: Question | None = None
    evidence: str = ""  # what is known of where it goes wrong
    notes: tuple[str, ...] = ()  # how the work was read
    fits_with: Changes = field(default_factory=dict)  # other settings, which give these numbers
    too_coarse: bool = False  # the numbers tell so little that nearly anything would fit
    paths: Paths | None = None

    @property
    def verdict(self) -> Verdict:
        """One word for the marking: right, wrong or unclear."""
        if self.question:
            return "unclear"
        if self.slips:
            return "wrong"
        return "right"
