"""Finding the separator: the one that cuts a sample of lines most evenly and cleanly."""

import re
from collections import Counter
from dataclasses import dataclass

from mlviz.data.files.cells import ALIGNED, any_number, is_number, split
from mlviz.data.files.grid import SPACES
from mlviz.data.reading import SEPARATORS

_CHARACTERS = {"tab": "\t", "aligned": ALIGNED, "space": SPACES}
_RARE = ("，", "；", ":", "~", "^")  # separators only where no other fits
_ROWS_INSPECTED = 30


@dataclass(frozen=True)
class Cut:
    """How one separator cuts the sample."""

    name: str  # as the setting `separator` gives it
    separator: str
    width: int  # the usual number of cells in a line
    score: float


def best_cut(sample: list[str], told: str) -> Cut:
    """Choose the separator with the highest score, unless the user has `told` which it is."""
    names = [told] if told else [*SEPARATORS, *_RARE]
    cuts = [_cut(sample, name) for name in names]
    return max(cuts, key=lambda cut: cut.score * (0.3 if cut.name in _RARE else 1))


def _cut(sample: list[str], name: str) -> Cut:
    """Score a separator by the lines that it cuts to one width, less if the cut looks wrong."""
    separator = _CHARACTERS.get(name, name)
    rows = [split(line, separator) for line in sample]
    rows_of_width = Counter(len(row) for row in rows if len(row) > 1)
    if not rows_of_width:
        return Cut(name, separator, width=1, score=len(rows) / 4)
    numeric_rows_of_width = Counter(len(row) for row in rows if any_number(row))
    width = max(rows_of_width, key=lambda n: (numeric_rows_of_width[n] * n, rows_of_width[n]))

    inspected = [row for row in rows if len(row) == width][-_ROWS_INSPECTED:]
    badly_cut = [row for row in inspected if any(_is_uncut(cell, separator) for cell in row)]
    share_badly_cut = len(badly_cut) / len(inspected)
    score = rows_of_width[width] * (1 - 0.6 * share_badly_cut)
    if not numeric_rows_of_width[width]:
        score /= 2
    return Cut(name, separator, width, score)


def _is_uncut(cell: str, separator: str) -> bool:
    """Say whether a cell still holds what looks like the true separator."""
    cell = cell.strip()
    if is_number(cell):
        return False
    if "\t" in cell:
        return True
    if separator in (SPACES, ALIGNED) and re.search(r"[,;|](\S|$)|[,;|] [-.\d]", cell):
        return True
    pieces = re.split(r"[\s;|]+", cell, maxsplit=20)
    numbers = sum(map(is_number, pieces))
    return numbers > 1 and 2 * numbers > len(pieces)
