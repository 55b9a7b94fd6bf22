"""What marking one piece of work gives, and the ways in which the work may be read."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from mlviz.homework.assignment import Assignment
from mlviz.learn.run import Array


@dataclass(frozen=True)
class Reading:
    """The assignment, with `changes` to settings that the link does not give."""

    assignment: Assignment
    changes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Paths:
    """Their θ and the right θ at the same steps, in trained units."""

    steps: Array
    theirs: Array | None  # None if they gave no gradient and no history
    right: Array
    wrong: int | None = None  # the first wrong row
    own_units: bool = False  # theirs were given in the data's own units


@dataclass(frozen=True)
class Marking:
    part: str  # "cost", "gradient" or "history"
    reading: Reading
    slips: tuple[str, ...] = ()  # their names; none if the work is right
    _: KW_ONLY
    evidence: str = ""  # where it goes wrong
    notes: tuple[str, ...] = ()  # what was assumed
    doubt: str = ""  # the slip that it would be, if the page's own α was meant
    instead: Mapping[str, Any] = field(default_factory=dict)  # settings that would make it right
    paths: Paths | None = None
