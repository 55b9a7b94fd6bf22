"""Rows that only sum up the others: Total sales, Subtotal, Class average, SD.

A name is not enough, since Total Recall is a film and SD a state. The numbers must bear it out.
Under a name that is not known here, they must do so beyond any chance.
"""

import re
from collections.abc import Iterator

import numpy as np

from mlviz.data.files.grid import Indices, Mask
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD
from mlviz.data.files.statistics import AVERAGES, EXTENTS, MEAN, SPREADS, SUM, Body, rounding_error
from mlviz.data.files.survey import Survey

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
_EXTENT = r"m(?:in|ax)(?:imum)?|lowest|highest|range|count|mode|^n$|^(?:25|50|75)%|最[大小高低]值?"
_WORD = "(?i)(?:^|[^a-z])(?:{})(?:$|[^a-z])"
NAMED = _WORD.format(f"{_TOTAL}|{_MEAN}|{_SPREAD}|{_EXTENT}|all|overall")
MOST_NAMED = 5000  # rows; with more, the word is a label
_CLOSING_ROWS = 8  # how many at the foot of a table are checked whatever their labels
_BEYOND_CHANCE = 6  # rows, of which another is hardly a statistic by chance
_AROUND_A_LABEL = " :：*"
_DIGITS = "0123456789"
_STATISTICS = {  # what the words in a label claim
    f"{_TOTAL}|all|overall": SUM,
    f"{_MEAN}|overall": AVERAGES,
    _SPREAD: SPREADS,
    _EXTENT: EXTENTS,
}


def find(survey: Survey, rows: Indices) -> Indices:
    """Give those of the rows that are summaries."""
    body = Body(survey, rows)
    texts = survey.grid.texts
    codes = survey.grid.codes[rows]
    kinds = survey.cells.kinds[rows]
    is_label_column = 2 * (kinds == WORD).sum(axis=0) > len(rows)
    is_named_cell = texts.str.contains(NAMED).to_numpy(bool)[codes]
    is_named_cell &= (kinds == WORD) | is_label_column
    is_named = np.asarray(is_named_cell.any(axis=1))
    if is_named.all():
        return rows[:0]

    is_summary = _closing_statistics(body, is_named)
    suspect = is_named | is_summary
    named_rows = np.flatnonzero(is_named)
    label_columns = is_named_cell[named_rows].argmax(axis=1)
    label_codes = codes[named_rows, label_columns]
    for code in np.unique(label_codes)[:MOST_NAMED]:
        labelled = named_rows[label_codes == code]
        column = label_columns[label_codes == code][0]
        label = texts[code].strip(_AROUND_A_LABEL)
        is_summary[labelled] = _are_summaries(body, labelled, label, column, suspect)

    # Among the suspect rows that end the table, all that follow a summary are summaries.
    foot = int(np.flatnonzero(~suspect)[-1]) + 1
    is_summary[foot:] = np.maximum.accumulate(is_summary[foot:])

    is_unlabelled = (kinds[:, is_label_column] == EMPTY).any(axis=1) & ~is_summary
    if is_unlabelled.sum() <= min(len(rows) / 3, MOST_NAMED):
        is_summary[is_unlabelled] = _are_all_sums(body, is_unlabelled, is_summary | is_unlabelled)
    return rows[is_summary]


def is_called_total(cells: list[str]) -> bool:
    """Say whether a row's first cell is just a word for a total."""
    return _is_just_total(cells[0].strip(_AROUND_A_LABEL))


def _are_summaries(body: Body, rows: Indices, label: str, column: int, suspect: Mask) -> bool:
    """Say whether the rows that have this label in this column are what it says."""
    is_clear = _has_word(label, f"{_TOTAL}|{_MEAN}")
    is_closing = len(rows) == 1 and suspect[rows[0] :].all()
    beside_others = all(suspect[max(row - 1, 0) : row + 2].sum() > 1 for row in rows)
    ordinary = body.rows[np.flatnonzero(~suspect[:2000])]
    among_numbers = _most(body.survey.cells.kinds[ordinary, column] == NUMBER)

    if among_numbers and (is_clear or is_closing):
        return True
    if re.fullmatch("(?i)(grand|sub)[ -]?total", label):
        return True
    if len(rows) > MOST_NAMED:
        return False
    # Max may be a person, and have the top mark: it counts only beside other summaries.
    if not (is_clear or beside_others or (is_closing and not _has_word(label, "max"))):
        return False
    if is_closing and column == 0 and re.fullmatch("(?i)mean|average", label):
        return True  # perhaps a weighted one
    if is_closing and _has_word(label, _TOTAL):
        is_plain = column == 0 and _is_just_total(label)
        if _is_like_a_total(body, rows[0], np.flatnonzero(~suspect), is_plain):
            return True

    claimed = []
    for words, statistics in _STATISTICS.items():
        if _has_word(label, words):
            claimed += statistics

    def is_borne_out(row: int, group: Indices) -> bool:
        agrees = body.agreement(row, group, claimed)
        if claimed == SUM:  # seldom right by chance, and it may average some columns
            if len(group) == 1 and suspect.sum() < 3:  # a group of one row needs other groups
                return False
            needed = 0.5 if len(group) > 2 else 1
            return bool(agrees.any() and agrees.mean() >= needed)
        if len(agrees) == 1 and not beside_others and (column > 0 or not is_clear):
            return False  # one number is too little: the label may be a class, or a state
        return len(group) > 1 and _most(agrees)

    def sums_up_a_group(row: int) -> bool:
        return any(is_borne_out(row, group) for group in _groups(row, suspect))

    return all(map(sums_up_a_group, rows))


