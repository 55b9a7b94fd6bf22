"""What a page declares about its homework, and what has been stated of it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment
from mlviz.homework.marking import Changes


@dataclass(frozen=True)
class Homework:
    """A page's homework. Every name in it is that of one of the page's settings."""

    assign: Callable[[Any, Dataset], Assignment]  # from the page's settings and data
    _: KW_ONLY
    # The values that a student is asked about, if the link leaves the setting out:
    alternatives: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    sizes: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # each gives a longer θ
    rate: str = "alpha"
    start: str = "start"


@dataclass(frozen=True)
class Brief:
    """A homework with its settings and data. A setting that is not `stated` is only a default."""

    homework: Homework
    settings: Any
    data: Dataset
    stated: Collection[str]

    def value(self, name: str) -> Any:
        """Return a setting's value, or None if the page has no such setting."""
        return getattr(self.settings, name, None)

    def is_open(self, name: str) -> bool:
        """Return whether nothing has been said about a setting."""
        if self.value(name) is None:
            return False
        if name in ("theta_order", self.homework.rate) and not self.value(name):
            return True  # an empty order and an automatic rate say nothing of the student's
        return name not in self.stated

    def are_open(self, changes: Changes) -> bool:
        """Return whether nothing has been said about any of the settings in `changes`."""
        return all(self.is_open(name) for name in changes)

    def changed(self, changes: Changes) -> "Brief":
        """Return it with other values of some settings."""
        data = self.data
        if changes.get("holdout") == 0 and not data.parts_given:
            data = replace(data, held=data.held & False)
        return replace(self, settings=self.settings.model_copy(update=changes), data=data)

    def assignment(self) -> Assignment:
        """Make the assignment that the settings describe."""
        assignment = self.homework.assign(self.settings, self.data)
        if assignment.is_network and self.value(self.homework.start) == ():  # the seed picks it
            assignment = replace(assignment, any_start=True)
        return replace(assignment, notation=self.settings.notation)
