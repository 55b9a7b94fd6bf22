"""Runs of cyclic PLA, recorded in the ways that students record them."""

from collections.abc import Iterator

import numpy as np

from mlviz.homework.assignment import Assignment
from mlviz.homework.reading import Reading
from mlviz.learn.perceptron import Updates, count_mistakes, pla, pocket
from mlviz.learn.run import Array
from mlviz.words import say

MOST_UPDATES = 5000  # of a run whose length the history does not give


def is_pocket(reading: Reading) -> bool:
    """Say whether the history is read as one of the pocket algorithm."""
    return reading.assignment.optimizer == "pocket"


def summaries(reading: Reading) -> Iterator[tuple[str, Array]]:
    """Yield the right histories that do not show every update, each with a note on what it is."""
    assignment = reading.assignment
    if assignment.order != "cyclic":
        return
    for steps in (reading.steps, reading.steps + 1):  # printed before the update, or after it
        if is_pocket(reading):
            note = say("These are the pocket's weights.")
            yield note, pocket_at(assignment, steps)
            yield note, _pocket_after_changes(assignment, steps)
        yield "", pla_at(assignment, steps)
        for sign_of_zero in (0, -1, 1):
            yield say("Each row is one epoch."), _after_epochs(reading, steps, sign_of_zero)


def pla_at(assignment: Assignment, steps: Array) -> Array:
    """Return w after each of these numbers of updates."""
    run = _run(assignment, int(steps[-1]))
    return _rows_at(run.weights, steps)


def pocket_at(assignment: Assignment, steps: Array) -> Array:
    """Return the pocket's w after each of these numbers of updates."""
    run = _run(assignment, int(steps[-1]))
    return _rows_at(run.weights[pocket(run.mistakes)], steps)


def onward(assignment: Assignment, w: Array, corrected: int, count: int) -> Array:
    """Return the next `count` values of w, after an update on the example `corrected`."""
    X = np.roll(assignment.X, -corrected - 1, axis=0)
    y = np.roll(assignment.y, -corrected - 1)
    return _rows_at(pla(X, y, w, count, eta=assignment.alpha).weights, np.arange(1, count + 1))


def halts(assignment: Assignment) -> bool:
    """Return whether PLA leaves no mistake within the assignment's updates."""
    return _run(assignment, min(assignment.steps, MOST_UPDATES)).stop == "converged"


def greedy_pocket(reading: Reading) -> Array:
    """Return the run of a wrong pocket: one w, which tries each mistake and keeps what helps."""
    assignment = reading.assignment
    X = assignment.X
    y = assignment.y
    w = assignment.start
    weights = [w]
    i = -1
    for _ in range(reading.steps[-1]):
        (wrong,) = (y * (X @ w) <= 0).nonzero()
        if not len(wrong):
            break
        i = wrong[wrong.searchsorted(i + 1) % len(wrong)]
        tried = w + assignment.alpha * y[i] * X[i]
        if count_mistakes(tried, X, y) < len(wrong):
            w = tried
        weights.append(w)
    return _rows_at(np.array(weights), reading.steps)


def _pocket_after_changes(assignment: Assignment, changes: Array) -> Array:
    run = _run(assignment, min(assignment.steps, MOST_UPDATES))
    return _rows_at(run.weights[np.unique(pocket(run.mistakes))], changes)


def _run(assignment: Assignment, updates: int) -> Updates:
    return pla(assignment.X, assignment.y, assignment.start, updates, eta=assignment.alpha)


def _after_epochs(reading: Reading, epochs: Array, sign_of_zero: int) -> Array:
    """Return w after whole passes over the examples, if a score of 0 predicts `sign_of_zero`."""
    assignment = reading.assignment
    w = assignment.start
    weights = [w]
    theirs = dict(zip(epochs.tolist(), reading.as_trained(reading.history.rows), strict=True))
    for epoch in range(1, epochs[-1] + 1):
        reading.budget.spend(2000 * assignment.m)
        for x, y in zip(assignment.X, assignment.y, strict=True):
            prediction = np.sign(x @ w) or sign_of_zero
            if prediction != y:
                w = w + assignment.alpha * y * x
        weights.append(w)
        if epoch in theirs and not np.allclose(theirs[epoch], w, rtol=0.5, atol=0.5):
            break  # the history is not this run, and the rest of it would be slow
    return _rows_at(np.array(weights), epochs)


def _rows_at(weights: Array, steps: Array) -> Array:
    """Return the rows at these steps. A run that has ended stays where it is."""
    return np.asarray(weights[np.minimum(steps, len(weights) - 1)])