def _is_like_a_total(body: Body, row: int, others: Indices, is_plain: bool) -> bool:
    """Say whether a closing total is near enough. It may be out of date, or cover unlisted rows.

    If it `is_plain`, with nothing but the word Total, it need only be above every other row.
    """
    own, values = body.compared(row, others)
    sums = np.nansum(values, axis=0)
    is_near = np.abs(own - sums) < 0.1 * np.abs(sums)
    is_largest = np.asarray(~(own <= values).any(axis=0))
    if not is_plain:
        return _most(is_near & is_largest)
    if not len(own) or _most(is_largest):
        return True
    return len(own) > 1 and bool(body.agreement(row, others, MEAN).all())


def _are_all_sums(body: Body, chosen: Mask, suspect: Mask) -> bool:
    """Say whether each chosen row is the sum of three or more rows next to it."""
    for row in np.flatnonzero(chosen).tolist():
        groups = (group for group in _groups(row, suspect) if len(group) > 2)
        if not any(_most(body.agreement(row, group, SUM)) for group in groups):
            return False
    return True


def _closing_statistics(body: Body, is_named: Mask) -> Mask:
    """Mark the last rows, whatever their labels, if they are statistics of all the rows above."""
    found = np.zeros(len(body), dtype=bool)
    for row in range(max(len(body) - _CLOSING_ROWS, 3), len(body)):
        if is_named[row]:
            continue
        suspect = is_named | found
        above = np.flatnonzero(~suspect[:row])
        if _is_statistic_of(body, row, above, follows_summary=bool(suspect[row - 1])):
            found[row] = True
        else:
            found[:] = False  # data goes on, so those before it were not at the close
    return found


def _is_statistic_of(body: Body, row: int, above: Indices, follows_summary: bool) -> bool:
    """Say whether a row with an unknown label is, beyond chance, a statistic of those above."""
    fewest_rows = 3 if follows_summary else _BEYOND_CHANCE
    nearby = above[-50:]
    if len(above) < fewest_rows or not _has_new_label(body, row, nearby):
        return False
    is_sum = body.agreement(row, above, SUM)
    if len(is_sum) > 1 and is_sum.all():
        return True
    own, values = body.compared(row, nearby)
    has_more_decimals = (rounding_error(own) < rounding_error(values).min(axis=0) / 2).any()
    fewest_numbers = 1 if follows_summary else 2
    if not has_more_decimals or len(own) < fewest_numbers:
        return False
    return bool(body.agreement(row, above, MEAN + SPREADS).all())


def _has_new_label(body: Body, row: int, others: Indices) -> bool:
    """Say whether a row has a label unlike those of the others. Site 9 is like Site 8."""
    grid = body.survey.grid
    worded = np.flatnonzero(body.survey.cells.kinds[body.rows[row]] == WORD)
    if not len(worded):
        return False
    label = grid.texts[grid.codes[body.rows[row], worded[0]]]
    other_labels = grid.texts.iloc[grid.codes[body.rows[others], worded[0]]]
    return label.rstrip(_DIGITS) not in set(other_labels.str.rstrip(_DIGITS))


def _groups(row: int, suspect: Mask) -> Iterator[Indices]:
    """Give what a row might sum up: the run of rows above it, the run below it, or all the rows."""
    for step in (-1, 1):
        run: list[int] = []
        place = row + step
        while 0 <= place < len(suspect):
            if not suspect[place]:
                run.append(place)
            elif run:
                break
            place += step
        if run:
            yield np.array(run)
    if suspect[row + 1 :].all() or suspect[:row].all():
        yield np.flatnonzero(~suspect)


def _most(flags: Mask) -> bool:
    return bool(2 * flags.sum() > len(flags))


def _has_word(label: str, words: str) -> bool:
    return re.search(_WORD.format(words), label) is not None


def _is_just_total(label: str) -> bool:
    return re.fullmatch(_TOTAL, label, re.I) is not None
