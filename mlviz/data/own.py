"""The user's own files. pandas is imported only when one has to be read."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from mlviz.data.choice import Choice
from mlviz.data.dataset import Dataset, Task
from mlviz.data.errors import Misfit, Offers, Question
from mlviz.data.names import quoted
from mlviz.data.notes import Note
from mlviz.data.outline import Outline
from mlviz.data.reading import UNTOLD, Reading
from mlviz.errors import InputError
from mlviz.words import say

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.data.table import DataTable

T = TypeVar("T")
MOST_CACHED = 2  # tables, and choices of columns, for one file: the present and a pinned run


@dataclass(frozen=True, eq=False)
class OwnFile:
    """A file's bytes, a table, or a Dataset whose columns are chosen already. None ever changes."""

    name: str
    content: bytes | pd.DataFrame | Dataset = field(repr=False)
    typed: bool = False  # pasted or edited in the app, and so on no disk
    _tables: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _outlines: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _classes: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _chosen: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def identity(self) -> str:
        """What tells this table from every other, whatever their files are called."""
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).hexdigest()[:16]
        return self.name  # given in Python or held by an export, where no other can take its name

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
        """One of text, workbook, mat, table and dataset."""
        if isinstance(self.content, Dataset):
            return "dataset"
        if not isinstance(self.content, bytes):
            return "table"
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

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        """Read every row and column."""
        from mlviz.data import frames, reader

        content = self.content
        if isinstance(content, Dataset):
            return frames.from_dataset(content)
        return _cached(self._tables, reading, lambda: reader.read(content, self.name, reading))

    def table(self, reading: Reading = UNTOLD) -> pd.DataFrame:
        """Read every row and column, as a DataFrame of the caller's own."""
        return self.read(reading).frame()

    def outline(self, choice: Choice) -> Outline:
        """List what there is to choose from. A file that cannot be read as told has no columns."""
        if isinstance(self.content, Dataset):
            return Outline()
        from mlviz.data import columns, reader

        def make() -> Outline:
            try:
                return columns.outline(self.read(choice.reading), choice)
            except InputError:
                return Outline(sheets=reader.sheets_in(self.content))

        return _cached(self._outlines, replace(choice, validation=None, test=None), make)

    def dataset(self, choice: Choice) -> Dataset:
        """Take the chosen columns as examples, with notes in the user's language."""
        if isinstance(self.content, Dataset):
            if not _suits(self.content, choice.task):
                raise InputError(
                    say("The data in {file} does not suit this view.", file=quoted(self.name))
                )
            return self.content.unlabelled() if choice.task == "unlabelled" else self.content
        from mlviz.data import columns, unlabelled

        choose = unlabelled.choose if choice.task == "unlabelled" else columns.choose
        data, notes = _cached(self._chosen, choice, lambda: choose(self, choice))
        texts = tuple(note.text() for note in notes)
        offered_by = {label: note.text() for note in notes for label, _ in note.offers()}
        offers = _offers(notes, choice.reading)
        return replace(data, notes=texts, offers=offers, offered_by=offered_by)

    def classes(self, choice: Choice) -> tuple[str, ...]:
        """List the classes of the chosen target. They are small, so many are cached."""
        return _cached(self._classes, choice, lambda: self.dataset(choice).classes, most=30)


def _suits(data: Dataset, task: Task) -> bool:
    if task == "unlabelled":
        return True
    if not data.has_labels:
        return False
    return task == "any" or bool(data.classes) == (task != "regression")


def _offers(notes: list[Note], reading: Reading) -> Offers:
    """Gather what reverses each note. An offer to keep something adds to what is kept already."""
    offers = {}
    for note in notes:
        for label, changes in note.offers():
            if "keep" in changes:
                changes = {**changes, "keep": (*reading.keep, changes["keep"])}
            offers[label] = changes
    return tuple(offers.items())


def _cached(
    cache: dict[Hashable, Any], key: Hashable, make: Callable[[], T], most: int = MOST_CACHED
) -> T:
    """Look up or make a value. Unlike lru_cache on a method, this lets a file go with its owner."""
    value: T | None = cache.pop(key, None)
    if value is None:
        value = make()
    cache[key] = value
    for old in list(cache)[:-most]:
        cache.pop(old, None)
    return value


Files = Mapping[str, OwnFile]
"""Files by the names that links give them."""

NO_FILES: Files = MappingProxyType({})
