"""Whether a history agrees with a run, as far as printing and floating point allow."""

from collections.abc import Iterator

import numpy as np

from mlviz.homework.assignment import Batch
from mlviz.homework.descent import OVERFLOW, at_steps, descend
from mlviz.homework.reading import Reading
from mlviz.learn.run import Array

SINGLE = 1e-7  # the relative error of one step in single precision
DOUBLE = 1e-14
SPREAD = 10  # a history may stray this many times as far as runs that are shaken by that error
SHAKEN_RUNS = 3
HOPELESS = 10_000  # times as far as the first of them, past which the others need not be run
CHAOS = 0.01  # the share of its movement, past which that straying proves nothing
LARGEST_SCORE = 80  # past this, a plain exp(z) overflows in single precision
LARGEST_LOGGED_SCORE = 16  # and past this, a plain log(1 − g(z)) is no number
LOG_GUARD = 5e-5  # how much a small number added inside the logarithms may change a printed J
MOST_BY_HAND = 12  # rows, up to which the working may have been rounded too


def agrees(reading: Reading) -> bool:
    """Return whether the history is the run, rounded for printing or after every step."""
    return first_wrong_row(reading) is None or _follows_row_by_row(
        reading, reading.history.unit / 2
    )


def nearly_agrees(reading: Reading) -> bool:
    """Return whether it is within a whole last place, as if digits were cut off or lost by hand."""
    history = reading.history
    if first_wrong_row(reading, slack=history.loose_unit, allow_chaos=True) is None:
        return True
    if len(history.rows) <= MOST_BY_HAND:
        return _follows_row_by_row(reading, history.loose_unit)
    return _follows_row_by_row(reading, history.unit / 2)


def first_wrong_row(
    reading: Reading,
    precision: float = SINGLE,
    slack: Array | None = None,
    allow_chaos: bool = False,
) -> int | None:
    """Return the first row that is further from the run than `slack` and `precision` explain.

    By default the slack is half a unit of the last printed place. With `allow_chaos`, a row passes
    even where rounding errors have grown so large that nothing can be told from it.
    """
    history = reading.history
    if slack is None:
        slack = history.unit / 2
    if reading.rounded_start:
        slack = slack + history.unit[0] / 2
    if history.is_cost and reading.assignment.has_log_loss and precision == SINGLE:
        slack = slack + LOG_GUARD
    shaken_runs = [_ShakenRun(reading, precision, seed) for seed in range(SHAKEN_RUNS)]
    right_rows = []
    before = reading.assignment.start
    for k, (row, theta) in enumerate(zip(history.rows, reading.thetas(), strict=True)):
        right = reading.as_printed(theta)
        right_rows.append(right)
        has_blown_up = not np.abs(theta).max() < OVERFLOW
        if has_blown_up or not np.isfinite(row).all():
            if not _overflows_alike(reading, k, before, theta):
                return k
            if has_blown_up or not history.is_cost:
                return None
            continue  # a J that overflows does no harm to the steps after it
        before = theta
        excess = np.abs(right - row) - slack[k] - 4 * precision * np.abs(right)
        if (excess <= 0).all():
            continue
        if not excess.max() <= HOPELESS * shaken_runs[0].spread(right_rows).max():
            return k
        spread = np.max([run.spread(right_rows) for run in shaken_runs], axis=0)
        if not (excess <= SPREAD * spread).all():
            return k
        if _follows_from_row_before(reading, k):
            is_explained = _is_near_a_step(reading, k)
        else:
            moved = np.abs(right - right_rows[0]).max()
            is_explained = allow_chaos or excess.max() <= CHAOS * moved + 4 * slack[k].max()
        if not is_explained:
            return k
    return None


def _overflows_alike(reading: Reading, k: int, before: Array, theta: Array) -> bool:
    """Return whether row k has overflowed where right formulas, plainly written, would too."""
    assignment = reading.assignment
    if k == 0 or not (_may_overflow(reading, before) or _may_overflow(reading, theta)):
        return False
    size = min(np.abs(reading.as_printed(theta)).max(), OVERFLOW)
    if not assignment.has_linear_output and not np.isfinite(reading.history.rows[k]).all():
        return True
    return not np.abs(reading.history.rows[k]).max() < 1e-6 * np.nan_to_num(size, nan=OVERFLOW)


