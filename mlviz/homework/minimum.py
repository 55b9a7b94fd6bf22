"""Marking a line search or the normal equation. Many paths are right, but they have one end."""

from dataclasses import replace

import numpy as np

from mlviz.errors import InputError
from mlviz.homework import slips as known
from mlviz.homework.agreement import SINGLE
from mlviz.homework.differences import what_is_off
from mlviz.homework.marking import UNKNOWN, Marking, Question
from mlviz.homework.reading import Reading, more_digits
from mlviz.homework.slips import Slips
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.network import Network
from mlviz.words import say

COARSE = 100  # last places. A last row that is nearer to the start than this proves nothing


def mark_minimum(readings: list[Reading], name_slips: bool) -> tuple[Marking, Reading]:
    """Return the marking of a history, and the reading that it rests on."""
    readings = [each for each in readings if (each.steps == each.history.labels).all()] or readings
    readings = [each for each in readings if not each.history.is_cost]
    if not readings:
        message = say("J alone cannot be checked for this method. Give θ at each step.")
        raise InputError(message)
    for reading in readings:
        if _is_the_pages_own(reading):
            return _as_it_stands(reading), reading
    falling = [reading for reading in readings if _first_rise(reading) is None]
    for reading in falling:
        if _ends_level(reading, ()):
            note = say("J never rises, and the last row is the minimum. Many paths lead there.")
            return _as_it_stands(reading.noting(note)), reading
    for reading in readings if name_slips else ():
        for slip in known.of_gradient(reading.assignment, reading.assignment.lam > 0):
            is_telling = slip != "frozen-bias" and reading.resolution() >= COARSE
            if is_telling and _ends_level(reading, (slip,)) and not _ends_level(reading, ()):
                return _wrong_from(reading, (slip,), len(reading.steps) - 1), reading
    if falling and falling[0].assignment.optimizer != "normal":
        text = say(
            "J never rises, but the last row is not the minimum, and this method has many right "
            "paths. Can you let it run until it converges?"
        )
        return replace(_as_it_stands(falling[0]), question=Question(text, "history")), falling[0]
    reading = readings[0]
    return _wrong_from(reading, UNKNOWN, _first_rise(reading) or len(reading.steps) - 1), reading


def _as_it_stands(reading: Reading) -> Marking:
    marking = reading.marking(right=reading.as_trained(reading.history.rows))
    if reading.resolution() < COARSE:
        return replace(marking, question=more_digits(), too_coarse=True)
    return marking


def _is_the_pages_own(reading: Reading) -> bool:
    """Return whether it is the very path that the page takes."""
    assignment = reading.assignment
    steps = reading.steps
    if not assignment.model or not assignment.data or assignment.optimizer == "normal":
        return False
    if reading.column_major or reading.rounded_start or len(steps) < 2:
        return False
    model = replace(assignment.model, steps=int(steps[-1]))
    if isinstance(model, Network):
        fit = training.fit(replace(model, keep=tuple(steps)), assignment.data.train)
        thetas = fit.learned.thetas
    else:
        fit = training.fit(model, assignment.data.train)
        thetas = assignment.to_scaled_units(fit.learned.own)
        thetas = thetas[steps[steps < len(thetas)]]
    rows = reading.history.rows
    slack = reading.history.unit / 2 + SINGLE * np.abs(rows).max(axis=0)
    return len(thetas) == len(rows) and bool(
        (np.abs(reading.as_printed(thetas) - rows) <= slack).all()
    )


def _wrong_from(reading: Reading, slips: Slips, wrong: int) -> Marking:
    """Return a marking whose right path goes to the minimum at the wrong row, if that is known."""
    assignment = reading.assignment
    right = reading.as_trained(reading.history.rows).copy()
    right[wrong:] = np.nan
    if not assignment.model or not assignment.data or isinstance(assignment.model, Network):
        return reading.marking(slips, wrong, right)
    fit = training.fit(replace(assignment.model, optimizer=""), assignment.data.train)
    right[wrong:] = assignment.to_scaled_units(fit.learned.own[-1])
    marking = reading.marking(slips, wrong, right)
    if slips != UNKNOWN or wrong < len(right) - 1:
        return marking
    best = reading.as_printed(right[-1:])
    slack = reading.history.unit[-1:] + 1e-5 * np.abs(best)
    return replace(marking, evidence=what_is_off(reading.history.rows[-1:], best, slack))


def _printed_alike(reading: Reading, k: int) -> Array:
    """Return the θ of row k, and then a few others that would be printed much as it is."""
    row = reading.history.rows[k]
    blur = reading.history.unit[k] + SINGLE * np.abs(row)
    nudges = blur * np.random.default_rng(0).normal(size=(6, len(row)))
    return reading.as_trained(np.vstack([row, row + nudges]))


def _ends_level(reading: Reading, slips: Slips) -> bool:
    """Return whether the gradient, with the slips, is 0 at the last row."""
    assignment = reading.assignment
    thetas = _printed_alike(reading, -1)
    gradients = np.array([known.gradient(assignment, at, assignment.lam, slips) for at in thetas])
    slack = 2 * np.abs(gradients - gradients[0]).max(axis=0) + 2e-5 * assignment.gradient_scale
    return bool((np.abs(gradients[0]) <= slack).all())


def _first_rise(reading: Reading) -> int | None:
    """Return the first row at which J rises by more than rounding explains."""
    assignment = reading.assignment

    def costs_at(thetas: Array) -> Array:
        reading.budget.spend(len(thetas) * assignment.gradient_work)
        return np.array([known.cost(assignment, theta, assignment.lam) for theta in thetas])

    costs = costs_at(reading.as_trained(reading.history.rows))
    for k in range(1, len(costs)):
        if costs[k] <= costs[k - 1] * (1 + 1e-6):
            continue
        blur_before = np.ptp(costs_at(_printed_alike(reading, k - 1)))
        blur_after = np.ptp(costs_at(_printed_alike(reading, k)))
        if not costs[k] <= costs[k - 1] + 2 * (blur_before + blur_after):
            return k
    return None
