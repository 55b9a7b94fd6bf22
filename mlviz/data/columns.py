"""A table and a choice of columns -> a Dataset."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data import features, parts, targets
from mlviz.data.choice import Choice, TableFile
from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.data.limits import LARGEST, SMALLEST
from mlviz.data.names import listed, number_label, quoted, some
from mlviz.data.notes import Note, offer
from mlviz.data.outline import Outline
from mlviz.data.reading import NO_PART
from mlviz.data.spellings import labels_in
from mlviz.data.table import Column, DataTable
from mlviz.errors import InputError, SettingError
from mlviz.learn.validation import TEST, TRAIN, VALIDATION
from mlviz.words import later, say, sentences

Mask = NDArray[np.bool_]


def outline(table: DataTable, choice: Choice) -> Outline:
    """Settle the target and the column of parts, and list what else there is to choose from."""
    part = parts.column_of(table, choice)
    could_name_parts = parts.could_name(table)
    others = [name for name in table.columns if name != part]
    candidates = [
        name
        for name in others
        if name not in could_name_parts and pd.notna(table.columns[name]).any()
    ]
    target = choice.target or _default_target(table, candidates, choice)
    usable = [name for name in others if not features.why_unusable(table.columns[name])]
    return Outline(
        columns=tuple(table.columns),
        features=tuple(name for name in usable if name != target),
        parts=tuple(could_name_parts),
        target=target,
        other_targets=targets.likely(table, candidates, target, choice.task),
        part=part,
        found=table.found,
        sheets=table.sheets,
    )


def _default_target(table: DataTable, candidates: list[str], choice: Choice) -> str:
    """Choose among the candidates. Of those chosen as features, only the last column counts."""
    if not candidates:
        return list(table.columns)[-1]
    chosen_features = listed(choice.features, list(table.columns)) or ()
    free = [name for name in candidates[:-1] if name not in chosen_features]
    return targets.default(table, [*free, candidates[-1]], choice.task, choice.classes)


def choose(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    """Make a Dataset of the rows that have a value in every chosen column, with notes on how."""
    table = file.read(choice.reading)
    known = file.outline(choice)
    target = known.target
    _check_exists(table, target, "target")
    if known.part:
        _check_exists(table, known.part, "part")
    if known.part == target:
        raise SettingError("part", say("part: {name} is the target.", name=quoted(target)))
    feature_names, on_left_out = _feature_names(table, choice.features, known)
    chosen = [*feature_names, target]

    own_parts = parts.named_in(table, known.part)
    columns, part, rows, on_other_files = parts.joined(table, own_parts, choice, chosen)
    on_filled: list[Note] = []
    if choice.task == "unlabelled":
        labels, on_filled = _with_usual_label(target, columns[target], part == TRAIN)
        columns = {**columns, target: labels}
    usable, on_dropped = _usable_rows([columns[name] for name in chosen], part != parts.UNNAMED)
    if not usable.all():
        columns = {name: columns[name][usable] for name in chosen}
        part = part[usable]
        rows = rows[usable]
    train = part == TRAIN
    if not train.any():
        raise InputError(
            say("No row has a usable value in every chosen column. Choose other columns.")
        )

    merge = "spellings" not in choice.reading.keep
    encoded = features.encode({name: columns[name] for name in feature_names}, train, merge)
    try:
        y, classes, on_labels = _labels(target, columns[target], choice, train)
    except InputError as error:
        raise InputError(sentences(str(error), known.hint_at_targets())) from None
    X = np.stack(list(encoded.features.values()), axis=1)
    whole = Dataset.of(X, y, list(encoded.features), target, classes)
    data = _in_parts(replace(whole, rows=rows, words=encoded.words), part)
    _check_not_tiny(data)

    on_reading = [
        note
        for note in (*table.notes, *on_other_files)
        if not note.routine and note.column in ("", *chosen)
    ]
    on_parts = [*_on_parts(part, known.part), *on_filled]
    return data, [*on_parts, *on_reading, *on_dropped, *encoded.notes, *on_labels, *on_left_out]


def _check_exists(table: DataTable, name: str, setting: str) -> None:
    """Refuse a setting that names no column, and suggest the nearest name."""
    if name in table.columns:
        return
    names = list(table.columns)
    if near := get_close_matches(name, names, 1):
        hint = say("Did you mean {name}?", name=quoted(near[0]))
    else:
        hint = say("The columns are {names}.", names=some(names))
    cause = say("{setting}: there is no column {name}.", setting=setting, name=quoted(name))
    raise SettingError(setting, sentences(cause, hint))


def _feature_names(table: DataTable, setting: str, known: Outline) -> tuple[list[str], list[Note]]:
    """Give the columns to learn from, and notes on those left out."""
    asked = listed(setting, known.columns)
    if asked is None:
        asked = tuple(name for name in known.columns if name not in (known.target, known.part))
        left_out = features.left_out_of_all(table, asked)
    else:
        _check_features(table, asked, known)
        reasons = {name: features.why_unusable(table.columns[name]) for name in asked}
        left_out = {name: reason for name, reason in reasons.items() if reason}
    names = [name for name in asked if name not in left_out]
    on_reading = [note for note in table.notes if note.column in left_out and not note.routine]
    notes = [*features.notes_on_left_out(left_out, names), *on_reading[:2]]
    if not names:
        cause = say(
            "There is no column to learn from, besides the target {name}.",
            name=quoted(known.target),
        )
        reasons_said = [note.text() for note in notes]
        raise InputError(sentences(cause, *reasons_said, known.hint_at_targets()))
    return names, notes


def _check_features(table: DataTable, names: tuple[str, ...], known: Outline) -> None:
    if not names:
        raise SettingError("features", say("features: choose at least one column."))
    for name in names:
        _check_exists(table, name, "features")
        if name in (known.target, known.part):
            raise SettingError(
                "features",
                say(
                    "features: {name} is the target or names the parts, so it cannot be a feature.",
                    name=quoted(name),
                ),
            )


def _with_usual_label(name: str, labels: Column, train: Mask) -> tuple[Column, list[Note]]:
    """If only the other parts have labels, give the training set their most common one."""
    known = pd.Series(labels).dropna()
    if known.empty or pd.notna(labels[train]).any():
        return labels, []
    filled = labels.copy()
    filled[train] = known.mode()[0]
    note = Note(
        lambda: say(
            "The training set has no labels, so it is drawn with the most common one in {name}.",
            name=quoted(name),
        )
    )
    return filled, [note]


def _usable_rows(columns: list[Column], has_part: Mask) -> tuple[Mask, list[Note]]:
    """Find the rows with no gap and no absurdly large value, and say how many are dropped."""
    m = len(has_part)
    gaps = ~has_part
    too_large = np.zeros(m, dtype=bool)
    for column in columns:
        gaps |= np.asarray(pd.isna(column))
        if isinstance(column, np.ndarray):
            too_large |= np.abs(column) > LARGEST

    def note(cause: str, n: int) -> Note:
        return Note(lambda: say(cause, n=n, m=m))

    causes = {
        later("{n:,} of {m:,} rows dropped for gaps in the chosen columns."): gaps,
        later("{n:,} of {m:,} rows dropped for values beyond ±1e+50."): too_large & ~gaps,
    }
    notes = [note(cause, int(rows.sum())) for cause, rows in causes.items() if rows.any()]
    return ~(gaps | too_large), notes


def _labels(
    name: str, column: Column, choice: Choice, train: Mask
) -> tuple[NDArray[Any], list[str], list[Note]]:
    """Give y, the classes and notes. Classes are in order: numbers by size, text by alphabet."""
    if choice.task == "regression":
        numbers = targets.numbers_in(column)
        if numbers is None:
            raise InputError(
                say(
                    "The target {name} holds text, and this view predicts a number. "
                    "Choose another target.",
                    name=quoted(name),
                )
            )
        return numbers, [], []
    notes: list[Note] = []
    if isinstance(column, np.ndarray):
        values, y = np.unique(column, return_inverse=True)
        if choice.task in ("any", "unlabelled") and not _are_class_labels(values, len(column)):
            return column, [], []
        classes = [number_label(value) for value in values]
        has_fractions = bool((values % 1).any())
    else:
        merge = "spellings" not in choice.reading.keep
        y, classes, notes = labels_in(name, column, merge, train)
        has_fractions = False
    if targets.is_quantity(len(classes), len(column), has_fractions):
        raise InputError(
            say(
                "The target {name} has {count:,} different values, so it does not look like "
                "classes. Choose another target, or a page that predicts a number.",
                name=quoted(name),
                count=len(classes),
            )
        )
    unseen = np.setdiff1d(y, y[train])
    if len(unseen) and choice.task != "unlabelled":
        raise InputError(
            say(
                "In {name}, the validation or test set has classes that no training example has: "
                "{classes}.",
                name=quoted(name),
                classes=some([classes[k] for k in unseen]),
            )
        )
    return y, classes, notes


def _are_class_labels(values: NDArray[np.float64], examples: int) -> bool:
    """Say whether a target's sorted values name classes, on a page that could also regress.

    Any two values do. So do a few whole numbers that repeat, or up to 26 that count from 0 or 1.
    """
    if len(values) == 2:
        return True
    if (values % 1).any() or len(values) > min(MOST_CLASSES, examples / 2):
        return False
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return len(values) <= targets.FEW_VALUES or bool(counts_up)


def _in_parts(whole: Dataset, part: parts.Parts) -> Dataset:
    """Mark the validation rows as held out, and set the test rows apart."""
    whole = replace(whole, held=part == VALIDATION)
    data = replace(whole, parts_given=bool(whole.held.any()))
    is_test = part == TEST
    if not is_test.any():
        return data
    data = data.take(~is_test)
    extent = Dataset.of(data.X, data.y).extent  # not even the window depends on the test rows
    return replace(data, extent=extent, test=whole.take(is_test))


def _check_not_tiny(data: Dataset) -> None:
    """Refuse a column so near to zero throughout that its squares would vanish."""
    sizes = np.abs(data.extent).max(axis=1)
    for name, size in zip([*data.features, data.target], sizes, strict=True):
        if 0 < size < SMALLEST:
            raise InputError(
                say(
                    "Every value of {name} is below {least:g}. Rescale it.",
                    name=quoted(name),
                    least=SMALLEST,
                )
            )


def _on_parts(part: parts.Parts, column: str) -> list[Note]:
    train, validation, test = np.bincount(part, minlength=3).tolist()
    if validation and test:
        sentence = later(
            "Your examples: {train:,} training, {validation:,} validation, {test:,} test."
        )
    elif validation:
        sentence = later("Your examples: {train:,} training, {validation:,} validation.")
    elif test:
        sentence = later("Your examples: {train:,} training, {test:,} test.")
    else:
        return []
    note = Note(lambda: say(sentence, train=train, validation=validation, test=test))
    if column:
        note = replace(note, offers=offer(later("Pool the parts"), part=NO_PART))
    return [note]