def _may_overflow(reading: Reading, theta: Array) -> bool:
    if reading.assignment.has_linear_output:
        largest = np.sqrt(OVERFLOW) if reading.history.is_cost else OVERFLOW
    else:
        largest = LARGEST_LOGGED_SCORE if reading.history.is_cost else LARGEST_SCORE
    if not np.abs(theta).max() < OVERFLOW:
        return True
    return not np.abs(reading.assignment.scores(theta)).max() < largest


class _ShakenRun:
    """A run with rounding errors put in. It is costly, so it goes only as far as it is asked to."""

    def __init__(self, reading: Reading, precision: float, seed: int) -> None:
        self._reading = reading
        self._thetas = at_steps(_shaken_steps(reading, precision, seed), reading.steps)
        self._rows_taken = 0
        self._spread = np.zeros(reading.history.rows.shape[1])

    def spread(self, right_rows: list[Array]) -> Array:
        """Return the furthest that it has strayed from these rows. Chaos makes that grow fast."""
        for right in right_rows[self._rows_taken :]:
            gap = np.abs(self._reading.as_printed(next(self._thetas)) - right)
            self._spread = np.maximum(self._spread, np.where(np.isnan(gap), np.inf, gap))
        self._rows_taken = len(right_rows)
        return self._spread


def _shaken_steps(reading: Reading, precision: float, seed: int) -> Iterator[Array]:
    """Yield a run with errors of that precision put into each θ and each gradient."""
    assignment = reading.assignment
    rng = np.random.default_rng(seed)

    def noise() -> Array:
        count = assignment.parameter_count
        return np.asarray(np.sign(rng.random(count) - 0.5) * rng.uniform(0.7, 1.3, count))

    drift = noise()  # for the first run, since rounding can lean the same way at every step

    def shaken_gradient(theta: Array, batch: Batch) -> Array:
        theta += precision * np.abs(theta) * (noise() if seed else drift / 4)
        gradient = reading.gradient(theta, batch)
        size = assignment.gradient_scale + np.abs(gradient)
        if assignment.optimizer == "adam":  # which would make a whole step of a dead unit's error
            size = np.where(gradient == 0, 0, size)
        return np.asarray(gradient + precision * size * (noise() if seed else drift))

    if reading.rounded_start:
        row = reading.history.rows[0] + 0.3 * reading.history.unit[0] * noise()
        assignment = assignment.with_steps(start=reading.as_trained(row))
    yield from descend(assignment, shaken_gradient, reading.slips)


def _is_memoryless(reading: Reading) -> bool:
    """Return whether each row follows from the one before it, and from nothing else."""
    assignment = reading.assignment
    if reading.history.is_cost or "stale-gradient" in reading.slips:
        return False
    return assignment.optimizer == "gd" and not assignment.in_batches


def _follows_from_row_before(reading: Reading, k: int) -> bool:
    return k > 0 and _is_memoryless(reading) and reading.steps[k] - reading.steps[k - 1] == 1


def _is_near_a_step(reading: Reading, k: int) -> bool:
    """Return whether row k follows from the row before. In chaos any row is near some run."""
    history = reading.history
    before = history.rows[k - 1]
    step = reading.steps[k - 1]
    right = reading.step_from(before, step)
    gap = np.abs(right - history.rows[k])
    blur = history.unit[k - 1] + SINGLE * np.abs(before)
    slack = history.unit[k] + 4 * blur + 0.1 * np.abs(right - before).max()
    if (gap <= slack).all():
        return True
    for nudge in np.random.default_rng(k).normal(size=(6, len(before))):
        slack = slack + 3 * np.abs(reading.step_from(before + blur * nudge, step) - right)
    return bool((gap <= slack + SPREAD * SINGLE * _step_scale(reading)).all())


def _step_scale(reading: Reading) -> Array:
    """Return the size of the terms that one step adds up, in the printed units."""
    assignment = reading.assignment
    origin = reading.as_printed(np.zeros(assignment.parameter_count))
    return np.asarray(
        assignment.alpha * np.abs(reading.as_printed(assignment.gradient_scale) - origin)
    )


def _follows_row_by_row(reading: Reading, slack: Array) -> bool:
    """Return whether each row is a right step from the rounded row before, as in a sum by hand."""
    if not _is_memoryless(reading) or reading.steps[0] > 1 or (np.diff(reading.steps) > 1).any():
        return False
    start = reading.as_printed(reading.assignment.start)
    before = start
    for row, step, allowed in zip(reading.history.rows, reading.steps, slack, strict=True):
        right = reading.step_from(before, step - 1) if step else start
        if not (np.abs(right - row) <= allowed + 1e-12 * np.abs(row)).all():
            return False
        before = row
    return True
