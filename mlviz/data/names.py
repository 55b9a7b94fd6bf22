"""Column names: made unique, listed in a setting, quoted in a message."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence

from mlviz.words import say

ALL = "all"
LONGEST_NAME = 120


def unique(names: Iterable[str]) -> list[str]:
    """Each name on one line, none empty and no two alike."""
    taken: dict[str, None] = {}
    for place, raw in enumerate(names, 1):
        line = " ".join(unicodedata.normalize("NFC", raw).split())
        name = stem = line[:LONGEST_NAME].strip() or ("index" if place == 1 else f"column {place}")
        copies = 1
        while name in taken:
            copies += 1
            name = f"{stem} ({copies})"
        taken[name] = None
    return list(taken)


def joined(names: Iterable[str]) -> str:
    """The `features` setting. A name is quoted as in CSV where it could be mistaken."""
    return ",".join(
        '"' + name.replace('"', '""') + '"' if name == ALL or re.search('[,"]', name) else name
        for name in names
    )


def listed(setting: str, known: Sequence[str]) -> tuple[str, ...] | None:
    """The names in a `features` setting, each once. None means all."""
    if setting == ALL:
        return None
    if setting in known:
        return (setting,)
    (cells,) = csv.reader([" ".join(setting.split())], skipinitialspace=True)
    return tuple(dict.fromkeys(filter(None, map(str.strip, cells))))


def quoted(text: str, most: int = 40) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= most else line[: most - 1] + '…'}”"


def some(names: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    more = len(names) - most
    return say("{names} and {more:,} more", names=shown, more=more) if more > 0 else shown


def lines_listed(shown: Sequence[tuple[int, str]], count: int) -> str:
    """The first of `count` lines, each by its number and its text."""
    lines = "; ".join(say("line {line:,}, {text}", line=n, text=quoted(t, 24)) for n, t in shown)
    more = count - len(shown)
    return say("{names} and {more:,} more", names=lines, more=more) if more else lines


def folded(label: str) -> str:
    """What two spellings of one label share."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")
    return re.sub(r"(?<=[^\W\d_])[-_ ](?=[^\W\d_])", "", text)


def spelling_keys(labels: Iterable[str]) -> list[str]:
    """Each label folded. Among nothing but answers, Y is also yes."""
    keys = list(map(folded, labels))
    answers = set(keys) <= {"y", "yes", "n", "no", "t", "true", "f", "false"}
    return [key[0] for key in keys] if answers else keys


def indicator(column: str, word: str) -> str:
    """The name of the feature that is 1 where a column holds this word."""
    return f"{column} = {word}"


def number_label(value: float) -> str:
    """A number as a class or a cell: 1, not 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")
