"""Rows that only sum up the others: Total sales, Subtotal, Class average, SD.

A name is not enough, since Total Recall is a film and SD a state. The numbers must bear it out.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlviz.data.files.grid import Indices, Mask
from mlviz.data.files.layout import Rows
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD
from mlviz.data.table import Floats

_TOTAL = (
    "(?:grand|sub)?[ -]?total[es]?|sums?|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|totaal|somme|suma"
    "|razem|итого|всего|[合总總小][计計]|总和|합계"
)
_MEAN = (
    "averages?|avg|means?|median|mittelwert|durchschnitt|moyenne|promedio|среднее|平均值?|均值|평균"
)
_SPREAD = r"s\.?[de]\.?|sem|st\.?d?\.? ?dev\w*|std|deviation|error|var|variance|σ|标准差|方差"
_EXTREME = r"m(?:in|ax)(?:imum)?|lowest|highest|range|count|^n$|最[大小高低]值?"
_WORD = "(?i)(?:^|[^a-z])(?:{})(?:$|[^a-z])"
NAMED = _WORD.format(f"{_TOTAL}|{_MEAN}|{_SPREAD}|{_EXTREME}|all|overall")
MOST_NAMED = 5000  # rows; with more, the word is a label

Statistic = Callable[..., Any]
_STATISTICS: dict[str, list[Statistic]] = {
    f"{_TOTAL}|all|overall": [np.nansum],
    f"{_MEAN}|overall": [np.nanmean, np.nanmedian],
    _SPREAD: [
        np.nanstd,
        np.nanvar,
        lambda values, axis: np.nanstd(values, axis, ddof=1),
        lambda values, axis: np.nanvar(values, axis, ddof=1),
        lambda values, axis: np.nanstd(values, axis, ddof=1) / np.sqrt(len(values)),
    ],
    _EXTREME: [np.nanmin, np.nanmax, np.ptp, lambda values, axis: np.isfinite(values).sum(axis)],
}


def find(rows: Rows, body: Indices) -> Indices:
    """Those of the rows in `body` that are summaries."""
    grid, kinds = rows.grid, rows.cells.kinds[body]
    codes = grid.codes[body]
    named = grid.texts.str.contains(NAMED).to_numpy(bool)[codes] & (kinds == WORD)
    suspect = named.any(axis=1)
    labelled = (kinds[:-1] == WORD).all(axis=0)
    suspect[-1] |= len(body) > 3 and (labelled & (kinds[-1] == EMPTY)).any()  # a total with no name
    places = np.flatnonzero(suspect)
    if len(places) in (0, len(body)):
        return body[:0]
    column = named[places].argmax(axis=1)
    labels = np.where(named[places].any(axis=1), codes[places, column], 0)
    foot = int(np.flatnonzero(~suspect)[-1]) + 1  # from here on, every row is suspect
    numeric = (kinds[~suspect] == NUMBER).mean(axis=0) > 0.5
    crowded = np.convolve(suspect, [1, 0, 1])[1:-1] > 0
    found = np.zeros(len(body), dtype=bool)
    for label in np.unique(labels)[:MOST_NAMED]:
        own, text = places[labels == label], grid.texts[label].strip(" :：*")
        j = column[labels == label][0]
        last = own[0] >= foot and len(own) == 1
        clear = not text or _names(f"{_TOTAL}|{_MEAN}", text)
        # Max may be a person, and have the top mark: it counts only beside other summaries.
        if not (clear or crowded[own].all() or (last and not re.search(r"(?i)\bmax\b", text))):
            continue
        found[own] = (
            (bool(text) and numeric[j] and clear)
            or bool(re.fullmatch("(?i)(grand|sub)[ -]?total", text))
            or (last and bool(re.fullmatch(_TOTAL if j else f"{_TOTAL}|{_MEAN}", text, re.I)))
            or (
                len(own) <= MOST_NAMED
                and all(_borne_out(rows, body, place, text, suspect) for place in own)
            )
        )
    found[foot:] = np.maximum.accumulate(found[foot:])
    return body[found]


def _names(words: str, label: str) -> bool:
    return re.search(_WORD.format(words), label) is not None


def _scopes(place: int, suspect: Mask) -> Iterator[Indices]:
    """What a row might sum up: the run of rows above it, the run below it, or all the rows."""
    for step in (-1, 1):
        run, at = list[int](), place + step
        while 0 <= at < len(suspect) and not (suspect[at] and run):
            run += [] if suspect[at] else [at]
            at += step
        yield np.array(run, dtype=int)
    if suspect[place + 1 :].all() or suspect[:place].all():
        yield np.flatnonzero(~suspect)


def _borne_out(rows: Rows, body: Indices, place: int, label: str, suspect: Mask) -> bool:
    """Whether most of a row's numbers are the statistic that it names, as rounded there."""
    grid, cells = rows.grid, rows.cells
    where = cells.kinds[body[place]] == NUMBER
    statistics = [
        each for words, some in _STATISTICS.items() if _names(words, label) for each in some
    ]
    own = grid.codes[body[place], where]
    for scope in _scopes(place, suspect):
        for reading in (cells.point, cells.comma) if len(scope) > 1 else ():
            values = reading[grid.codes[body[scope]][:, where]]
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                made = np.array([each(values, axis=0) for each in statistics or [np.nansum]])
                agree = (np.abs(made - reading[own]) <= _rounding(reading[own])).any(axis=0)
            # A sum is seldom right by chance, and a row of totals may average some columns.
            if 2 * agree.sum() + (statistics == [np.nansum] and agree.any()) > len(agree):
                return True
    return False


def _rounding(values: Floats) -> Floats:
    """A little over half a unit in the last place that each value has."""
    places = [len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in values]
    return np.asarray(0.51 * 10.0 ** -np.array(places) + 1e-9 * np.abs(values))
