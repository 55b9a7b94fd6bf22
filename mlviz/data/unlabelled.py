"""A table -> a Dataset for a task with no labels, such as clustering.

Every column of numbers is a feature. A column of classes is kept, but only for comparison.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data import columns, frames, parts, targets
from mlviz.data.choice import NO_TARGET, Choice, TableFile
from mlviz.data.dataset import Dataset
from mlviz.data.names import ALL, folded, joined, quoted, unique
from mlviz.data.notes import Note, offer
from mlviz.data.outline import Outline
from mlviz.data.reading import UNTOLD, Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError
from mlviz.words import later, say

ZEROS = "\0"  # the name of a column that no file has


@dataclass(frozen=True)
class WithTarget:
    """A file with a column added, which stands in for the target that it lacks."""

    file: TableFile
    target: str = ZEROS
    value: float = 0.0  # of every cell
    is_text: bool = False

    @property
    def name(self) -> str:
        return self.file.name

    def read(self, reading: Reading = UNTOLD) -> DataTable:
        table = self.file.read(reading)
        cells = np.full(len(table), self.value)
        column = frames.as_text(cells) if self.is_text else cells
        return replace(table, columns={**table.columns, self.target: column})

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


def with_column_for_labels(file: TableFile, choice: Choice) -> WithTarget | None:
    """Give the file an empty column for any labels that only its validation file has."""
    if choice.task != "unlabelled" or choice.validation is None:
        return None
    table = file.read(choice.reading)
    validation = parts.read_like(table, choice.validation, choice.reading)
    source = _labels_only_in(validation, table, choice.target)
    if not source:
        return None
    target = source if validation.named else unique([*table.columns, "label"])[-1]
    if choice.target not in ("", NO_TARGET, target):
        return None
    is_text = not isinstance(validation.columns[source], np.ndarray)
    return WithTarget(file, target, np.nan, is_text)


def _labels_only_in(validation: DataTable, table: DataTable, chosen: str) -> str:
    """Find a column of classes that the training table lacks: by name, or else by place."""
    if table.target or validation.sparse:
        return ""
    names = list(validation.columns)
    if table.named and validation.named:
        own = set(map(folded, table.columns))
        extra = [name for name in names if folded(name) not in own]
        if chosen:
            return chosen if chosen in extra else ""
        named_as_labels = targets.named_like_targets(list(table.columns))
        if targets.likely(table, named_as_labels, "", "classes"):
            return ""
    else:
        extra = names[-1:] if len(names) == len(table.columns) + 1 else []
    return next(iter(targets.likely(validation, extra, "", "classes")), "")


def choose(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    """Take the features, and as labels the target if it is named or holds classes."""
    if file.read(choice.reading).for_no_labels:
        file = _WithUnlabelledExamples(file)
        if choice.target == NO_TARGET and choice.features == ALL:  # y is no measurement of X
            choice = replace(
                choice, features=joined(file.outline(replace(choice, target="y")).features)
            )
    elif widened := with_column_for_labels(file, choice):
        if choice.target != NO_TARGET:
            return _with_labels(widened, replace(choice, target=widened.target))
        file = widened  # the empty column is no feature, and lets the files be matched by place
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
        validation=choice.validation and WithTarget(choice.validation),
        test=choice.test and WithTarget(choice.test),
    )
    if not WithTarget(file).outline(choice).features:
        raise InputError(say("The table has no column to learn from."))
    data, notes = columns.choose(WithTarget(file), choice)
    return data.without_labels(), notes
