"""A history with a slip in it, to show until a student pastes their own."""

from dataclasses import replace

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import gradient_with, path_to_draw, with_fixed_rate
from mlviz.homework.history import mark_history
from mlviz.homework.marking import Marking
from mlviz.homework.printout import Printout
from mlviz.learn.run import Array
from mlviz.models import training

MOST_STEPS = 40
TEMPTING = ("missing-slope", "penalised-bias", "one-at-a-time", "extra-half")
VISIBLE = 0.02  # the share of θ by which a slip must change the path to be worth showing


def marked_example(assignment: Assignment) -> Marking:
    """Make a wrong history, and mark it as any other is."""
    assignment, note = with_fixed_rate(assignment)
    assignment = assignment.with_steps(steps=min(assignment.steps, MOST_STEPS))
    training.afford(30 * assignment.steps * assignment.gradient_work)
    if assignment.is_perceptron:
        assignment = assignment.with_steps(order="cyclic")
        rows = _pla_with_frozen_bias(assignment)
    else:
        rows = _descent_with_a_slip(assignment)
    marking = mark_history(Printout(rows), assignment)
    if note:
        return replace(marking, notes=(*marking.notes, note))
    return marking


def _descent_with_a_slip(assignment: Assignment) -> Array:
    right = path_to_draw(assignment, gradient_with(assignment))
    rows = right
    for slip in TEMPTING:
        if slip not in known.of_steps(assignment):
            continue
        rows = path_to_draw(assignment, gradient_with(assignment, (slip,)), (slip,))
        if np.nanmax(np.abs(rows - right)) > VISIBLE * np.nanmax(np.abs(right)):
            break
    return rows


def _pla_with_frozen_bias(assignment: Assignment) -> Array:
    X = assignment.X
    y = assignment.y
    weights = [assignment.start]
    i = -1
    for _ in range(assignment.steps):
        w = weights[-1]
        (wrong,) = (y * (X @ w) <= 0).nonzero()
        if not len(wrong):
            break
        i = wrong[wrong.searchsorted(i + 1) % len(wrong)]
        update = assignment.alpha * y[i] * X[i]
        update[0] = 0
        weights.append(w + update)
    if len(weights) == 1:  # a history needs a step, even if the start makes no mistake
        weights.append(assignment.start)
    return np.array(weights)
