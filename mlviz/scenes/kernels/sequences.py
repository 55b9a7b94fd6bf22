"""The strings that the settings describe, as a Dataset of substring counts."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.split import hold_out
from mlviz.data.strings import read_lines, with_motif
from mlviz.errors import SettingError, refuse_over
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.scenes.kernels.settings import Settings
from mlviz.words import later, say

MOST_COUNTS = 4e6  # strings × different substrings
CLASSES = later("plain"), later("planted")  # without the motif, and with it


class Counts(Dataset):
    """Each feature counts one substring, so that a new example is a string."""

    @property
    def columns(self) -> tuple[str, ...]:
        """What a new example consists of."""
        return (say("a string"),)

    def inputs(self, rows: Any) -> Array:
        """Count the substrings of one string or several. Cells are joined with commas."""
        rows = [rows] if isinstance(rows, str) else rows
        texts = [row if isinstance(row, str) else ", ".join(row) for row in rows]
        tallies = [Counter(kernels.substrings(text, len(self.features[0]))) for text in texts]
        return np.array([[tally[word] for word in self.features] for tally in tallies], dtype=float)


def load(s: Settings) -> tuple[list[str], Dataset]:
    """Give all the strings, and their counts. Each of `data.rows` is an index into the strings."""
    labels, texts = _labelled_strings(s)
    words = {word for text in texts for word in kernels.substrings(text, s.k)}
    if not words:
        message = say("k is {k}, and no string has that many letters. Lower k.", k=s.k)
        raise SettingError("k", message)
    fewer = say("Use fewer or shorter strings, or lower k.")
    refuse_over(
        len(texts) * len(words),
        MOST_COUNTS,
        later("Too large: {n} strings × different substrings, and the limit is {most}."),
        fewer,
    )
    names, counts = kernels.spectrum(texts, s.k)
    classes, y = np.unique(labels, return_inverse=True)
    data: Dataset = Counts(**vars(Dataset.of(counts, y, names, classes=classes.tolist())))
    # A pair of classes left over from a table says nothing of these strings.
    chosen = (name if name in data.classes else "" for name in (s.positive, s.negative))
    data = two_of(data, *chosen)
    data.check_trainable()
    if not s.lines.strip():
        data = replace(data, classes=tuple(map(say, data.classes)))
    if s.holdout and np.bincount(data.y).min() < 2:
        note = say("A class has only one string, so there is no validation set.")
        return texts, replace(data, notes=(note,))
    return texts, hold_out(data, s.holdout, s.seed)


def _labelled_strings(s: Settings) -> tuple[list[str], list[str]]:
    if s.lines.strip():
        return read_lines(s.lines)
    if not 0 < len(s.motif) <= s.length:
        message = say(
            "motif must have from 1 to {most} letters, the length of a string.", most=s.length
        )
        raise SettingError("length" if s.motif else "motif", message)
    labels = [CLASSES[row % 2] for row in range(s.strings)]
    return labels, with_motif(s.motif, s.strings, s.length, s.seed)
