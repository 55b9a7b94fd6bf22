"""A table and a choice of columns -> a Dataset."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data import frames, parts
from mlviz.data.choice import Choice, TableFile
from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.data.examples import TRUTH
from mlviz.data.indexes import is_index
from mlviz.data.limits import LARGEST, SMALLEST, check_shape
from mlviz.data.names import indicator, joined, listed, number_label, quoted, some
from mlviz.data.notes import Note, offer
from mlviz.data.outline import Outline
from mlviz.data.reading import NO_PART
from mlviz.data.spellings import labels_in
from mlviz.data.table import Column, Floats, Table
from mlviz.errors import InputError, SettingError
from mlviz.learn.validation import TEST, TRAIN, VALIDATION
from mlviz.words import later, say, sentences

MOST_LABELS = 100
FEW_VALUES = 6  # so few different values may be classes, whatever they are
Mask = NDArray[np.bool_]

# Why a column is left out.
WORDS = later("Not used, as they hold words: {names}.")
VARIED = later("Not used, as they hold too many different words: {names}.")
ALIKE = later("Not used, as they hold one word throughout: {names}.")
GAPS = later("Not used, as they are mostly gaps: {names}.")
INDEX = later("Not used, as they only number the rows: {names}.")


def numbers_in(column: Column) -> Floats | None:
    """A column's numbers, with true as 1 and false as 0. None if it holds other text."""
    if isinstance(column, np.ndarray):
        return column
    if str(next(iter(column.dropna().iloc[:1]), "")).lower() not in TRUTH:
        return None
    values = column.str.lower().map(TRUTH)
    return np.asarray(values, dtype=float) if values.count() == column.count() else None


def outline(table: Table, choice: Choice) -> Outline:
    part, naming = parts.column_of(table, choice), parts.could_name(table)
    others = [name for name in table.columns if name != part]
    filled = (
        name for name in others[::-1] if name not in naming and pd.notna(table.columns[name]).any()
    )
    target = choice.target or next(filled, [*table.columns][-1])
    features = [name for name in others if name != target and not _unfit(table.columns[name])]
    return Outline(
        tuple(table.columns),
        tuple(features),
        tuple(naming),
        target,
        part,
        table.found,
        table.sheets,
    )


def choose(file: TableFile, choice: Choice) -> tuple[Dataset, list[Note]]:
    """The rows that have a value in every chosen column. Each keeps its place as its name."""
    table = file.read(choice.reading)
    known = file.outline(choice)
    target = _known(table, known.target, "target")
    if known.part and _known(table, known.part, "part") == target:
        raise SettingError("part", say("part: {name} is the target.", name=quoted(target)))
    names, left_out = _features(table, choice.features, known)
    chosen = [*names, target]
    columns, part, rows, read = parts.joined(
        table, parts.named_in(table, known.part), choice, chosen
    )
    usable, notes = _usable([columns[name] for name in chosen], part != parts.UNNAMED)
    if not usable.all():
        columns = {name: columns[name][usable] for name in chosen}
        part, rows = part[usable], rows[usable]
    if not (part == TRAIN).any():
        raise InputError(
            say("No row has a usable value in every chosen column. Choose other columns.")
        )
    merge = "spellings" not in choice.reading.keep
    inputs, words = _inputs({name: columns[name] for name in names}, part == TRAIN, merge, notes)
    y, classes = _target(target, columns[target], choice, part == TRAIN, notes)
    X = np.stack(list(inputs.values()), axis=1)
    data = _in_parts(Dataset.of(X, y, list(inputs), target, classes), part, rows, words)
    for name, size in zip([*inputs, target], np.abs(data.extent).max(axis=1), strict=True):
        if 0 < size < SMALLEST:
            raise InputError(
                say(
                    "Every value of {name} is below {least:g}. Rescale it.",
                    name=quoted(name),
                    least=SMALLEST,
                )
            )
    assumed = [n for n in (*table.notes, *read) if not n.routine and n.column in ("", *chosen)]
    return data, [*_on_parts(part, known.part), *assumed, *notes, *left_out]


