"""Rows that only sum up the others: Total sales, Subtotal, Class average, SD.

A name is not enough, since Total Recall is a film and SD a state. The numbers must bear it out.
Under a name that is not known here, they must do so beyond any chance.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mlviz.data.files.grid import Indices, Mask
from mlviz.data.files.layout import Rows
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD
from mlviz.data.table import Floats

_TOTAL = (
    r"(?:grand|sub)?[ -]?tota+l[est]?|sums?|\w*summ[ae]|(?:ins)?gesamt\w*|som[am]?e?|suma|razem"
    "|ogółem|łącznie|celkem|összesen|yhteensä|toplam|jumlah|tổng|итог|всего|сумма|разом|σύνολο"
    "|مجموع|[合总總総小][计計]|总和|[합총소]계|^σ$"
)
_MEAN = (
    r"averages?|avg|means?|m[eé]di[ae]n?[ae]?|mittel(?:wert)?|\w*schnitt|moyenne|promedio|średnia"
    "|gemiddelde?|medel|průměr|átlag|keskiarvo|ortalama|средн|平均值?|均值|평균|^ø$|x̄"
)
_SPREAD = (
    r"s\.?[de]\.?|sem|st\.?d?\.? ?dev\w*|std|deviation|error|var|variance|^σ$|\w*abweichung"
    r"|[eé]cart|de[sv]vi\w+|odchylenie|откл|标准差|標準偏?差|方差|표준편차"
)
_RANK = r"m(?:in|ax)(?:imum)?|lowest|highest|range|count|mode|^n$|^(?:25|50|75)%|最[大小高低]值?"
_WORD = "(?i)(?:^|[^a-z])(?:{})(?:$|[^a-z])"
NAMED = _WORD.format(f"{_TOTAL}|{_MEAN}|{_SPREAD}|{_RANK}|all|overall")
MOST_NAMED = 5000  # rows; with more, the word is a label
_FOOT, _BEYOND_CHANCE = 8, 6  # rows

Statistic = Callable[..., Any]
_SUM: list[Statistic] = [np.nansum]
_MEANS: list[Statistic] = [np.nanmean, np.nanmedian]
_SPREADS: list[Statistic] = [
    *(partial(each, ddof=lost) for each in (np.nanstd, np.nanvar) for lost in (0, 1)),
    lambda values, axis: np.nanstd(values, axis, ddof=1) / np.sqrt(len(values)),
]
_STATISTICS: dict[str, list[Statistic]] = {
    f"{_TOTAL}|all|overall": _SUM,
    f"{_MEAN}|overall": _MEANS,
    _SPREAD: _SPREADS,
    _RANK: [np.nanmin, np.nanmax, np.ptp, lambda values, axis: np.isfinite(values).sum(axis)],
}


def find(rows: Rows, body: Indices) -> Indices:
    """Those of the rows in `body` that are summaries."""
    grid, kinds, codes = rows.grid, rows.cells.kinds[body], rows.grid.codes[body]
    labelled = 2 * (kinds == WORD).sum(axis=0) > len(body)
    named = grid.texts.str.contains(NAMED).to_numpy(bool)[codes] & ((kinds == WORD) | labelled)
    suspect = named.any(axis=1)
    if suspect.all():
        return body[:0]
    found = _closing(rows, body, suspect)
    places, suspect = np.flatnonzero(suspect), suspect | found
    columns = named[places].argmax(axis=1)
    labels = codes[places, columns]
    for label in np.unique(labels)[:MOST_NAMED]:
        own, j = places[labels == label], columns[labels == label][0]
        found[own] = _is_summary(rows, body, own, grid.texts[label].strip(" :：*"), j, suspect)
    foot = int(np.flatnonzero(~suspect)[-1]) + 1  # from here on, every row is suspect
    found[foot:] = np.maximum.accumulate(found[foot:])
    blank = (kinds[:, labelled] == EMPTY).any(axis=1) & ~found  # totals with no name
    if blank.sum() <= min(len(body) / 3, MOST_NAMED):
        others = found | blank
        found[blank] = all(
            any(len(s) > 2 and _most(_agree(rows, body, at, s, _SUM)) for s in _scopes(at, others))
            for at in np.flatnonzero(blank).tolist()
        )
    return body[found]


def _is_summary(rows: Rows, body: Indices, own: Indices, label: str, j: int, suspect: Mask) -> bool:
    """Whether the rows that have this label in column j are what it says."""
    some = body[np.flatnonzero(~suspect[:2000])]
    numeric = _most(rows.cells.kinds[some, j] == NUMBER)
    clear = _names(f"{_TOTAL}|{_MEAN}", label)
    last = len(own) == 1 and suspect[own[0] :].all()
    crowded = all(suspect[max(at - 1, 0) : at + 2].sum() > 1 for at in own)
    if (numeric and (clear or last)) or re.fullmatch("(?i)(grand|sub)[ -]?total", label):
        return True
    # Max may be a person, and have the top mark: it counts only beside other summaries.
    if len(own) > MOST_NAMED or not (clear or crowded or (last and not _names("max", label))):
        return False
    if last and not j and re.fullmatch("(?i)mean|average", label):  # perhaps a weighted one
        return True
    if last and _names(_TOTAL, label):  # perhaps out of date, or of more rows than are listed
        values, rest = (_values(rows, body, own[0], each, ".") for each in (own, ~suspect))
        sums, bare = np.nansum(rest, axis=0), re.fullmatch(_TOTAL, label, re.I) and not j
        near = (np.abs(values - sums) < 0.1 * np.abs(sums)) | bool(bare)
        if _most(near[0] & ~(values <= rest).any(axis=0)) or (bare and not len(sums)):
            return True
        if (
            bare
            and len(sums) > 1
            and _agree(rows, body, own[0], np.flatnonzero(~suspect), _MEANS[:1]).all()
        ):
            return True
    statistics = [s for words, each in _STATISTICS.items() if _names(words, label) for s in each]

    def borne_out(place: int, scope: Indices) -> bool:
        agree = _agree(rows, body, place, scope, statistics)
        if statistics == _SUM:  # seldom right by chance, and it may average some columns
            needed = 0.5 if len(scope) > 2 else 1
            lone = len(scope) == 1 and suspect.sum() < 3  # a group of one row needs other groups
            return bool(agree.any() and agree.mean() >= needed and not lone)
        alone = len(agree) == 1 and not crowded and (j > 0 or not clear)  # as a class, or a state
        return len(scope) > 1 and not alone and _most(agree)

    return all(any(borne_out(at, scope) for scope in _scopes(at, suspect)) for at in own)


def _closing(rows: Rows, body: Indices, suspect: Mask) -> Mask:
    """The last rows, whatever their labels, if they are statistics of all the rows above."""
    found = np.zeros(len(body), dtype=bool)
    for at in range(max(len(body) - _FOOT, 3), len(body)):
        if suspect[at]:
            continue
        scope = np.flatnonzero(~(suspect | found)[:at])
        texts, codes = rows.grid.texts, rows.grid.codes
        words = np.flatnonzero(rows.cells.kinds[body[at]] == WORD)[:1]
        if len(words) and len(scope) > 2:
            label, above = texts[codes[body[at], words[0]]], codes[body[scope[-50:]], words[0]]
            stems = set(texts.iloc[above].str.rstrip("0123456789"))
            follows = (suspect | found)[at - 1]
            if label.rstrip("0123456789") not in stems and (
                follows or len(scope) >= _BEYOND_CHANCE
            ):
                sums = _agree(rows, body, at, scope, _SUM)
                others = _agree(rows, body, at, scope, _MEANS[:1] + _SPREADS)
                own, rest = (
                    _values(rows, body, at, each, ".") for each in (np.array([at]), scope[-50:])
                )
                finer = (_rounding(own) < _rounding(rest).min(axis=0) / 2).any()
                found[at] = (len(sums) > 1 and sums.all()) or (
                    finer and len(sums) > 1 - follows and others.all()
                )
        if not found[at]:
            found[:] = False
    return found


def is_called_total(cells: list[str]) -> bool:
    return re.fullmatch(_TOTAL, cells[0].strip(" :：*"), re.I) is not None


def _most(agree: Mask) -> bool:
    return bool(2 * agree.sum() > len(agree))


def _names(words: str, label: str) -> bool:
    return re.search(_WORD.format(words), label) is not None


def _scopes(place: int, suspect: Mask) -> Iterator[Indices]:
    """What a row might sum up: the run of rows above it, the run below it, or all the rows."""
    for step in (-1, 1):
        run, at = list[int](), place + step
        while 0 <= at < len(suspect) and not (suspect[at] and run):
            run += [] if suspect[at] else [at]
            at += step
        if run:
            yield np.array(run)
    if suspect[place + 1 :].all() or suspect[:place].all():
        yield np.flatnonzero(~suspect)


def _values(rows: Rows, body: Indices, place: int, which: Indices | Mask, mark: str) -> Floats:
    """Some rows, in the columns where one row has a number. Zeros would agree with anything."""
    cells, codes = rows.cells, rows.grid.codes
    where = (cells.kinds[body[place]] == NUMBER) & (cells.point[codes[body[place]]] != 0)
    first, second = (each[codes[body[which]][:, where]] for each in (cells.point, cells.comma))
    first, second = (first, second) if mark == "." else (second, first)
    return np.where(np.isnan(first), second, first)


def _agree(rows: Rows, body: Indices, at: int, scope: Indices, statistics: list[Statistic]) -> Mask:
    """Which of a row's numbers are one of these statistics, as rounded there."""

    def under(mark: str) -> Mask:
        own, values = (_values(rows, body, at, each, mark) for each in (np.array([at]), scope))
        made = np.array([each(values, axis=0) for each in statistics])
        return np.asarray((np.abs(made - own) <= _rounding(own)).any(axis=0))

    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return max(map(under, ".,"), key=np.count_nonzero)


def _rounding(values: Floats) -> Floats:
    """A little over half a unit in the last place that each value has."""
    places = [len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in values.flat]
    sizes = np.abs(np.nan_to_num(values))
    return np.asarray(0.51 * 10.0 ** -np.reshape(places, values.shape) + 1e-9 * sizes)
