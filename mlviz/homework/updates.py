"""Marking the perceptron's history, in which each change of w must correct one mistake."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from mlviz.errors import InputError
from mlviz.homework import perceptron_runs as runs
from mlviz.homework.assignment import Assignment
from mlviz.homework.differences import what_is_off
from mlviz.homework.marking import UNKNOWN, Marking, Question
from mlviz.homework.reading import Reading, more_digits
from mlviz.homework.rounding import last_place, rounding_unit, significant_digits
from mlviz.homework.slips import Slips
from mlviz.learn.features import with_bias
from mlviz.learn.perceptron import count_mistakes
from mlviz.learn.run import Array
from mlviz.words import say, say_count

OF_THE_UPDATE = (
    "wrong-sign",
    "frozen-bias",
    "missing-label",
    "zero-one-labels",
    "doubled-update",
    "missing-alpha",
    "all-mistakes",
)
OF_THE_CHOICE = ("restarted-scan", "other-order", "not-a-mistake")
OFTEN_TOGETHER = ("wrong-sign", "frozen-bias", "missing-label", "restarted-scan")
SHORTEST_UPDATE = 10  # times the rounding. Some example or other would explain a shorter one
MOST_TIES = 50  # examples that are kept in mind when several give the same update


def mark_updates(readings: list[Reading], name_slips: bool) -> tuple[Marking, Reading]:
    """Return the marking of a history, and the reading that it rests on."""
    readings = [reading for reading in readings if not reading.history.is_cost]
    if not readings:
        raise InputError(say("The perceptron's history needs w itself, one a row."))
    first = readings[0]
    rows = first.history.rows
    is_still = len(rows) > 1 and (rows == rows[0]).all()
    if is_still and (not rows.any() or _mistakes_left(first)):
        slip = "same-row" if rows.any() else "strict-mistake"
        return first.marking((slip,), 1, _right_from(first, 1, -1)), first
    is_cyclic = first.assignment.order == "cyclic"
    if runs.is_pocket(first) and is_cyclic and (marking := _mark_greedy_pocket(first)):
        return marking, first
    for reading in readings:
        if _first_wrong_update(reading)[0] is None:
            return _mark_agreeing(reading), reading
    for reading in readings:
        for note, path in runs.summaries(reading):
            if not _differs(reading, path).any():
                return _mark_agreeing(reading.noting(note), runs.is_pocket(reading)), reading
    if runs.is_pocket(first) and not is_cyclic and (marking := _mark_random_pocket(first)):
        return marking, first
    for slips in _slips_to_try() if name_slips else ():
        for reading in readings:
            slipped = replace(reading, slips=slips)
            if not _is_coarse(reading) and _first_wrong_update(slipped)[0] is None:
                return _mark_wrong(reading, slips), reading
    reading = max(readings, key=lambda each: _first_wrong_update(each)[0] or 0)
    return _mark_wrong(reading, UNKNOWN), reading


def _slips_to_try() -> Iterator[Slips]:
    for slip in (*OF_THE_UPDATE, *OF_THE_CHOICE):
        yield (slip,)
    yield from combinations(OFTEN_TOGETHER, 2)


def _mark_agreeing(reading: Reading, is_pocket: bool = False) -> Marking:
    """Mark a history whose every update is right. It may still have stopped too soon."""
    assignment = reading.assignment
    rows = reading.history.rows
    marking = reading.marking(right=reading.as_trained(rows))
    if _is_coarse(reading):
        return replace(marking, question=more_digits(), too_coarse=True)
    mistakes = _mistakes_left(reading)
    if not mistakes or is_pocket:
        return marking
    evidence = say_count(
        "PLA stopped with {n:,} mistake left.", "PLA stopped with {n:,} mistakes left.", mistakes
    )
    marking = replace(marking, evidence=evidence)
    start = reading.as_printed(assignment.start)
    updates = int(np.diff(rows, axis=0, prepend=[start]).any(axis=1).sum())
    if max(updates, reading.steps[-1]) >= assignment.steps or not runs.halts(assignment):
        return marking
    text = say(
        "Each update is right, and more of them would leave no mistake. Did you mean to stop "
        "after {n:,}?",
        n=updates,
    )
    answers = {say("Yes, stop after {n:,}", n=updates): {"steps": max(updates, 1)}}
    return replace(marking, question=Question(text, "steps", answers))


def _mark_greedy_pocket(reading: Reading) -> Marking | None:
    """Mark a pocket that refuses the updates which do not help. None if this is no such pocket."""
    right = runs.pocket_at(reading.assignment, reading.steps)
    greedy = runs.greedy_pocket(reading)
    is_wrong = _differs(reading, right)
    if not is_wrong.any() or _differs(reading, greedy).any():
        return None
    return reading.marking(("greedy-pocket",), int(is_wrong.argmax()), right)


def _mark_random_pocket(reading: Reading) -> Marking | None:
    """Ask for more than a pocket's weights that only improve. None if they get worse."""
    assignment = reading.assignment
    weights = reading.as_trained(reading.history.rows)
    mistakes = [count_mistakes(w, assignment.X, assignment.y) for w in weights]
    if (np.diff(mistakes) > 0).any():
        return None
    text = say(
        "In a random order, the pocket's weights do not show which updates were made. Can you "
        "give the w that PLA updates?"
    )
    marking = reading.marking(right=weights)
    return replace(marking, question=Question(text, "history"), too_coarse=True)


