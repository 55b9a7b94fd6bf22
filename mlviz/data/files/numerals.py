"""What each cell of a Grid is, and the number that it would be under either decimal mark."""

from __future__ import annotations

import re
from dataclasses import dataclass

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
    """A number with this decimal mark. The other mark, or a space, may group its thousands."""
    other = "," if decimal == "." else "."
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{_GROUP}][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "." else ""
    fraction = r"\.[0-9]*" if decimal == "." else ",[0-9]+"
    return rf"[-+]?(?:(?:{whole}{lakhs})(?:{fraction})?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


@dataclass(frozen=True)
class Numerals:
    point: Floats  # for each text, its value if the decimal mark is a point, or NaN
    comma: Floats
    kinds: NDArray[np.int8]  # for each cell: EMPTY, GAP, NUMBER or WORD
    units: list[str]  # for each column, what is written beside its numbers, such as $ or kg


def examine(grid: Grid) -> Numerals:
    texts = grid.texts
    point, comma = _values(texts, "."), _values(texts, ",")
    rest = texts[np.isnan(point) & np.isnan(comma)]
    endless = rest[rest.str.fullmatch("[-+]?(?i:inf|infinity|∞)")]
    point[endless.index] = comma[endless.index] = np.where(endless.str[:1] == "-", -np.inf, np.inf)
    bare, units = _undress(rest[rest.str.contains("[0-9０-９$€£]")])
    point[bare.index], comma[bare.index] = _values(bare, "."), _values(bare, ",")

    kind = np.where(np.isnan(point) & np.isnan(comma), WORD, NUMBER).astype(np.int8)
    kind[rest.index[rest.str.fullmatch(MISSING_NUMBER)]] = GAP
    kind[0] = EMPTY
    kinds = kind[grid.codes]
    return Numerals(point, comma, kinds, _settle_units(grid, kinds, units, point == 0))


def _values(texts: pd.Series[str], decimal: str) -> Floats:
    matches: Mask = texts.str.fullmatch(pattern(decimal)).to_numpy(bool)
    digits = texts[matches].str.replace("," if decimal == "." else ".", "")
    if digits.str.contains(f"[{_GROUP}]").any():
        digits = digits.str.replace(f"[{_GROUP}]", "", regex=True)
    if decimal == ",":
        digits = digits.str.replace(",", ".")
    values = np.full(len(texts), np.nan)
    values[matches] = digits.astype("float64[pyarrow]").to_numpy(float)
    return values


def _undress(texts: pd.Series[str]) -> tuple[pd.Series[str], pd.Series[str]]:
    """Plain digits and signs from −1, (1), 1-, １, 1D3, $1 and 1 kg; and the units taken off."""
    odd = texts.str.contains(f"[{''.join(_SIGNS)}０-９]")
    texts = texts.mask(odd, texts[odd].str.translate(_ASCII))
    texts = texts.str.replace(r"\s+#.*$", "", regex=True).str.replace(r",[-–]+$", ",00", regex=True)
    texts = texts.str.replace(r"^([$€£])\s*-$", r"\1 0", regex=True)  # an accountant's zero
    bare = texts.str.replace(_UNIT, r"\1", regex=True)
    units = texts[bare != texts].str.replace(rf"[-+().,0-9{_GROUP}]", "", regex=True)
    bare = bare.str.strip().str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)
    return bare.str.replace(r"(\.[0-9]+)[dD]([-+][0-9]+)$", r"\1e\2", regex=True), units


def _settle_units(
    grid: Grid, kinds: NDArray[np.int8], units: pd.Series[str], zero: Mask
) -> list[str]:
    """Each column's commonest unit. A cell with any other becomes a WORD: 5k is not 5.

    A sum of money may leave its currency off, and a zero any unit.
    """
    if units.empty:
        return [""] * kinds.shape[1]
    found, names = pd.factorize(units)
    unit_of = np.zeros(len(grid.texts), dtype=np.intp)
    unit_of[units.index] = found + 1
    money = np.array([False, *(bool(re.fullmatch(_CURRENCY, name)) for name in names)])
    bare_zero, settled = zero & (unit_of == 0), []
    for codes, column in zip(grid.codes.T, kinds.T, strict=True):
        numbers, used = (column == NUMBER) & ~bare_zero[codes], unit_of[codes]
        if money[used[numbers]].any():
            numbers &= used > 0
        commonest = int(np.bincount(used[numbers], minlength=1).argmax())
        column[numbers & (used != commonest)] = WORD
        settled.append(str(names[commonest - 1]) if commonest else "")
    return settled


def mostly_numbers(kinds: NDArray[np.int8], forgiven: int) -> Mask:
    """The columns with at most a tenth words, or in a short table at most `forgiven`."""
    numbers, words = (kinds == NUMBER).sum(axis=0), (kinds == WORD).sum(axis=0)
    few = (9 * words <= numbers) | ((words <= forgiven) & (words < numbers))
    return np.asarray(few & (numbers > 0))
