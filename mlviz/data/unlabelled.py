"""A table -> a Dataset for a task with no labels, such as clustering.

Every column of numbers is a feature. A column of classes is kept, but only for comparison.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data import columns
from mlviz.data.choice import NO_TARGET, Choice, TableFile
from mlviz.data.dataset import Dataset
from mlviz.data.names import ALL, joined, quoted
from mlviz.data.notes import Note, offer
from mlviz.data.outline import Outline
from mlviz.data.reading import UNTOLD, Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError
from mlviz.words import later, say

ZEROS = "\0"  # the name of a column that no file has


@dataclass(frozen=True)
class _WithZeros:
    """A file with a column of zeros added, which stands in for the target that it lacks."""

    file: TableFile

    @property
    def name(self) -> str:
        return self.file.name

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        table = self.file.read(reading)
        return replace(table, columns={**table.columns, ZEROS: np.zeros(len(table))})

    def outline(self, choice: Choice) -> Outline:
        return columns.outline(self.read(choice.reading), choice)


@dataclass(frozen=True)
class _WithUnlabelledExamples:
    """A file with the training examples that only a task with no labels can use."""

    file: TableFile

    @property
    def name(self) -> str:
        return self.file.name

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        table = self.file.read(reading)
        return table.for_no_labels or table

    def outline(self, choice: Choice) -> Outline:
        return columns.outline(self.read(choice.reading), choice)


def choose(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    """Take the features, and as labels the target if it is named or holds classes."""
    if file.read(choice.reading).for_no_labels:
        file = _WithUnlabelledExamples(file)
        if choice.target == NO_TARGET and choice.features == ALL:  # y is no measurement of X
            choice = replace(
                choice, features=joined(file.outline(replace(choice, target="y")).features)
            )
    if choice.target == NO_TARGET:
        return _without_labels(file, choice)
    if choice.target:
        return _with_labels(file, choice)
    with suppress(InputError):  # the usual target is no column of classes
        return _with_labels(file, choice)
    return _without_labels(file, choice)


def _with_labels(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    data, notes = columns.choose(file, choice)
    if not data.classes:
        return _without_labels(file, choice)
    name = quoted(data.target)
    only_compared = Note(
        lambda: say("The labels in {name} are not learned from, only compared with.", name=name),
        offer(later("Use no labels"), target=NO_TARGET),
    )
    return data, [only_compared, *notes]


def _without_labels(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    choice = replace(
        choice,
        task="regression",
        target=ZEROS,
        validation=choice.validation and _WithZeros(choice.validation),
        test=choice.test and _WithZeros(choice.test),
    )
    if not _WithZeros(file).outline(choice).features:
        raise InputError(say("The table has no column to learn from."))
    data, notes = columns.choose(_WithZeros(file), choice)
    return data.without_labels(), notes
