"""Marking a student's cost or gradient function, by calling it where slips show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.calling import Caller, Failure, callers
from mlviz.homework.descent import Slope, walk
from mlviz.homework.marking import Marking, Paths, Reading
from mlviz.homework.printed import digits_of, last_place
from mlviz.homework.slips import Slips
from mlviz.learn.network import OUTPUTS
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.perceptron import pla
from mlviz.learn.run import Array
from mlviz.words import say, sentences
from mlviz.words.numbers import num, subscript, vector

EXACT = 1e-11  # shares of the terms' size: double precision,
SINGLE = 3e-5  # single precision,
GUARDED = 5e-4  # and a log loss with a small number added inside its logarithms
LARGEST_SCORE = 4  # so that no plain log(sigmoid(z)) loses digits
DESCENT_WORK = 2e9  # operations, for the descent that is drawn
MOST_KEPT = 1e6  # its steps × parameters
NOT_A_SLIP = ("count", "criterion", "first")  # other right answers, for the perceptron


def probes_of(a: Assignment) -> list[tuple[Array, float]]:
    """(θ, λ) with no θⱼ = 0. λ goes from 0 to where the penalty outweighs the errors."""
    rng, reach = np.random.default_rng(0), np.abs(a.X).max(axis=0)
    reach = np.where(reach > 0, reach, 1)
    linear = a.shape.output == OUTPUTS["linear"]
    heavy = float(f"{3 * a.m * max(1, reach.max()) ** 2:.1g}")
    probes = []
    for k, lam in enumerate([a.lam, 0.0, 0.0, 2.5, 3.0 * a.m, 7.0 * a.m, heavy]):
        theta = rng.uniform(0.4, 1.6, a.width) * rng.choice([-1, 1], a.width)
        Thetas = a.shape.matrices(theta)
        Thetas[0] /= np.maximum(reach, 1) if k == 5 else reach
        for Theta in Thetas:
            Theta *= min(1, 2 / np.sqrt(Theta.shape[1]))
        if a.is_perceptron:  # a boundary through the data
            theta[0] -= np.mean(a.X @ theta) + 0.01 * np.std(a.X @ theta)
        largest = np.abs(a.scores(theta)).max() or 1
        Thetas[-1] *= (
            (np.abs(a.Y).max() or 1) / largest if linear else min(1, LARGEST_SCORE / largest)
        )
        probes.append((theta, lam))
    return probes


@dataclass(frozen=True)
class Answers:
    """What a function gave at each probe."""

    reading: Reading
    caller: Caller
    probes: list[tuple[Array, float]]
    values: Array  # (probes, 1 or width)

    @cached_property
    def unit(self) -> Array:
        """A function may round what it returns, though not to whole numbers."""
        unit = last_place(self.values, digits_of(self.values), by_row=False)
        return np.where(unit <= np.maximum(0.011, 0.0011 * np.abs(self.values)), unit, 0)

    def expected(self, slips: Slips, theta: Array, lam: float) -> Array:
        a, part = self.caller.a, self.caller.part
        if a.is_perceptron:
            return _perceptron(a, part, theta, slips)
        return np.atleast_1d(
            (known.cost if part == "cost" else known.gradient)(a, theta, lam, slips)
        )

    def misses(
        self, slips: Slips, exact: bool = False, fixed: float | None = None
    ) -> Iterator[Array]:
        """At each probe, which numbers differ from those with the slips, and with any fixed λ."""
        a, is_cost = self.caller.a, self.caller.part == "cost"
        guarded = is_cost and a.shape.output == OUTPUTS["logistic"] and not a.is_perceptron
        share = EXACT if exact else GUARDED if guarded else SINGLE
        for (theta, lam), value, unit in zip(self.probes, self.values, self.unit, strict=True):
            right = self.expected(slips, theta, lam if fixed is None else fixed)
            size = np.abs(right) + (0 if is_cost else a.slope_size)
            yield ~(np.abs(value - right) <= share * size + unit * (not exact))

    def fit(self, slips: Slips, exact: bool = False, fixed: float | None = None) -> bool:
        return not any(miss.any() for miss in self.misses(slips, exact, fixed))

    def fixed_lambda(self) -> float:
        """The λ that would explain the answer at a probe with λ = 0."""
        theta, _ = self.probes[1]
        plain = self.expected((), theta, 0)
        penalty = self.expected((), theta, 1e6) - plain
        return float(1e6 * penalty @ (self.values[1] - plain) / (penalty @ penalty))


def _perceptron(a: Assignment, part: str, w: Array, slips: Slips) -> Array:
    """The share of mistakes, and the slope of the mean of max(0, −y·wᵀx)."""
    y = (a.y + 1) / 2 if "zero-one-labels" in slips else a.y
    margins = y * (a.X @ w)
    wrong = np.flatnonzero(margins <= 0 if "wrong-sign:test" not in slips else margins > 0)
    factor = (1 if "count" in slips else 1 / a.m) * (-1 if "wrong-sign" in slips else 1)
    if part == "cost":
        return np.array([factor * (-margins[wrong].sum() if "criterion" in slips else len(wrong))])
    pulls = (a.X if "missing-label" in slips else y[:, None] * a.X)[wrong]
    slope = -factor * pulls[: 1 if "first" in slips else None].sum(axis=0)
    return np.asarray(slope * a.shape.penalised if "frozen-bias" in slips else slope)


def _candidates(a: Assignment, part: str) -> list[list[Slips]]:
    """The right answers, then those with one slip, then those with two."""
    if a.is_perceptron:
        forms: list[Slips] = [(), ("count",), ("count", "first")]
        slips = ["wrong-sign", "wrong-sign:test", "zero-one-labels", "missing-label", "frozen-bias"]
        forms += [("criterion",), ("criterion", "count")] * (part == "cost")
        return [forms, [(slip, *form) for slip in slips for form in forms], []]
    slips = known.of_cost(a) if part == "cost" else known.of_gradient(a)
    bases: list[Slips] = [(), ("missing-penalty",)] if a.lam == 0 else [()]
    singles = [
        (slip, *base) for base in bases for slip in slips if slip != "missing-penalty" or a.lam
    ]
    doubles = [(*pair, *base) for base in bases for pair in known.pairs(slips)]
    return [bases, singles, doubles]


def mark_function(function: Callable[..., Any], part: str, readings: Sequence[Reading]) -> Marking:
    answered, failures = list[Answers](), list[Failure]()
    for reading in readings:
        a, probes = reading.assignment, probes_of(reading.assignment)
        for caller in callers(function, part, a):
            try:
                values = np.array([caller(theta, lam) for theta, lam in probes])
            except Failure as failure:
                failures.append(failure)
                continue
            answered.append(Answers(reading, caller, probes, values))
            for form in _candidates(a, part)[0]:
                if answered[-1].fit(form, exact=True):
                    return _marking(answered[-1], form)
    if not answered:
        return Marking(part, readings[0], (failures[0].slip,), evidence=str(failures[0]))
    for exact, level in [(True, 1), (True, 2), (False, 0), (False, 1), (False, 2)]:
        for answers in answered:
            a = answers.caller.a
            for slips in _candidates(a, part)[level]:
                if answers.fit(slips, exact):
                    return _marking(answers, slips, exact)
            lam = answers.fixed_lambda() if level == 1 and not a.is_perceptron else 0
            if lam > 0 and answers.fit((), exact, float(f"{lam:.3g}")):
                slip = "penalty-in-error" if part == "cost" else "fixed-lambda"
                return _marking(answers, (slip,), exact)
    return _marking(answered[0], ("unknown",))


def _marking(answers: Answers, slips: Slips, exact: bool = False) -> Marking:
    caller, notes = answers.caller, answers.caller.notes
    a, base = caller.a, tuple(slip for slip in slips if slip in NOT_A_SLIP)
    if a.lam == 0 and "missing-penalty" in slips:
        base = ("missing-penalty",)
        notes += (say("Your function has no penalty, and with λ = 0 it needs none."),)
    names = known.names(tuple(slip for slip in slips if slip not in base))
    marking = Marking(caller.part, answers.reading, names, notes=notes)
    if names:
        marking = replace(marking, evidence=_evidence(answers, base, exact))
    if caller.part == "cost" or a.is_perceptron:
        return marking
    precise = exact or any(not miss.all() for miss in answers.misses((), exact=True))
    precise = precise and digits_of(answers.values).max() > 10
    paths, note = _descent(caller, (1e-9 if precise else SINGLE) if names else None)
    if names and paths.wrong is None and a.lam == 0:
        hidden = say("It does not show in this descent, where λ = 0.")
        marking = replace(marking, evidence=sentences(marking.evidence, hidden))
    return replace(marking, paths=paths, notes=(*notes, *filter(None, [note])))


def _evidence(answers: Answers, base: Slips, exact: bool) -> str:
    """The first probe that shows the slip plainly, or else at all."""
    misses = list(answers.misses(base))
    if not np.any(misses):
        misses = list(answers.misses(base, exact))
    k = int(np.any(misses, axis=1).argmax())
    (theta, lam), j = answers.probes[k], int(misses[k].argmax())
    theirs, right = answers.values[k, j], answers.expected(base, theta, lam)[j]
    digits = next((d for d in range(4, 15) if num(theirs, d) != num(right, d)), 4)
    return say(
        "At θ = {theta} and λ = {lam}, your {quantity} is {theirs}, and it should be {right}.",
        theta=vector(theta, 3, most=3),
        lam=num(lam),
        quantity="J" if answers.caller.part == "cost" else f"∂J/∂θ{subscript(j)}",
        theirs=num(theirs, digits),
        right=num(right, digits),
    )


def _steps_of(a: Assignment) -> int:
    return max(1, int(min(a.steps, DESCENT_WORK / a.work, MOST_KEPT / a.width)))


def _path(a: Assignment, slope: Slope) -> Array:
    return np.array(list(islice(walk(a, slope), _steps_of(a) + 1)))


def plain_descent(a: Assignment) -> tuple[Assignment, str]:
    """The descent to draw. A line search has no single right path, so it gives way to steps."""
    if a.optimizer in FIXED_RATE or a.is_perceptron:
        return a, ""
    alpha = float(f"{a.safe_rate():.1g}")
    note = say("The picture is of gradient descent with α = {alpha}.", alpha=num(alpha))
    return a.but(optimizer="gd", alpha=alpha, schedule=()), note


def without_overshoot(a: Assignment) -> Assignment:
    """For a page's own α on a visitor's data. If it is too long, `plain_descent` chooses one."""
    plain = a.optimizer == "gd" and not a.is_network and not a.schedule
    return a.but(optimizer="normal") if plain and a.alpha > 2 * a.safe_rate() else a


def right_paths(a: Assignment) -> Paths:
    """The right run alone, for work that has no path of its own."""
    a, _ = plain_descent(a)
    if a.is_perceptron:
        right = pla(a.X, a.y, a.start, _steps_of(a), eta=a.alpha).weights
    else:
        right = _path(a, lambda theta, rows: known.gradient(a, theta, a.lam, (), rows))
    return Paths(np.arange(len(right)), None, right)


def _descent(caller: Caller, share: float | None) -> tuple[Paths, str]:
    """A step is wrong if the slope that it took is off by `share`. None: the function is right."""
    (a, note), wrong = plain_descent(caller.a), list[bool]()

    def slope(theta: Array, rows: Array | slice) -> Array:
        right = known.gradient(a, theta, a.lam, (), rows)
        try:
            theirs = caller(theta, a.lam * len(a.y[rows]) / a.m, rows)
        except Failure:
            theirs = np.full(a.width, np.nan)
        slack = (share or np.inf) * (np.abs(right) + a.slope_size)
        wrong.append(
            bool(share and np.isfinite(right).all() and not (abs(theirs - right) <= slack).all())
        )
        return theirs

    theirs = _path(a, slope)
    first = next((k + 1 for k in range(len(theirs) - 1) if wrong[k]), None)
    return replace(right_paths(a), theirs=theirs, wrong=first), note
