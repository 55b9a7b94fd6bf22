"""Marking a history against an assignment exactly as it is stated."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from mlviz.errors import InputError, SettingError
from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import descend
from mlviz.homework.marking import Marking, Question
from mlviz.homework.minimum import mark_minimum
from mlviz.homework.perceptron_runs import pla_at
from mlviz.homework.printout import History, Printout
from mlviz.homework.reading import Budget, Reading, readings_of
from mlviz.homework.rounding import rounding_unit
from mlviz.homework.steps import mark_steps
from mlviz.homework.updates import mark_updates
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.words import say
from mlviz.words.numbers import num


class Misfit(InputError):
    """The rows of a history are not as long as the model's θ."""


def mark_history(
    printout: Printout,
    assignment: Assignment,
    theta_order: Sequence[int] = (),
    budget: Budget | None = None,
    name_slips: bool = True,
) -> Marking:
    """Mark a history. `theta_order` gives the j of the θⱼ in each of its columns.

    Without `name_slips`, wrong work is only found to be wrong, which is quicker.
    """
    readings = readings_for(printout, assignment, theta_order, budget or Budget())
    if assignment.is_perceptron:
        marking, reading = mark_updates(readings, name_slips)
    elif assignment.optimizer in FIXED_RATE:
        marking, reading = mark_steps(readings, name_slips)
    else:
        marking, reading = mark_minimum(readings, name_slips)
    if marking.verdict == "right" and printout.closing is not None:
        marking = _with_closing_line(marking, reading, _reordered(printout.closing, theta_order))
    if marking.verdict == "right" and assignment.lam:
        marking = _with_reported_errors(marking, printout)
    return marking


def readings_for(
    printout: Printout, assignment: Assignment, theta_order: Sequence[int], budget: Budget
) -> list[Reading]:
    """List the readings of a printout, or refuse it."""
    width = assignment.parameter_count
    if theta_order and sorted(theta_order) != list(range(width)):
        message = say("theta_order must have each number from 0 to {last} once.", last=width - 1)
        raise SettingError("theta_order", message)
    histories = printout.histories(width)
    if not histories:
        message = say(
            "The rows of the history have {given:,} numbers for θ, and this model needs "
            "{needed:,}: each bias, followed by its weights.",
            given=printout.numbers.shape[1],
            needed=width,
        )
        raise Misfit(message)
    if assignment.optimizer in FIXED_RATE or assignment.is_perceptron:
        histories = [_with_final_step(history, assignment) for history in histories]
        histories = [history for history in histories if history.labels[-1] > 0]
    if not histories:
        raise InputError(say("The history has only a start. Give one θ a row, from step 0."))
    training.afford(
        3 * histories[0].labels[-1] * assignment.gradient_work, say("Give fewer steps.")
    )
    readings = []
    for history in histories:
        ordered = replace(history, rows=_reordered(history.rows, theta_order))
        readings += readings_of(ordered, assignment, budget)
    return readings


def _with_final_step(history: History, assignment: Assignment) -> History:
    """Take one θ, given alone, for the end of the run."""
    if history.is_cost or history.labels.tolist() != [0] or not history.rows.any():
        return history
    note = say("Your one θ was taken as that of step {step:,}.", step=assignment.steps)
    return replace(history, labels=np.array([assignment.steps]), note=note)


def _reordered(rows: Array, theta_order: Sequence[int]) -> Array:
    if len(theta_order) != rows.shape[-1]:
        return rows
    return np.asarray(rows[..., np.argsort(theta_order)])


def _with_closing_line(marking: Marking, reading: Reading, closing: Array) -> Marking:
    """Ask about a closing θ, unless it is the last row or lies further along the right run."""
    assignment = reading.assignment
    history = reading.history
    if len(closing) == assignment.parameter_count:
        slack = rounding_unit(closing[None])[0] / 2 + 1e-6 * np.abs(closing)
        if not history.is_cost:
            last = reading.as_trained(history.rows[-1])
            if (np.abs(closing - history.rows[-1]) <= slack + history.unit[-1] / 2).all():
                return marking
            if (np.abs(closing - assignment.to_own_units(last)) <= slack).all():
                return marking
        onward = _rest_of_the_run(reading)
        for thetas in (onward, assignment.to_own_units(onward)):
            if (np.abs(thetas - closing) <= slack).all(axis=1).any():
                return marking
    text = say(
        "The steps are right, but the θ of the closing line is not among the next ones. After how "
        "many steps was it printed?"
    )
    return replace(marking, question=Question(text, "steps"))


def _rest_of_the_run(reading: Reading) -> Array:
    """Return θ from the last row on: to the assignment's end, and at least to the next print."""
    assignment = reading.assignment
    last = int(reading.steps[-1])
    between_prints = int(np.diff(reading.steps, prepend=0).max())
    end = max(last + between_prints + 1, assignment.steps)
    if assignment.is_perceptron:
        return pla_at(assignment, np.arange(last, end + 1))
    if assignment.optimizer not in FIXED_RATE:
        return np.empty((0, assignment.parameter_count))
    return np.array(list(islice(descend(assignment, reading.gradient), last, end + 1)))


def _with_reported_errors(marking: Marking, printout: Printout) -> Marking:
    """Mark a column of training or validation errors wrong if the penalty was left in it."""
    assignment = marking.assignment
    paths = marking.paths
    assert paths, "a history always has paths"
    for kind, reported in printout.errors.items():
        scored = assignment
        if kind == "validation error":
            if assignment.validation is None:
                continue
            inputs, targets = assignment.validation
            scored = replace(assignment, inputs=inputs, targets=targets)
        errors = np.array([known.cost(scored, theta, 0) for theta in paths.right])
        costs = np.array([known.cost(scored, theta, assignment.lam) for theta in paths.right])
        slack = rounding_unit(reported[:, None])[:, 0] + 1e-6 * reported
        # An error may have no ½, and its penalty may be over either count of examples.
        for factor, share in product((1, 2), (1, scored.m / assignment.m)):
            with_penalty = factor * (errors + share * (costs - errors))
            is_wrong = np.abs(reported - factor * errors) > slack
            if not is_wrong.any() or (np.abs(reported - with_penalty) > slack).any():
                continue
            k = int(is_wrong.argmax())
            evidence = say(
                "At step {step:,} your error is {theirs}, and it should be {right}.",
                step=int(paths.steps[k]),
                theirs=num(reported[k], 7),
                right=num(factor * errors[k], 7),
            )
            paths = replace(paths, first_wrong=k)
            return replace(marking, slips=("penalty-in-error",), evidence=evidence, paths=paths)
    return marking
