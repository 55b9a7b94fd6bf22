"""The conventions in which a right run may be printed. None of them changes the run."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment, Batch
from mlviz.homework.descent import OVERFLOW, at_steps, descend
from mlviz.homework.marking import Marking, Paths, Question
from mlviz.homework.printout import History
from mlviz.homework.rounding import FULL
from mlviz.homework.slips import Slips
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.progress import tick
from mlviz.words import say
from mlviz.words.numbers import num, vector


class Budget:
    """Counts the operations spent on one history, and holds them to the limit on work."""

    def __init__(self) -> None:
        self.spent = 0.0

    def spend(self, work: float) -> None:
        """Count some work, and refuse to go on once the limit is passed."""
        self.spent += work
        if self.spent > training.MOST_WORK:
            training.afford(self.spent, say("Give fewer steps."))
        tick(self.spent / training.MOST_WORK)


@dataclass(frozen=True)
class Reading:
    """A history, and one set of conventions for holding it against an assignment."""

    assignment: Assignment
    history: History
    steps: Array  # how many steps lie behind each row
    budget: Budget
    _: KW_ONLY
    own_units: bool = False
    column_major: bool = False
    rounded_start: bool = False  # the start is known only as far as the first row gives it
    slips: Slips = ()  # to put into the steps
    cost_slips: Slips = ()  # to put into a printed J
    notes: tuple[str, ...] = ()

    def as_printed(self, theta: Array) -> Array:
        """Return the row that the student would print for a θ."""
        assignment = self.assignment
        if self.history.is_cost:
            return np.array([known.cost(assignment, theta, assignment.lam, self.cost_slips)])
        if self.own_units:
            theta = assignment.to_own_units(theta)
        if self.column_major:
            theta = theta[..., assignment.column_major]
        return theta

    def as_trained(self, row: Array) -> Array:
        """Return the θ that a printed row stands for."""
        if self.column_major:
            row = row[..., np.argsort(self.assignment.column_major)]
        if self.own_units:
            row = self.assignment.to_scaled_units(row)
        return row

    def gradient(self, theta: Array, batch: Batch) -> Array:
        """Return the gradient at θ, with this reading's mistakes in it."""
        self.budget.spend(self.assignment.gradient_work)
        return known.gradient(self.assignment, theta, self.assignment.lam, self.slips, batch)

    def thetas(self) -> Iterator[Array]:
        """Yield the θ that each row should stand for."""
        return at_steps(descend(self.assignment, self.gradient, self.slips), self.steps)

    def step_from(self, row: Array, step: int) -> Array:
        """Return the row that comes next, if `row` is printed at `step`."""
        in_force = tuple((0, alpha) for first, alpha in self.assignment.schedule if first <= step)
        onward = self.assignment.with_steps(start=self.as_trained(row), schedule=in_force)
        _, after = islice(descend(onward, self.gradient, self.slips), 2)
        return self.as_printed(after)

    def resolution(self) -> float:
        """Return how far the history moves, in units of its last printed place."""
        is_finite = (np.abs(self.history.rows) < OVERFLOW).all(axis=1)
        if not is_finite.any():
            return 0.0
        moved = np.abs(self.history.rows[is_finite] - self.as_printed(self.assignment.start))
        unit = self.history.unit[is_finite].max()
        return float(moved.max() / unit) if unit else 0.0

    def marking(
        self, slips: Slips = (), first_wrong: int | None = None, right: Array | None = None
    ) -> Marking:
        """Return a marking that draws the history over `right`, by default the right run."""
        history = self.history
        if right is None:
            right = np.array(list(replace(self, slips=()).thetas()))
        paths = Paths(history.labels, right, first_wrong=first_wrong, own_units=self.own_units)
        if history.is_cost:
            paths = replace(paths, their_costs=history.rows[:, 0])
        else:
            paths = replace(paths, theirs=self.as_trained(history.rows))
        notes = tuple(filter(None, [history.note, _rounding_note(history), *self.notes]))
        return Marking("history", self.assignment, known.names(slips), notes=notes, paths=paths)

    def noting(self, note: str, **changes: object) -> Reading:
        """Return a reading that differs by `changes`, which the note tells the student."""
        return replace(self, notes=(*self.notes, note), **changes)  # type: ignore[arg-type]


