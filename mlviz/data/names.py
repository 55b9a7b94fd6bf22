"""Column names: made unique, listed in a setting, quoted in a message."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence

from mlviz.words import say

ALL = "all"
LONGEST_NAME = 120
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])[-_ ](?=[^\W\d_])")
_ANSWERS = {"y", "yes", "n", "no", "t", "true", "f", "false"}


def unique(names: Iterable[str]) -> list[str]:
    """Put each name on one line, name the empty ones, and number any that repeat."""
    taken: dict[str, None] = {}  # a set that keeps its order
    for place, written in enumerate(names, 1):
        stem = _one_line(unicodedata.normalize("NFC", written))[:LONGEST_NAME].strip()
        if not stem:
            stem = "index" if place == 1 else f"column {place}"
        name = stem
        copies = 1
        while name in taken:
            copies += 1
            name = f"{stem} ({copies})"
        taken[name] = None
    return list(taken)


def joined(names: Iterable[str]) -> str:
    """Write the `features` setting. A name is quoted as in CSV where it could be mistaken."""
    cells = []
    for name in names:
        if name == ALL or "," in name or '"' in name:
            name = '"' + name.replace('"', '""') + '"'
        cells.append(name)
    return ",".join(cells)


def listed(setting: str, known: Sequence[str]) -> tuple[str, ...] | None:
    """Read the names in a `features` setting, each once. None means all."""
    if setting == ALL:
        return None
    if setting in known:
        return (setting,)
    (cells,) = csv.reader([_one_line(setting)], skipinitialspace=True)
    names = [cell.strip() for cell in cells if cell.strip()]
    return tuple(dict.fromkeys(names))


def quoted(text: str, most: int = 40) -> str:
    """Quote a user's text in a message, on one line of at most so many characters."""
    line = _one_line(text)
    if len(line) > most:
        line = line[: most - 1] + "…"
    return f"“{line}”"


def some(names: Sequence[str], most: int = 8) -> str:
    """Quote the first names, and count the rest."""
    return _and_more(", ".join(map(quoted, names[:most])), len(names) - most)


def lines_listed(shown: Sequence[tuple[int, str]], count: int) -> str:
    """Quote the first of `count` lines, each with its number, and count the rest."""
    lines = [say("line {line:,}, {text}", line=n, text=quoted(text, 24)) for n, text in shown]
    return _and_more("; ".join(lines), count - len(shown))


def folded(label: str) -> str:
    """Reduce a label to what its spellings share, such as “Not-spam.” and “not spam”."""
    text = _one_line(unicodedata.normalize("NFKC", label).casefold()).removesuffix(".")
    return _BETWEEN_LETTERS.sub("", text)


def spelling_keys(labels: Iterable[str]) -> list[str]:
    """Fold each label. Among nothing but answers, Y is also yes."""
    keys = [folded(label) for label in labels]
    if set(keys) <= _ANSWERS:
        return [key[0] for key in keys]
    return keys


def indicator(column: str, word: str) -> str:
    """Name the feature that is 1 where a column holds this word."""
    return f"{column} = {word}"


def number_label(value: float) -> str:
    """Write a number as a class or a cell: 1, not 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _and_more(shown: str, more: int) -> str:
    if more <= 0:
        return shown
    return say("{names} and {more:,} more", names=shown, more=more)