def _known(table: Table, name: str, setting: str) -> str:
    if name in table.columns:
        return name
    names = list(table.columns)
    if near := get_close_matches(name, names, 1):
        hint = say("Did you mean {name}?", name=quoted(near[0]))
    else:
        hint = say("The columns are {names}.", names=some(names))
    cause = say("{setting}: there is no column {name}.", setting=setting, name=quoted(name))
    raise SettingError(setting, sentences(cause, hint))


def _unfit(column: Column) -> str:
    """Why nothing can be learned from a column, if that is so."""
    if isinstance(column, np.ndarray) or numbers_in(column) is not None:
        return ""
    distinct = column.nunique()
    if distinct > MOST_LABELS or distinct > max(0.8 * column.count(), 2):
        return VARIED
    return ALIKE if distinct < 2 else ""


def _features(table: Table, setting: str, known: Outline) -> tuple[list[str], list[Note]]:
    """The columns to learn from, and notes on those left out."""
    asked = listed(setting, known.columns)
    if asked is None:
        asked = tuple(name for name in known.columns if name not in (known.target, known.part))
        left = _not_in_all(table, asked)
    else:
        for name in asked:
            if _known(table, name, "features") in (known.target, known.part):
                raise SettingError(
                    "features",
                    say(
                        "features: {name} is the target or names the parts, "
                        "so it cannot be a feature.",
                        name=quoted(name),
                    ),
                )
        if not asked:
            raise SettingError("features", say("features: choose at least one column."))
        left = {name: why for name in asked if (why := _unfit(table.columns[name]))}
    names = [name for name in asked if name not in left]
    notes = [
        _left_out(why, [name for name in left if left[name] == why], names)
        for why in dict.fromkeys(left.values())
    ]
    notes += [note for note in table.notes if note.column in left and not note.routine][:2]
    if not names:
        cause = say(
            "There is no column to learn from, besides the target {name}.",
            name=quoted(known.target),
        )
        raise InputError(sentences(cause, *(note.text() for note in notes)))
    return names, notes


def _not_in_all(table: Table, names: tuple[str, ...]) -> dict[str, str]:
    """`features=all` takes the measurements; failing those, the words, or an index."""
    left, first = {}, next(iter(table.columns))
    for name in names:
        column = table.columns[name]
        if 2 * pd.isna(column).sum() > len(column):
            left[name] = GAPS
        elif (values := numbers_in(column)) is None:
            left[name] = _unfit(column) or WORDS
        elif is_index(name, values, name == first):
            left[name] = INDEX
    for last_resort in (WORDS, INDEX):
        if len(left) == len(names):
            left = {name: why for name, why in left.items() if why != last_resort}
    return left


def _left_out(why: str, names: list[str], used: list[str]) -> Note:
    note = Note(lambda: say(why, names=some(names, 6)))
    labels = {WORDS: later("Use the words too"), INDEX: later("Use the row numbers too")}
    if why in labels:
        return replace(note, offers=offer(labels[why], features=joined([*used, *names])))
    return note


def _usable(columns: list[Column], named: Mask) -> tuple[Mask, list[Note]]:
    gaps, absurd = ~named, np.zeros(len(named), dtype=bool)
    for column in columns:
        if isinstance(column, np.ndarray):
            gaps |= np.isnan(column)
            absurd |= np.abs(column) > LARGEST
        else:
            gaps |= column.isna().to_numpy()
    causes = {
        later("{n:,} of {m:,} rows dropped for gaps in the chosen columns."): gaps,
        later("{n:,} of {m:,} rows dropped for values beyond ±1e+50."): absurd & ~gaps,
    }

    def note(cause: str, n: int) -> Note:
        return Note(lambda: say(cause, n=n, m=len(named)))

    return ~(gaps | absurd), [note(why, rows.sum()) for why, rows in causes.items() if rows.any()]