def more_digits() -> Question:
    """Return the question for a history that is printed too coarsely."""
    text = say("It has too few digits to tell right from wrong. Can you print more of them?")
    return Question(text, "history")


def readings_of(history: History, assignment: Assignment, budget: Budget) -> list[Reading]:
    """List the readings of a history, the plainest first."""
    readings = [Reading(assignment, history, history.labels, budget)]
    for conventions in (_deviations, _units, _unrollings, _starts, _orders, _numberings):
        readings = [each for reading in readings for each in conventions(reading)]
    return readings


def _deviations(reading: Reading) -> Iterator[Reading]:
    yield reading
    if reading.assignment.is_scaled:
        note = say("You standardised with m under the root, as np.std does.")
        yield reading.noting(note, assignment=reading.assignment.with_population_deviation())


def _units(reading: Reading) -> Iterator[Reading]:
    if not reading.assignment.is_scaled or reading.history.is_cost:
        yield reading
        return
    yield reading.noting(say("Your θ is in standardised units."))
    yield reading.noting(say("Your θ is in the data's own units."), own_units=True)


def _unrollings(reading: Reading) -> Iterator[Reading]:
    yield reading
    if reading.assignment.is_network and not reading.history.is_cost:
        yield reading.noting(say("Your weights are unrolled column by column."), column_major=True)


def _starts(reading: Reading) -> Iterator[Reading]:
    """List the θ from which the history may start.

    The start is the assignment's. Only a random one is taken from the first row.
    """
    assignment = reading.assignment
    history = reading.history
    first = history.rows[0]
    if history.is_cost or not assignment.start.any():
        yield reading
        return
    from_first_row = reading.noting(
        say("The start is your first row, {theta}.", theta=vector(first)),
        assignment=assignment.with_steps(start=reading.as_trained(first)),
        steps=history.labels - history.labels[0],
    )
    # A start is typed in the data's own units, or as the student prints it.
    is_typed = np.allclose(first, assignment.to_own_units(assignment.start), rtol=1e-9, atol=0)
    gap = np.abs(first - reading.as_printed(assignment.start))
    if is_typed:
        yield from_first_row
    elif (gap <= history.unit[0]).all() or not assignment.any_start:
        yield reading
        return
    if assignment.any_start or history.digits[0].max() >= 3:
        yield replace(from_first_row, rounded_start=True)


def _orders(reading: Reading) -> Iterator[Reading]:
    assignment = reading.assignment
    if assignment.in_batches:
        note = say("The examples are taken in the order of their rows.")
        yield reading.noting(note, assignment=assignment.with_steps(order="cyclic"))
    yield reading


def _numberings(reading: Reading) -> Iterator[Reading]:
    """List the ways in which the history's steps may be numbered.

    A loop counts from 0 or from 1, prints before or after its update, and may count epochs.
    """
    assignment = reading.assignment
    labels = reading.history.labels
    numberings = [reading]
    if not reading.rounded_start and not assignment.is_perceptron:
        note = say("Each row was taken as printed after its step's update.")
        numberings.append(reading.noting(note, steps=labels + 1))
    if reading.steps[0] == 1 and not assignment.is_perceptron:
        note = say("Your first row was taken as the start.")
        numberings.append(reading.noting(note, steps=labels - 1))
    yield from numberings
    if assignment.in_batches and assignment.order == "cyclic":
        per_epoch = math.ceil(assignment.m / assignment.batch_size)
        for each in numberings:
            yield each.noting(say("Each row is one epoch."), steps=each.steps * per_epoch)


def _rounding_note(history: History) -> str:
    if history.digits.max() >= FULL or not history.digits.any():
        return ""
    unit = float(np.median(history.unit[history.digits > 0]))
    return say("Rounding to about {unit} is allowed for.", unit=num(unit, 1))
