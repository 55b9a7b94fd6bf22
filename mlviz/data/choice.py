"""What the user chooses about a table, and what such a choice is applied to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from mlviz.data.dataset import Task
from mlviz.data.names import ALL
from mlviz.data.outline import Outline
from mlviz.data.reading import UNTOLD, Reading

if TYPE_CHECKING:
    from mlviz.data.table import DataTable  # pandas is slow to import

NO_TARGET = "none"  # as the setting `target`, in a task with no labels: no column holds any


@dataclass(frozen=True)
class Choice:
    """All that turns a file into a Dataset."""

    task: Task
    features: str = ALL
    target: str = ""
    part: str = ""
    reading: Reading = UNTOLD
    validation: TableFile | None = None
    test: TableFile | None = None
    classes: tuple[str, ...] = ()  # those that the user named, which the target must have


class TableFile(Protocol):
    """Anything that a table can be read from."""

    @property
    def name(self) -> str: ...

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        """Read the file as a table."""
        ...

    def outline(self, choice: Choice) -> Outline:
        """Describe the file's columns, as this choice takes them."""
        ...