def _mark_wrong(reading: Reading, slips: Slips) -> Marking:
    wrong, corrected = _first_wrong_update(reading)
    assert wrong is not None
    right = _right_from(reading, wrong, corrected)
    if slips == UNKNOWN and wrong == 0 and reading.steps[0] == 0:
        right = runs.pla_at(reading.assignment, reading.steps)
        slips = ("other-start",)
    marking = replace(reading.marking(slips, wrong, right), too_coarse=_is_coarse(reading))
    if slips != UNKNOWN or reading.assignment.order != "cyclic":
        return marking
    row = slice(wrong, wrong + 1)
    theirs = reading.history.rows[row]
    evidence = what_is_off(theirs, reading.as_printed(right[row]), 2 * _slack(reading)[row])
    return replace(marking, evidence=evidence)


def _right_from(reading: Reading, wrong: int, corrected: int) -> Array:
    """Return the student's w up to the wrong row, and from there the w of cyclic PLA."""
    weights = reading.as_trained(reading.history.rows)
    before = weights[wrong - 1] if wrong else reading.assignment.start
    onward = runs.onward(reading.assignment, before, corrected, len(weights) - wrong)
    return np.vstack([weights[:wrong], onward])


def _slack(reading: Reading) -> Array:
    """Return how far rounding may have moved each number.

    Sums of numbers with few decimals have few decimals, and then nothing was rounded.
    """
    assignment = reading.assignment
    rows = reading.history.rows
    moves = reading.as_printed(assignment.alpha * assignment.X)
    terms = np.vstack([moves, reading.as_printed(assignment.start)])
    unit = rounding_unit(rows)
    finest = unit[unit > 0].min(initial=1)
    in_finest = np.abs(terms) / finest
    is_exact = (np.abs(in_finest - in_finest.round()) <= 1e-9 * in_finest).all(axis=0)
    digits = reading.history.digits
    if digits.max() > 2:  # then large numbers may have been rounded to so many digits
        grain = last_place(terms, significant_digits(terms), axis=0).min(axis=0)
        is_exact = is_exact & (last_place(rows, digits) <= 1.001 * grain)
    size = np.fmax.accumulate(np.abs(rows)) + np.abs(moves).max(axis=0)
    return np.asarray(np.where(is_exact, 0, unit / 2) + 1e-6 * size + 1e-300)


def _is_coarse(reading: Reading) -> bool:
    moves = reading.as_printed(reading.assignment.alpha * reading.assignment.X)
    typical_update = np.median(np.abs(moves).max(axis=1))
    return bool(typical_update < SHORTEST_UPDATE * _slack(reading).max())


def _differs(reading: Reading, path: Array) -> Array:
    """Return, for each row, whether it differs from the path."""
    gap = np.abs(reading.as_printed(path) - reading.history.rows)
    return np.asarray(~(gap <= _slack(reading)).all(axis=1))


