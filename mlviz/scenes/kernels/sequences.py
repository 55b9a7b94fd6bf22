"""Labelled strings, made with a planted motif or typed in, as a Dataset of substring counts."""

import re

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.split import hold_out
from mlviz.errors import InputError, refuse_over
from mlviz.learn import kernels
from mlviz.scenes.kernels.settings import Settings

MOST_COUNTS = 4e6  # strings × different substrings


def load(s: Settings) -> tuple[list[str], Dataset]:
    """All the strings, and their counts. Each of `data.rows` is an index into the strings."""
    labels, texts = typed(s.lines) if s.lines.strip() else planted(s)
    words = {word for text in texts for word in kernels.substrings(text, s.k)}
    if not words:
        raise InputError(f"k is {s.k}, and no string has that many letters. Lower k.")
    fewer = "Use fewer or shorter strings, or lower k."
    refuse_over(len(texts) * len(words), MOST_COUNTS, "strings × different substrings", fewer)
    names, counts = kernels.spectrum(texts, s.k)
    classes, y = np.unique(labels, return_inverse=True)
    data = Dataset.of(counts, y, names, classes=classes.tolist())
    # A pair of classes left over from a table says nothing of these strings.
    chosen = (name if name in data.classes else "" for name in (s.positive, s.negative))
    data = two_of(data, *chosen)
    data.check_trainable()
    return texts, hold_out(data, s.holdout, s.seed)


def planted(s: Settings) -> tuple[list[str], list[str]]:
    """Random letters. Every second string has the motif written over some of them."""
    if not 0 < len(s.motif) <= s.length:
        raise InputError(f"motif must have from 1 to {s.length} letters, the length of a string.")
    rng = np.random.default_rng(s.seed)
    texts = ["".join(row) for row in rng.choice(sorted({*"ACGT", *s.motif}), (s.strings, s.length))]
    for row in range(1, s.strings, 2):
        at = int(rng.integers(s.length - len(s.motif) + 1))
        texts[row] = texts[row][:at] + s.motif + texts[row][at + len(s.motif) :]
    return [("plain", "planted")[row % 2] for row in range(s.strings)], texts


def typed(lines: str) -> tuple[list[str], list[str]]:
    """A label ends at the line's first comma or tab, or failing that at its first space."""
    labels, texts = [], []
    for number, line in enumerate(map(str.strip, lines.splitlines()), 1):
        parts = [
            part.strip()
            for part in re.split("[,\t]" if re.search("[,\t]", line) else " ", line, maxsplit=1)
        ]
        if line and (len(parts) < 2 or not all(parts)):
            raise InputError(f"lines: line {number} needs a label, a comma and then a string.")
        if line:
            labels.append(parts[0])
            texts.append(parts[1])
    return labels, texts
