"""Marking stochastic gradient descent in the student's own order of the examples."""

from dataclasses import replace

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.marking import UNKNOWN, Marking
from mlviz.homework.reading import Reading, more_digits
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.words import say

SHORTEST_STEP = 30  # in last places. Some example or other would explain any shorter step


def mark_in_any_order(readings: list[Reading]) -> tuple[Marking, Reading] | None:
    """Mark a history in which each step must be some example's. None if it cannot be followed."""
    followed = []
    for reading in filter(_can_be_followed, readings):
        reading = reading.noting(say("The examples may come in any order."))
        wrong, right = _follow(reading)
        if wrong is None:
            return _mark_followed(reading, right), reading
        followed.append((wrong, reading, right))
    if not followed:
        return None
    wrong, reading, right = max(followed, key=lambda each: each[0])
    evidence = say("No one example gives that step.")
    if reading.steps[wrong] == 0:
        return reading.marking(("other-start",), wrong, right), reading
    return replace(reading.marking(UNKNOWN, wrong, right), evidence=evidence), reading


def _can_be_followed(reading: Reading) -> bool:
    assignment = reading.assignment
    if assignment.batch_size != 1 or assignment.optimizer != "gd" or assignment.is_network:
        return False
    if reading.history.is_cost or assignment.order == "cyclic":
        return False
    return bool(reading.steps[0] <= 1 and (np.diff(reading.steps) == 1).all())


def _mark_followed(reading: Reading, right: Array) -> Marking:
    history = reading.history
    marking = reading.marking(right=right)
    moves = np.diff(history.rows, axis=0, prepend=[reading.as_printed(reading.assignment.start)])
    if np.abs(moves).max() <= SHORTEST_STEP * history.unit.max():
        return replace(marking, question=more_digits(), too_coarse=True)
    return marking


def _follow(reading: Reading) -> tuple[int | None, Array]:
    """Return the first wrong row, and for each row the nearest θ that one example's step gives."""
    assignment = reading.assignment
    history = reading.history
    X = with_bias(assignment.inputs) if reading.own_units else assignment.X
    origin = reading.as_printed(np.zeros_like(assignment.X))
    pull = np.abs(reading.as_printed(assignment.X) - origin)  # on each θⱼ, for an error of 1
    before = assignment.start
    blur = np.zeros(assignment.parameter_count)  # how well `before` is known
    wrong = None
    nearest = []
    for k, step in enumerate(reading.steps):
        reading.budget.spend(4 * assignment.gradient_work)
        alpha = _rate_at(assignment, step - 1) if step else 0.0
        candidates = before - alpha * _example_gradients(assignment, before)
        own_blur = history.unit[k] / 2 + 1e-6 * np.abs(history.rows[k]) + 1e-300
        slack = blur + own_blur + 2 * alpha * pull * (np.abs(X) @ blur)[:, None]
        misses = (np.abs(reading.as_printed(candidates) - history.rows[k]) / slack).max(axis=1)
        nearest.append(candidates[misses.argmin()])
        if wrong is None and not misses.min() <= 1:
            wrong = k
        before = reading.as_trained(history.rows[k])
        blur = own_blur
    return wrong, np.array(nearest)


def _rate_at(assignment: Assignment, step: int) -> float:
    alpha = assignment.alpha
    for first, scheduled in assignment.schedule:
        if first <= step:
            alpha = scheduled
    return alpha


def _example_gradients(assignment: Assignment, theta: Array) -> Array:
    """Return each example's own gradient, (h − y)x, plus the penalty's."""
    errors = assignment.shape.output.h(assignment.X @ theta) - assignment.Y[:, 0]
    if assignment.notation == "lin" and assignment.has_linear_output:
        errors = 2 * errors
    first = slice(0, 1)
    with_penalty = known.gradient(assignment, theta, assignment.lam, batch=first)
    without_penalty = known.gradient(assignment, theta, 0, batch=first)
    return np.asarray(errors[:, None] * assignment.X + with_penalty - without_penalty)
