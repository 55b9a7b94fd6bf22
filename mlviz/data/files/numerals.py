"""What each cell of a Grid is, and the number that it would be under either decimal mark."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data.files.grid import Grid, Mask
from mlviz.data.table import Floats

EMPTY, GAP, NUMBER, WORD = range(4)

MISSING_LABEL = r"|NA|<NA>|(?i:n/a|nan|null)|\?|\\N|#(N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?|NULL!)"
"""A gap in any column. Among numbers many more marks are; among labels, “-” may be a class."""
MISSING_NUMBER = (
    rf"{MISSING_LABEL}|[-–—−.…*?_:#]+|#[A-Z/0]+[!?]|(?i:n\.?[ad]\.?|-nan|none|nil|missing|unknown)"
)
_GROUP = " \xa0\u202f\u2009'’"
_CURRENCY = (
    "(?:[A-Z]{0,2}[$€£¥￥₹₩￦₽₺₪₫₱₴฿]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|[CA][AU]D|PLN|[SND][EOK]K"
    r"|(?:Rs|Rp|kr|руб)\.?|zł|[元円원])"
)
_SIGNS = {"−": "-", "–": "-", "－": "-", "＋": "+", "．": ".", "，": ","}
_ASCII = str.maketrans(_SIGNS | {chr(0xFF10 + digit): str(digit) for digit in range(10)})
_UNIT = (
    rf"^(\(?-?) ?{_CURRENCY}\s*"  # before the number
    rf"|\s*(?:{_CURRENCY}|[ck]?m[23]|sq\.? [a-z]+"
    "|[A-Za-zµμ%％°℃А-я一-龥가-힣][^0-9 )]{0,7})$"  # after it
)


def pattern(decimal: str) -> str:
    """Give the pattern of a number with this decimal mark. The other may group its thousands."""
    if decimal == ".":
        thousands = rf"[1-9][0-9]{{0,2}}(?:[,{_GROUP}][0-9]{{3}})+"
        lakhs = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # 12,34,567
        whole = f"[0-9]+|{thousands}|{lakhs}"
        fraction = r"\.[0-9]*"
    else:
        thousands = rf"[1-9][0-9]{{0,2}}(?:[.{_GROUP}][0-9]{{3}})+"
        whole = f"[0-9]+|{thousands}"
        fraction = ",[0-9]+"
    exponent = "[eE][-+]?[0-9]+"
    return f"[-+]?(?:(?:{whole})(?:{fraction})?|[{decimal}][0-9]+)(?:{exponent})?"


@dataclass(frozen=True)
class Numerals:
    point: Floats  # for each text, its value if the decimal mark is a point, or NaN
    comma: Floats  # likewise, if it is a comma
    kinds: NDArray[np.int8]  # for each cell: EMPTY, GAP, NUMBER or WORD
    units: list[str]  # for each column, what is written beside its numbers, such as $ or kg

    def values(self, codes: NDArray[Any], decimal: str) -> Floats:
        """Read texts with this decimal mark or, where that makes no number, with the other."""
        chosen = self.point[codes]
        other = self.comma[codes]
        if decimal == ",":
            chosen, other = other, chosen
        return np.asarray(np.where(np.isnan(chosen), other, chosen))


def examine(grid: Grid) -> Numerals:
    """Read each distinct text as a number, first as it stands and then without its unit."""
    point = _values(grid.texts, ".")
    comma = _values(grid.texts, ",")
    unread = grid.texts[np.isnan(point) & np.isnan(comma)]

    infinite = unread[unread.str.fullmatch("[-+]?(?i:inf|infinity|∞)")]
    point[infinite.index] = np.where(infinite.str.startswith("-"), -np.inf, np.inf)
    comma[infinite.index] = point[infinite.index]

    bare, units = _without_units(unread[unread.str.contains("[0-9０-９$€£]")])
    point[bare.index] = _values(bare, ".")
    comma[bare.index] = _values(bare, ",")

    kind_of_text = np.where(np.isnan(point) & np.isnan(comma), WORD, NUMBER).astype(np.int8)
    kind_of_text[unread.index[unread.str.fullmatch(MISSING_NUMBER)]] = GAP
    kind_of_text[0] = EMPTY
    kinds = kind_of_text[grid.codes]
    return Numerals(point, comma, kinds, _settle_units(grid, kinds, units, is_zero=point == 0))


def mostly_numbers(kinds: NDArray[np.int8], forgiven: int) -> Mask:
    """Mark the columns with at most a tenth words, or in a short table at most `forgiven`."""
    numbers = (kinds == NUMBER).sum(axis=0)
    words = (kinds == WORD).sum(axis=0)
    few_words = (9 * words <= numbers) | ((words <= forgiven) & (words < numbers))
    return np.asarray(few_words & (numbers > 0))


def _values(texts: pd.Series[str], decimal: str) -> Floats:
    """Read the texts that are plain numbers under this decimal mark. The others give NaN."""
    is_number: Mask = texts.str.fullmatch(pattern(decimal)).to_numpy(bool)
    thousands_mark = "," if decimal == "." else "."
    digits = texts[is_number].str.replace(thousands_mark, "")
    if digits.str.contains(f"[{_GROUP}]").any():
        digits = digits.str.replace(f"[{_GROUP}]", "", regex=True)
    if decimal == ",":
        digits = digits.str.replace(",", ".")
    values = np.full(len(texts), np.nan)
    values[is_number] = digits.astype("float64[pyarrow]").to_numpy(float)
    return values


def _without_units(texts: pd.Series[str]) -> tuple[pd.Series[str], pd.Series[str]]:
    """Write numbers with plain digits and signs, and give the units that were taken off."""
    needs_ascii = texts.str.contains(f"[{''.join(_SIGNS)}０-９]")
    texts = texts.mask(needs_ascii, texts[needs_ascii].str.translate(_ASCII))
    texts = texts.str.replace(r"\s+#.*$", "", regex=True)  # a remark after the number
    texts = texts.str.replace(r",[-–]+$", ",00", regex=True)  # 12,– for a whole sum of money
    texts = texts.str.replace(r"^([$€£])\s*-$", r"\1 0", regex=True)  # an accountant's zero
    bare = texts.str.replace(_UNIT, r"\1", regex=True)
    units = texts[bare != texts].str.replace(rf"[-+().,0-9{_GROUP}]", "", regex=True)
    bare = bare.str.strip()
    bare = bare.str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)  # (1) and 1- are −1
    bare = bare.str.replace(r"(\.[0-9]+)[dD]([-+][0-9]+)$", r"\1e\2", regex=True)  # from Fortran
    return bare, units


def _settle_units(
    grid: Grid, kinds: NDArray[np.int8], units: pd.Series[str], is_zero: Mask
) -> list[str]:
    """Give each column's commonest unit, and make a cell with any other a WORD: 5k is not 5.

    A sum of money may leave its currency off, and a zero any unit.
    """
    if units.empty:
        return [""] * kinds.shape[1]
    unit_codes, distinct_units = pd.factorize(units)
    names = ["", *map(str, distinct_units)]
    unit_of_text = np.zeros(len(grid.texts), dtype=np.intp)  # indices into `names`
    unit_of_text[units.index] = unit_codes + 1
    is_currency = np.array([re.fullmatch(_CURRENCY, name) is not None for name in names])
    is_bare_zero = is_zero & (unit_of_text == 0)
    settled = []
    for codes, column_kinds in zip(grid.codes.T, kinds.T, strict=True):
        cell_units = unit_of_text[codes]
        must_agree = (column_kinds == NUMBER) & ~is_bare_zero[codes]
        if is_currency[cell_units[must_agree]].any():
            must_agree &= cell_units > 0
        commonest = int(np.bincount(cell_units[must_agree], minlength=1).argmax())
        column_kinds[must_agree & (cell_units != commonest)] = WORD
        settled.append(names[commonest])
    return settled
