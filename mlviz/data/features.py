"""Which columns of a table are features, and how their words become numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mlviz.data import frames
from mlviz.data.indexes import is_index
from mlviz.data.limits import check_shape
from mlviz.data.names import indicator, joined, quoted, some
from mlviz.data.notes import Note, offer
from mlviz.data.spellings import labels_in
from mlviz.data.table import Column, DataTable, Floats
from mlviz.data.targets import MOST_LABELS, is_mostly_gaps, numbers_in
from mlviz.words import later, say

# Why a column is left out.
WORDS = later("Not used, as they hold words: {names}.")
VARIED = later("Not used, as they hold too many different words: {names}.")
ALIKE = later("Not used, as they hold one word throughout: {names}.")
GAPS = later("Not used, as they are mostly gaps: {names}.")
INDEX = later("Not used, as they only number the rows: {names}.")
DECLARED = later("Not used, as the file marks them as no features: {names}.")
_USE_THEM = {WORDS: later("Use the words too"), INDEX: later("Use the row numbers too")}


def why_unusable(column: Column) -> str:
    """Say why nothing can be learned from a column, or give "" if something can."""
    if numbers_in(column) is not None or isinstance(column, np.ndarray):
        return ""
    words = column.nunique()
    if words > MOST_LABELS or words > max(0.8 * column.count(), 2):
        return VARIED
    if words < 2:
        return ALIKE
    return ""


def left_out_of_all(table: DataTable, names: Sequence[str]) -> dict[str, str]:
    """Give the columns that `features=all` does not take, each with the reason.

    It takes the measurements. If there are none it takes the words, and failing those an index.
    """
    first = next(iter(table.columns))
    reasons = {}
    for name in names:
        column = table.columns[name]
        values = numbers_in(column)
        if name in table.ignored:
            reasons[name] = DECLARED
        elif is_mostly_gaps(column):
            reasons[name] = GAPS
        elif values is None:
            reasons[name] = why_unusable(column) or WORDS
        elif is_index(name, values, name == first):
            reasons[name] = INDEX
    for last_resort in (WORDS, INDEX):
        if len(reasons) == len(names):
            reasons = {name: why for name, why in reasons.items() if why != last_resort}
    return reasons


def notes_on_left_out(reasons: Mapping[str, str], used: Sequence[str]) -> list[Note]:
    """Make one note for each reason, with an offer to use the columns where that is possible."""

    def note(reason: str) -> Note:
        names = [name for name, why in reasons.items() if why == reason]

        def text() -> str:
            return say(reason, names=some(names, 6))

        if reason in _USE_THEM:
            return Note(text, offer(_USE_THEM[reason], features=joined([*used, *names])))
        return Note(text)

    return [note(reason) for reason in dict.fromkeys(reasons.values())]


@dataclass(frozen=True)
class Encoded:
    features: dict[str, Floats] = field(default_factory=dict)
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each column of text
    notes: list[Note] = field(default_factory=list)


def encode(columns: Mapping[str, Column], train: NDArray[np.bool_], merge: bool) -> Encoded:
    """Keep numbers as they are, and one-hot encode the words that the training rows have.

    Every word but the first gets a feature. One for the first too would repeat the bias.
    """
    encoded = Encoded()
    for name, column in columns.items():
        values = numbers_in(column)
        if values is not None:
            encoded.features[name] = values
            continue
        codes, labels, on_spellings = labels_in(name, frames.as_text(column), merge, train)
        encoded.notes.extend(on_spellings)
        seen = np.unique(codes[train]).tolist()
        words = tuple(labels[code] for code in seen)
        encoded.words[name] = words
        check_shape(len(train), len(encoded.features) + len(seen))
        for code in seen[1:] or seen:
            encoded.features[indicator(name, labels[code])] = (codes == code).astype(float)
        unseen = [label for label in labels if label not in words]
        if unseen:
            encoded.notes.append(_on_unseen_words(name, unseen, words[0]))
    if encoded.words:
        encoded.notes.append(_on_one_hot(encoded.words))
    return encoded


def _on_one_hot(words: Mapping[str, Sequence[str]]) -> Note:
    zeros = [indicator(name, known[0]) for name, known in words.items()]
    return Note(
        lambda: say("Words are one-hot encoded; all zeros is {zeros}.", zeros=some(zeros, 4))
    )


def _on_unseen_words(name: str, words: list[str], first: str) -> Note:
    return Note(
        lambda: say(
            "In {name}, what no training example has counts as {first}: {words}.",
            name=quoted(name),
            first=quoted(first),
            words=some(words, 4),
        )
    )
