"""Labelled strings: typed by the user, or random with a planted motif."""

import re
from collections import Counter

import numpy as np

from mlviz.errors import InputError
from mlviz.words import say

COMMA = "[,，]"


def with_motif(motif: str, count: int, length: int, seed: int) -> list[str]:
    """Make strings of random letters, and write the motif into every second one."""
    rng = np.random.default_rng(seed)
    letters = rng.choice(sorted({*"ACGT", *motif}), (count, length))
    for row in letters[1::2]:
        start = int(rng.integers(length - len(motif) + 1))
        row[start : start + len(motif)] = list(motif)
    return ["".join(row) for row in letters]


def read_lines(text: str) -> tuple[list[str], list[str]]:
    """Split each line into its label and its string.

    A label is all that comes before a tab. With no tab it is the line's first word, unless the
    other lines show that it is all that comes before a comma.
    """
    numbered = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    long_labels = _labels_before_commas([line for _, line in numbered])
    labels = []
    strings = []
    for number, line in numbered:
        if "\t" in line:
            separator = "\t"
        elif _before_comma(line) in long_labels:
            separator = COMMA
        else:
            separator = rf"\s*{COMMA}|\s"
        parts = [part.strip() for part in re.split(separator, line, maxsplit=1)]
        if len(parts) < 2 or not all(parts):
            message = say("lines: line {n} needs a label, a comma and then a string.", n=number)
            raise InputError(message)
        labels.append(parts[0])
        strings.append(parts[1])
    return labels, strings


def _before_comma(line: str) -> str:
    head, *rest = re.split(COMMA, line, maxsplit=1)
    return head.strip() if rest else ""


def _labels_before_commas(lines: list[str]) -> set[str]:
    """Find the texts before a comma that are labels as a whole.

    One is if it recurs, or if every line begins with the same word, or if it is two words among
    one-word labels with commas, as in "not spam, hello" beside "spam, win". It never is if its
    first word is the label of a line that has no comma.
    """
    heads = Counter(filter(None, map(_before_comma, lines)))
    one_word_labels = {head for head in heads if len(head.split()) == 1}
    labels_without_commas = {line.split()[0] for line in lines if not _before_comma(line)}
    first_words = {re.split(rf"\s|{COMMA}", line)[0] for line in lines}

    labels = set()
    for head, count in heads.items():
        words = head.split()
        is_among_short = len(words) == 2 and one_word_labels and words[0] not in one_word_labels
        is_label = count > 1 or len(first_words) == 1 or is_among_short
        if is_label and words[0] not in labels_without_commas:
            labels.add(head)
    return labels
