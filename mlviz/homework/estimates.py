"""What a history suggests about settings. These are only ever put to the student as questions."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Batch
from mlviz.homework.descent import OVERFLOW, at_steps, descend
from mlviz.homework.reading import Reading
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array

MOST_STEPS = 40  # at the head of a history, from which α and λ are estimated
WORST_FIT = 0.2  # the share of their movement that an estimate may leave unexplained


def rates_and_penalties(reading: Reading) -> Iterator[tuple[float, float]]:
    """Yield round values of (α, λ) that would move θ as the first rows do."""
    assignment = reading.assignment
    if reading.history.is_cost:
        return
    thetas = reading.as_trained(reading.history.rows)
    is_usable = (np.abs(thetas) < OVERFLOW).all(axis=1) & (reading.steps <= MOST_STEPS)
    thetas = thetas[is_usable]
    moves = (thetas - assignment.start).ravel()
    if not moves.any():
        return
    if assignment.is_perceptron:  # x₀ = 1, so an update moves w₀ by η
        bias_moves = np.abs(thetas[:, 0] - assignment.start[0])
        for eta in _roundings(bias_moves[(bias_moves > 0).argmax()]):
            yield eta, assignment.lam
        return
    if assignment.optimizer not in FIXED_RATE or assignment.schedule:
        return
    steps = reading.steps[is_usable]
    per_rate = _moves_at_rate_one(reading, thetas, steps, assignment.lam)
    for (alpha,) in _least_squares([per_rate], moves):
        for rounded in _roundings(alpha):
            yield rounded, assignment.lam
    of_losses = _moves_at_rate_one(reading, thetas, steps, 0.0)
    of_penalty = _moves_at_rate_one(reading, thetas, steps, 1.0) - of_losses
    for alpha, alpha_lam in _least_squares([of_losses, of_penalty], moves):
        lam = max(0.0, float(f"{round(alpha_lam / alpha, 4):.2g}"))
        for rounded in _roundings(alpha):
            yield rounded, lam


def theta_orders(reading: Reading) -> Iterator[tuple[int, ...]]:
    """Yield orders of the columns: the bias last, and any that sorts the last row as it should."""
    assignment = reading.assignment
    if reading.history.is_cost or assignment.is_network:
        return
    yield (*range(1, assignment.parameter_count), 0)
    if assignment.optimizer in FIXED_RATE:
        *_, right = reading.thetas()
        ranks = np.argsort(np.argsort(reading.history.rows[-1]))
        yield tuple(np.argsort(reading.as_printed(right))[ranks].tolist())


def _moves_at_rate_one(reading: Reading, thetas: Array, steps: Array, lam: float) -> Array:
    """Return how far α = 1 would move θ, with each gradient taken where the student's θ was."""
    assignment = reading.assignment
    by_step = {0: assignment.start} | dict(zip(steps.tolist(), thetas, strict=True))
    known_steps = list(by_step)
    known_columns = np.array(list(by_step.values())).T
    step_numbers = count()

    def gradient_on_their_path(_: Array, batch: Batch) -> Array:
        reading.budget.spend(assignment.gradient_work)
        step = next(step_numbers)
        theta = by_step.get(step)
        if theta is None:  # between two printed rows
            theta = np.array([np.interp(step, known_steps, column) for column in known_columns])
        return known.gradient(assignment, theta, lam, batch=batch)

    run = descend(assignment.with_steps(alpha=1.0), gradient_on_their_path)
    return np.asarray(np.array(list(at_steps(run, steps))) - assignment.start).ravel()


def _least_squares(columns: list[Array], moves: Array) -> Iterator[Array]:
    """Yield the multiples of the columns that add up to the moves, if any nearly do."""
    A = np.column_stack(columns)
    if not np.isfinite(A).all():
        return
    multiples, *_ = np.linalg.lstsq(A, moves)
    miss = np.linalg.norm(A @ multiples - moves)
    if multiples[0] > 0 and miss <= WORST_FIT * np.linalg.norm(moves):
        yield multiples


def _roundings(value: float) -> list[float]:
    """Return the value to a few digits, the roundest first."""
    rounded = (float(f"{value:.{digits}g}") for digits in (1, 2, 3, 6))
    return [each for each in dict.fromkeys(rounded) if 1e-9 <= each <= 1e6]
