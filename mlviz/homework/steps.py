"""Marking the history of a method with a fixed learning rate, which has one right path."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.agreement import DOUBLE, SINGLE, agrees, first_wrong_row, nearly_agrees
from mlviz.homework.differences import what_is_off
from mlviz.homework.hints import HINTS
from mlviz.homework.marking import UNKNOWN, Marking, Question
from mlviz.homework.reading import Reading, more_digits
from mlviz.homework.stochastic import mark_in_any_order
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.words import say, sentences
from mlviz.words.numbers import num

# How far a history moves, in units of its last printed place:
COARSE = 10  # below this, agreeing with the right run proves nothing
FINE = 1000  # from this on, a slip that it hides changes θ by less than a thousandth
SEARCH_WORK = 2e9  # operations, after which no more slips are tried


def mark_steps(readings: list[Reading], name_slips: bool) -> tuple[Marking, Reading]:
    """Return the marking of a history, and the reading that it rests on."""
    near = []
    for reading in filter(nearly_agrees, readings):
        if agrees(reading):
            return _mark_agreeing(reading), reading
        near.append(reading)
    if near and first_wrong_row(near[0], allow_chaos=True) is None:
        return _chaotic(near[0]), near[0]
    if near:
        return _too_few_digits(near[0]), near[0]
    if any_order := mark_in_any_order(readings):
        marking, reading = any_order
        if marking.verdict == "right" or marking.too_coarse:
            return any_order
    if not name_slips:
        return Marking("history", readings[0].assignment, UNKNOWN), readings[0]
    if named := _mark_known_slip(readings):
        return named
    marking, reading = _mark_unknown(readings)
    if any_order and _rows_right(any_order[0]) >= _rows_right(marking):
        marking, reading = any_order
    # Without every single step, nothing tells a shuffle of the student's own from a mistake.
    hides_order = not any_order or reading.history.counts_epochs
    if reading.assignment.in_batches and hides_order and _rows_right(marking) < 2:
        return _unknown_shuffle(marking), reading
    return marking, reading


def _mark_agreeing(reading: Reading) -> Marking:
    """Mark a history that agrees with the right run: right, if a wrong one would not have."""
    slips = known.of_steps(reading.assignment)
    if reading.history.is_double_precision:
        # So many digits can show a slip that is smaller than the error of single precision.
        wrong = first_wrong_row(reading, DOUBLE)
        for slip in slips if wrong is not None else ():
            if first_wrong_row(replace(reading, slips=(slip,)), DOUBLE) is None:
                return reading.marking((slip,), wrong)
    resolution = reading.resolution()
    marking = reading.marking()
    if resolution >= FINE or _is_exact(reading):
        return marking
    if resolution < COARSE:
        return _too_few_digits(reading)
    for slip in slips:
        slipped = replace(reading, slips=(slip,))
        if agrees(slipped) and _strays(slipped, reading):
            rival = say("These numbers would also come of this mistake:")
            hint = say(HINTS[known.names((slip,))[0]])
            return replace(marking, question=more_digits(), evidence=sentences(rival, hint))
    return marking


def _printed_path(reading: Reading) -> Array:
    return np.array([reading.as_printed(theta) for theta in reading.thetas()])


def _is_exact(reading: Reading) -> bool:
    """Return whether the history moves, and its short numbers were not rounded at all."""
    rows = reading.history.rows
    return bool(np.ptp(rows, axis=0).any() and np.allclose(rows, _printed_path(reading), 1e-9, 0))


def _strays(slipped: Reading, right: Reading) -> bool:
    """Return whether a slip changes the path by more than a fine print could hide."""
    path = _printed_path(right)
    moved = np.abs(path - right.as_printed(right.assignment.start)).max()
    return bool(np.abs(_printed_path(slipped) - path).max() > moved / FINE)


def _too_few_digits(reading: Reading) -> Marking:
    too_coarse = reading.resolution() < COARSE
    return replace(reading.marking(), question=more_digits(), too_coarse=too_coarse)


def _chaotic(reading: Reading) -> Marking:
    text = say(
        "In this run rounding errors grow so fast that the later rows cannot be checked. Can you "
        "give fewer steps, or use a smaller α?"
    )
    return replace(reading.marking(), question=Question(text, "history"))


def _unknown_shuffle(marking: Marking) -> Marking:
    text = say(
        "These steps depend on the order of the examples, which is neither that of their rows nor "
        "the seed's. Can you take the rows in order?"
    )
    return replace(marking, slips=(), question=Question(text, "history"), evidence="")


def _mark_known_slip(readings: list[Reading]) -> tuple[Marking, Reading] | None:
    """Return the marking with the slip, or pair of slips, that gives every row."""
    budget = readings[0].budget
    limit = min(budget.spent + SEARCH_WORK, 0.5 * training.MOST_WORK)
    # A slip cannot mend a start, and may be named only where the digits could have ruled it out.
    telling = [each for each in readings if _starts_right(each) and each.resolution() >= COARSE]
    for slipped in _with_slips(telling):
        if budget.spent > limit:
            break
        if not agrees(slipped):
            continue
        reading = replace(slipped, slips=(), cost_slips=())
        is_exact = reading.history.is_double_precision and first_wrong_row(slipped, DOUBLE) is None
        wrong = first_wrong_row(reading, DOUBLE if is_exact else SINGLE)
        return reading.marking(slipped.slips + slipped.cost_slips, wrong), reading
    return None


def _starts_right(reading: Reading) -> bool:
    history = reading.history
    if history.is_cost:
        return True
    start = reading.as_printed(reading.assignment.start)
    is_start = (np.abs(history.rows[0] - start) <= history.unit[0] + 1e-6 * np.abs(start)).all()
    return bool(is_start == (reading.steps[0] == 0))


def _with_slips(readings: list[Reading]) -> Iterator[Reading]:
    """Yield each reading with each slip, and then with each pair."""
    for reading in readings:
        for slip in known.of_steps(reading.assignment):
            yield replace(reading, slips=(slip,))
        if reading.history.is_cost:
            for slip in known.of_cost(reading.assignment):
                yield replace(reading, cost_slips=(slip,))
                yield replace(reading, slips=(slip,), cost_slips=(slip,))
    for reading in readings:
        for pair in known.pairs(known.of_steps(reading.assignment)):
            yield replace(reading, slips=pair)


def _mark_unknown(readings: list[Reading]) -> tuple[Marking, Reading]:
    """Mark a history that no known slip gives, in the reading that holds for longest."""
    wrong_rows = [first_wrong_row(reading) or 0 for reading in readings]
    wrong = max(wrong_rows)
    reading = readings[wrong_rows.index(wrong)]
    history = reading.history
    # Once two rows agree in every digit, a later gap is not rounding.
    if history.is_double_precision and (sooner := first_wrong_row(reading, DOUBLE) or 0) > 1:
        wrong = min(wrong, sooner)
    too_coarse = reading.resolution() < COARSE
    if len(history.rows) > 1 and (history.rows == history.rows[0]).all():
        marking = reading.marking(("same-row",), wrong)
        if not history.digits.any() and np.abs(_printed_path(reading)).max() < 1:
            return _too_few_digits(reading), reading
        return replace(marking, too_coarse=bool(history.digits.max() < 3)), reading
    if wrong == 0 and reading.steps[0] == 0 and not history.is_cost:
        return replace(reading.marking(("other-start",), wrong), too_coarse=too_coarse), reading
    marking = reading.marking(UNKNOWN, wrong)
    return replace(marking, evidence=_what_is_known(reading, wrong), too_coarse=too_coarse), reading


def _what_is_known(reading: Reading, wrong: int) -> str:
    rows = reading.history.rows
    right = _printed_path(replace(reading, steps=reading.steps[: wrong + 1]))
    slack = reading.history.unit[wrong] + 1e-6 * np.abs(right[wrong])
    if reading.history.is_cost:
        return say(
            "Your J there is {theirs}, and it should be {right}.",
            theirs=num(rows[wrong, 0], 7),
            right=num(right[wrong, 0], 7),
        )
    return what_is_off(rows[wrong : wrong + 1], right[wrong:], slack[None])


def _rows_right(marking: Marking) -> int:
    assert marking.paths, "a history always has paths"
    return marking.paths.first_wrong or 0
