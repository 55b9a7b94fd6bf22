"""The user's own files, by the names that links give them.

Only the methods of OwnFile import pandas, and not for a file that holds a ready-made Dataset.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from mlviz.data.dataset import Dataset, Task
from mlviz.data.errors import Misfit, Question
from mlviz.data.names import ALL, quoted
from mlviz.data.outline import Outline
from mlviz.data.reading import UNTOLD, Reading
from mlviz.errors import InputError
from mlviz.words import say

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.data.table import Table

T = TypeVar("T")
MOST_CACHED = 2  # tables, and choices of columns, for one file: the present and a pinned run


@dataclass(frozen=True)
class Choice:
    """All that turns a file into a Dataset."""

    task: Task
    features: str = ALL
    target: str = ""
    part: str = ""
    reading: Reading = UNTOLD
    validation: OwnFile | None = None
    test: OwnFile | None = None


@dataclass(frozen=True, eq=False)
class OwnFile:
    """A file's bytes, a table, or a Dataset whose columns are chosen already. None ever changes."""

    name: str
    content: bytes | pd.DataFrame | Dataset = field(repr=False)
    typed: bool = False  # pasted or edited in the app, and so on no disk
    _tables: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _outlines: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _chosen: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @property
    def size(self) -> int:
        """The bytes of its content. What is read from them is cached besides."""
        if isinstance(self.content, bytes):
            return len(self.content)
        if isinstance(self.content, Dataset):
            return self.content.X.nbytes + self.content.y.nbytes
        return int(self.content.memory_usage(deep=True).sum())

    @property
    def kind(self) -> str:
        """text, workbook, mat, table or dataset."""
        if not isinstance(self.content, bytes):
            return "dataset" if isinstance(self.content, Dataset) else "table"
        from mlviz.data.reader import kind_of

        return kind_of(self.content)

    def check(self) -> None:
        """Refuse a file that nothing told to the reader could make usable."""
        from mlviz.data import reader

        try:
            with suppress(Question):
                self.read()
        except Misfit:
            if not reader.could_read(self.content):
                raise

    def read(self, reading: Reading = UNTOLD) -> Table:
        from mlviz.data import frames, reader

        content = self.content
        if isinstance(content, Dataset):
            return frames.from_dataset(content)
        return _cached(self._tables, reading, lambda: reader.read(content, self.name, reading))

    def table(self, reading: Reading = UNTOLD) -> pd.DataFrame:
        return self.read(reading).frame()

    def outline(self, choice: Choice) -> Outline:
        """Never fails: a file that cannot be read as told has no columns."""
        if isinstance(self.content, Dataset):
            return Outline()
        from mlviz.data import columns, reader

        def make() -> Outline:
            try:
                return columns.outline(self.read(choice.reading), choice)
            except InputError:
                return Outline(sheets=reader.sheets_in(self.content))

        return _cached(self._outlines, (choice.reading, choice.target, choice.part), make)

    def dataset(self, choice: Choice) -> Dataset:
        if isinstance(self.content, Dataset):
            if choice.task != "any" and bool(self.content.classes) == (choice.task == "regression"):
                raise InputError(
                    say("The data in {file} does not suit this view.", file=quoted(self.name))
                )
            return self.content
        from mlviz.data import columns

        data, notes = _cached(self._chosen, choice, lambda: columns.choose(self, choice))
        kept = choice.reading.keep
        offers = {
            label: {**changes, "keep": (*kept, changes["keep"])} if "keep" in changes else changes
            for note in notes
            for label, changes in note.offers()
        }
        said = tuple(note.text() for note in notes)
        return replace(data, notes=said, offers=tuple(offers.items()))


def _cached(cache: dict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    """Unlike lru_cache on a method, this lets a file go as soon as its owner does."""
    value: T | None = cache.pop(key, None)
    cache[key] = value = make() if value is None else value
    for old in list(cache)[:-MOST_CACHED]:
        cache.pop(old, None)
    return value


Files = Mapping[str, OwnFile]
NO_FILES: Files = MappingProxyType({})