def _inputs(
    columns: dict[str, Column], train: Mask, merge: bool, notes: list[Note]
) -> tuple[dict[str, Floats], dict[str, tuple[str, ...]]]:
    """The features, and the words that the training rows have in each column of text.

    Every word but the first gets a feature. One for the first too would repeat the bias.
    """
    inputs, words = {}, {}
    for name, column in columns.items():
        if (values := numbers_in(column)) is not None:
            inputs[name] = values
            continue
        codes, labels, merged = labels_in(name, frames.as_text(column), merge, train)
        seen = np.unique(codes[train]).tolist()
        words[name] = tuple(labels[k] for k in seen)
        check_shape(len(train), len(inputs) + len(seen))
        inputs |= {indicator(name, labels[k]): 1.0 * (codes == k) for k in seen[1:] or seen}
        unseen = [label for label in labels if label not in words[name]]
        notes += merged + ([_unseen(name, unseen, words[name][0])] if unseen else [])
    if words:
        zeros = [indicator(name, known[0]) for name, known in words.items()]
        notes.append(
            Note(
                lambda: say(
                    "Words are one-hot encoded; all zeros is {zeros}.", zeros=some(zeros, 4)
                )
            )
        )
    return inputs, words


def _unseen(name: str, words: list[str], first: str) -> Note:
    return Note(
        lambda: say(
            "In {name}, what no training row has counts as {first}: {words}.",
            name=quoted(name),
            first=quoted(first),
            words=some(words, 4),
        )
    )


def _target(
    name: str, column: Column, choice: Choice, train: Mask, notes: list[Note]
) -> tuple[NDArray[Any], list[str]]:
    """y, and the classes in order: numbers by size, text by the alphabet."""
    if choice.task == "regression":
        if (y := numbers_in(column)) is None:
            raise InputError(
                say(
                    "The target {name} holds text, and this view predicts a number. "
                    "Choose another target.",
                    name=quoted(name),
                )
            )
        return y, []
    if isinstance(column, np.ndarray):
        distinct, codes = np.unique(column, return_inverse=True)
        fractions = bool((distinct % 1).any())
        if choice.task in ("any", "unlabelled") and not _are_class_labels(distinct, len(column)):
            return column, []
        classes = list(map(number_label, distinct))
    else:
        codes, classes, merged = labels_in(
            name, column, "spellings" not in choice.reading.keep, train
        )
        notes += merged
        fractions = False
    measured = 2 * len(classes) > len(column) or fractions
    if len(classes) > MOST_LABELS or (len(classes) > FEW_VALUES and measured):
        raise InputError(
            say(
                "The target {name} has {count:,} different values, so it does not look like "
                "classes. Choose another target, or a page that predicts a number.",
                name=quoted(name),
                count=len(classes),
            )
        )
    if choice.task != "unlabelled" and len(unseen := np.setdiff1d(codes, codes[train])):
        raise InputError(
            say(
                "In {name}, the validation or test rows have classes that no training row has: "
                "{classes}.",
                name=quoted(name),
                classes=some([classes[k] for k in unseen]),
            )
        )
    return codes, classes


def _in_parts(
    whole: Dataset, part: parts.Parts, rows: NDArray[Any], words: dict[str, tuple[str, ...]]
) -> Dataset:
    whole = replace(whole, rows=rows, words=words, held=part == VALIDATION)
    data = replace(whole, parts_given=bool(whole.held.any()))
    if (part == TEST).any():
        data = data.take(part != TEST)
        extent = Dataset.of(data.X, data.y).extent  # not even the window depends on the test rows
        data = replace(data, extent=extent, test=whole.take(part == TEST))
    return data


def _on_parts(part: parts.Parts, column: str) -> list[Note]:
    train, validation, test = np.bincount(part, minlength=3).tolist()
    if not (validation or test):
        return []
    if validation and test:
        sentence = later("Your rows: {train:,} training, {validation:,} validation, {test:,} test.")
    elif validation:
        sentence = later("Your rows: {train:,} training, {validation:,} validation.")
    else:
        sentence = later("Your rows: {train:,} training, {test:,} test.")
    pool = offer(later("Pool the parts"), part=NO_PART) if column else tuple
    return [Note(lambda: say(sentence, train=train, validation=validation, test=test), pool)]


def _are_class_labels(distinct: NDArray[np.float64], examples: int) -> bool:
    """Say whether a target's sorted values name classes, on a page that could also regress.

    Any two values do. So do a few whole numbers that repeat, or up to 26 that count from 0 or 1.
    """
    if len(distinct) == 2:
        return True
    if (distinct % 1).any() or len(distinct) > min(MOST_CLASSES, examples / 2):
        return False
    counts_up = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    return len(distinct) <= FEW_VALUES or bool(counts_up)
