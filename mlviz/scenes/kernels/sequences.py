"""Labelled strings, made with a planted motif or typed in, as a Dataset of substring counts."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.split import hold_out
from mlviz.errors import InputError, SettingError, refuse_over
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
        return (say("a string"),)

    def inputs(self, rows: Any) -> Array:
        """A string or several. One that was split at its commas is joined again."""
        rows = [rows] if isinstance(rows, str) else rows
        texts = [row if isinstance(row, str) else ", ".join(row) for row in rows]
        tallies = [Counter(kernels.substrings(text, len(self.features[0]))) for text in texts]
        return np.array([[tally[word] for word in self.features] for tally in tallies], dtype=float)


def load(s: Settings) -> tuple[list[str], Dataset]:
    """All the strings, and their counts. Each of `data.rows` is an index into the strings."""
    labels, texts = labelled(s)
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
        return texts, replace(
            data, notes=(say("A class has only one string, so none is held out."),)
        )
    return texts, hold_out(data, s.holdout, s.seed)


def labelled(s: Settings) -> tuple[list[str], list[str]]:
    return typed(s.lines) if s.lines.strip() else planted(s)


def planted(s: Settings) -> tuple[list[str], list[str]]:
    """Random letters. Every second string has the motif written over some of them."""
    if not 0 < len(s.motif) <= s.length:
        message = say(
            "motif must have from 1 to {most} letters, the length of a string.", most=s.length
        )
        raise SettingError("length" if s.motif else "motif", message)
    rng = np.random.default_rng(s.seed)
    texts = ["".join(row) for row in rng.choice(sorted({*"ACGT", *s.motif}), (s.strings, s.length))]
    for row in range(1, s.strings, 2):
        at = int(rng.integers(s.length - len(s.motif) + 1))
        texts[row] = texts[row][:at] + s.motif + texts[row][at + len(s.motif) :]
    return [CLASSES[row % 2] for row in range(s.strings)], texts


def typed(lines: str) -> tuple[list[str], list[str]]:
    """Labels and strings. A label is a line's first word, unless the lines show that it is more.

    All that comes before a tab is a label. So is all that comes before a comma, if it recurs, or if
    it is two words among one-word labels with commas, as in "not spam, hello" beside "spam, win".
    """
    rows = [(n, line) for n, line in enumerate(map(str.strip, lines.splitlines()), 1) if line]
    heads = [
        found[1].strip() if (found := re.match("([^,，]*)[,，]", line)) else "" for _, line in rows
    ]
    spaced = {line.split()[0] for (_, line), head in zip(rows, heads, strict=True) if not head}
    single, times = {head for head in heads if len(head.split()) == 1}, Counter(heads)
    firsts = {re.split(r"[\s,，]", line)[0] for _, line in rows}

    def whole(head: str) -> bool:
        first, *others = head.split()
        beside = len(others) == 1 and bool(single) and first not in single
        return first not in spaced and (times[head] > 1 or beside or len(firsts) == 1)

    labels, texts = [], []
    for (number, line), head in zip(rows, heads, strict=True):
        ends = "\t" if "\t" in line else "[,，]" if head and whole(head) else r"\s*[,，]|\s"
        label, text, *_ = [*(part.strip() for part in re.split(ends, line, maxsplit=1)), ""]
        if not label or not text:
            raise InputError(
                say("lines: line {n} needs a label, a comma and then a string.", n=number)
            )
        labels.append(label)
        texts.append(text)
    return labels, texts
