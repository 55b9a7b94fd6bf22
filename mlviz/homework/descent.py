"""Taking the steps of an assignment, with the right gradient or with any other."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment, Batch
from mlviz.homework.marking import Paths
from mlviz.homework.slips import Slips
from mlviz.learn.linear import one_at_a_time_step
from mlviz.learn.optimizers import FIXED_RATE, Problem
from mlviz.learn.perceptron import pla
from mlviz.learn.run import Array
from mlviz.words import say
from mlviz.words.numbers import num

OVERFLOW = 1e30  # near the end of single precision
DRAWING_WORK = 2e9  # operations, for a descent that is only drawn
MOST_DRAWN = 1e6  # its steps × parameters

Gradient = Callable[[Array, Batch], Array]  # ∇J at θ, over a batch


def descend(assignment: Assignment, gradient: Gradient, slips: Slips = ()) -> Iterator[Array]:
    """Yield θ at step 0, step 1 and so on, with any slips of the loop."""
    batches = assignment.batches()
    theta = assignment.start.copy()
    alpha = 1.0 if "missing-alpha" in slips else assignment.alpha
    schedule = () if "ignored-schedule" in slips else assignment.schedule
    problem = Problem(lambda at: (0.0, gradient(at, next(batches))), alpha, schedule=schedule)
    if "stale-gradient" in slips:
        first = problem.f(theta)
        problem = replace(problem, f=lambda _: first)
    if "one-at-a-time" in slips:
        for alpha in problem.rates():
            yield theta
            theta = _one_at_a_time(gradient, next(batches), theta, alpha)
    for step in FIXED_RATE[assignment.optimizer](problem, theta):
        yield step.theta


def _one_at_a_time(gradient: Gradient, batch: Batch, theta: Array, alpha: float) -> Array:
    return one_at_a_time_step(lambda at: (0.0, gradient(at, batch)), theta, alpha)


def at_steps(thetas: Iterator[Array], steps: Array) -> Iterator[Array]:
    """Yield only the θ of the given steps."""
    for before, step in pairwise([-1, *steps.tolist()]):
        yield next(islice(thetas, step - before - 1, None))


def gradient_with(assignment: Assignment, slips: Slips = ()) -> Gradient:
    """Return the assignment's gradient, with the slips put in."""
    return lambda theta, batch: known.gradient(assignment, theta, assignment.lam, slips, batch)


def path_to_draw(assignment: Assignment, gradient: Gradient, slips: Slips = ()) -> Array:
    """Return θ at each of the assignment's steps, or at as many as can be drawn quickly."""
    return np.array(list(islice(descend(assignment, gradient, slips), _drawn(assignment) + 1)))


def _drawn(assignment: Assignment) -> int:
    affordable = DRAWING_WORK / assignment.gradient_work
    storable = MOST_DRAWN / assignment.parameter_count
    return max(1, int(min(assignment.steps, affordable, storable)))


def with_fixed_rate(assignment: Assignment) -> tuple[Assignment, str]:
    """Return the descent to draw, and a note if it is not the assignment's own.

    A line search has no single right path, so gradient descent with a safe α takes its place.
    """
    if assignment.optimizer in FIXED_RATE or assignment.is_perceptron:
        return assignment, ""
    alpha = float(f"{assignment.safe_rate():.1g}")
    note = say("The picture is of gradient descent with α = {alpha}.", alpha=num(alpha))
    return assignment.with_steps(optimizer="gd", alpha=alpha, schedule=()), note


def without_overshoot(assignment: Assignment) -> Assignment:
    """Give up an α that is too long for the data, so that `with_fixed_rate` chooses another."""
    if assignment.optimizer != "gd" or assignment.is_network or assignment.schedule:
        return assignment
    if assignment.alpha <= 2 * assignment.safe_rate():
        return assignment
    return assignment.with_steps(optimizer="normal")


def right_paths(assignment: Assignment) -> Paths:
    """Return the right run alone, for work that has no path of its own."""
    assignment, _ = with_fixed_rate(assignment)
    if assignment.is_perceptron:
        steps = _drawn(assignment)
        run = pla(assignment.X, assignment.y, assignment.start, steps, eta=assignment.alpha)
        right = run.weights
    else:
        right = path_to_draw(assignment, gradient_with(assignment))
    return Paths(np.arange(len(right)), right)