def _margins(reading: Reading, row: Array, blur: Array) -> tuple[Array, Array]:
    """Return each example's y·wᵀx, and how far the rounding of w may have moved it."""
    assignment = reading.assignment
    X = with_bias(assignment.inputs) if reading.own_units else assignment.X
    return assignment.y * (X @ row), np.abs(X) @ blur


def _mistakes_left(reading: Reading) -> int:
    """Count the last row's mistakes, whichever class a score of exactly 0 is taken to predict."""
    margins, doubt = _margins(reading, reading.history.rows[-1], _slack(reading)[-1])
    labels_on_boundary = reading.assignment.y[(margins == 0) & (doubt < 1e-3)]
    undecided = min(np.sum(labels_on_boundary > 0), np.sum(labels_on_boundary < 0))
    return int(np.count_nonzero(margins < -doubt) + undecided)


def _updates(assignment: Assignment, slips: Slips) -> Array:
    """Return what each example adds to w, η·y·x, as it comes out with the slips."""
    y = assignment.y
    if "missing-label" in slips:
        y = np.ones_like(y)
    if "zero-one-labels" in slips:
        y = (y + 1) / 2
    eta = 1.0 if "missing-alpha" in slips else assignment.alpha
    if "wrong-sign" in slips:
        eta = -eta
    if "doubled-update" in slips:
        eta = 2 * eta
    updates = eta * y[:, None] * assignment.X
    if "frozen-bias" in slips:
        updates[:, 0] = 0
    return np.asarray(updates)


def _first_wrong_update(reading: Reading) -> tuple[int | None, int]:
    """Return the first wrong row, and the last example that was corrected before it.

    A row may repeat the one before. A score of exactly 0 may count as a mistake or not.
    """
    assignment = reading.assignment
    slips = reading.slips
    slack = _slack(reading)
    updates = reading.as_printed(_updates(assignment, slips))
    any_example = "not-a-mistake" in slips or "zero-one-labels" in slips
    any_order = any_example or assignment.order != "cyclic" or "other-order" in slips
    before = reading.as_printed(assignment.start)
    blur = slack[0] if reading.rounded_start else np.zeros_like(before)
    corrected = np.array([-1])  # the examples that the last update may have been of
    for k, row in enumerate(reading.history.rows):
        change = row - before
        allowed = slack[k] + blur
        if (np.abs(change) <= slack[0]).all() if k == 0 else not change.any():
            (hidden,) = (np.abs(updates) <= allowed).all(axis=1).nonzero()  # by the rounding
            corrected = np.union1d(corrected, hidden)
            continue
        reading.budget.spend(assignment.gradient_work)
        margins, doubt = _margins(reading, before, blur)
        if "all-mistakes" in slips:
            total = updates[margins <= 0].sum(axis=0)
            gaps = np.abs(np.array([total, total / assignment.m]) - change)
            if not (gaps <= allowed).all(axis=1).any():
                return k, -1
        else:
            gives_change = (np.abs(updates - change) <= allowed).all(axis=1)
            (examples,) = (gives_change & (any_example | (margins <= doubt))).nonzero()
            if "restarted-scan" in slips:
                corrected = np.array([-1])
            if not any_order:
                examples = _next_in_turn(examples, corrected, margins < -doubt)
            if not len(examples):
                return k, int(corrected[0])
            corrected = examples[:MOST_TIES]
        before = row
        blur = slack[k]
    return None, int(corrected[0])


def _next_in_turn(examples: Array, corrected: Array, is_sure_mistake: Array) -> Array:
    """Return the examples that a scan on from one of `corrected` meets before any sure mistake."""
    m = len(is_sure_mistake)
    (sure,) = is_sure_mistake.nonzero()
    if not len(sure):
        return examples
    next_sure = sure[np.searchsorted(sure, corrected + 1) % len(sure)]
    rows_to_sure = (next_sure - corrected - 1) % m
    rows_to_example = (examples[:, None] - corrected - 1) % m
    return np.asarray(examples[(rows_to_example <= rows_to_sure).any(axis=1)])
