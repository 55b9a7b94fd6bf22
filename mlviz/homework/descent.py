"""Taking the steps of a descent, and holding a history against them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.printed import History
from mlviz.homework.slips import Slips
from mlviz.learn.linear import one_at_a_time_step
from mlviz.learn.network import OUTPUTS
from mlviz.learn.optimizers import FIXED_RATE, Problem
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.progress import tick
from mlviz.words import say

SINGLE, DOUBLE = 1e-7, 1e-14  # the relative rounding in one step
SPREAD = 10  # a history may stray this many times as far as runs that are shaken by that much
OVERFLOW = 1e30  # near the end of single precision
LARGEST_EXPONENT = 80  # past this, a plain exp(z) overflows in single precision
BY_HAND = 12  # rows, up to which the working may have been rounded too

Slope = Callable[[Array, Array | slice], Array]  # ∇J at θ, on some rows


def walk(a: Assignment, slope: Slope, slips: Slips = ()) -> Iterator[Array]:
    """θ at step 0, step 1 and so on. Changing one in place changes the run from there."""
    deal, theta = a.deal(), a.start.copy()
    alpha = 1.0 if "missing-alpha" in slips else a.alpha
    problem = Problem(
        lambda at: (0.0, slope(at, next(deal))),
        alpha,
        schedule=() if "ignored-schedule" in slips else a.schedule,
    )
    if "stale-gradient" in slips:
        first = problem.f(theta)
        problem = replace(problem, f=lambda _: first)
    if "one-at-a-time" in slips:
        for alpha in problem.rates():
            yield theta
            theta = one_at_a_time_step(_on_rows(slope, next(deal)), theta, alpha)
    yield from (step.theta for step in FIXED_RATE[a.optimizer](problem, theta))


def _on_rows(slope: Slope, rows: Array | slice) -> Callable[[Array], tuple[float, Array]]:
    return lambda theta: (0.0, slope(theta, rows))


def at_steps(walker: Iterator[Array], steps: Array) -> Iterator[Array]:
    for before, step in pairwise([-1, *steps.tolist()]):
        yield next(islice(walker, step - before - 1, None))


def overflows(a: Assignment, theta: Array) -> bool:
    """Whether right formulas, plainly written, may give no number from here on."""
    if not np.abs(theta).max() < OVERFLOW:
        return True
    most = OVERFLOW if a.shape.output == OUTPUTS["linear"] else LARGEST_EXPONENT
    return not np.abs(a.scores(theta)).max() < most


class Meter:
    """Counts the operations spent on one history, and holds them to the limit on work."""

    def __init__(self) -> None:
        self.spent = 0.0

    def add(self, work: float) -> None:
        self.spent += work
        if self.spent > training.MOST_WORK:
            training.afford(self.spent, say("Give fewer steps."))
        tick(self.spent / training.MOST_WORK)


@dataclass(frozen=True)
class Attempt:
    """One way in which a history may have been made."""

    a: Assignment
    history: History
    steps: Array  # how many steps lie behind each row
    meter: Meter
    own_units: bool = False
    by_columns: bool = False
    rounded_start: bool = False  # the start is known only from the first row
    slips: Slips = ()

    def shown(self, theta: Array) -> Array:
        theta = self.a.to_own_units(theta) if self.own_units else theta
        return theta[..., self.a.by_columns] if self.by_columns else theta

    def trained(self, row: Array) -> Array:
        row = row[..., np.argsort(self.a.by_columns)] if self.by_columns else row
        return self.a.to_scaled_units(row) if self.own_units else row

    def at_rate(self, alpha: float) -> Attempt:
        return replace(self, a=self.a.but(alpha=alpha))

    def slope(self, theta: Array, rows: Array | slice) -> Array:
        self.meter.add(self.a.work)
        return known.gradient(self.a, theta, self.a.lam, self.slips, rows)

    def path(self, rows: int | None = None) -> Array:
        return np.array(list(at_steps(walk(self.a, self.slope, self.slips), self.steps[:rows])))

    def first_wrong(self, rounding: float) -> int | None:
        """The first row that neither printing nor rounding in the arithmetic can explain."""
        rows, unit = self.history.thetas, self.history.unit
        spreads, spread, reached = self._spreads(rounding), np.zeros(self.a.width), 0
        last = self.a.start
        for k, theta in enumerate(at_steps(walk(self.a, self.slope, self.slips), self.steps)):
            right = self.shown(theta)
            if not np.isfinite(rows[k]).all() or not np.abs(theta).max() < OVERFLOW:
                grew = k > 0 and (overflows(self.a, last) or not np.abs(theta).max() < OVERFLOW)
                modest = np.abs(rows[k]).max() < 1e-6 * min(np.abs(right).max(), OVERFLOW)
                return None if grew and not modest else k
            last = theta
            # Digits that were cut off, and not rounded, leave a number up to a unit nearer to 0.
            cut = (np.abs(right) > np.abs(rows[k])) & (right * rows[k] >= 0)
            gap = np.abs(right - rows[k]) - unit[k] * np.where(cut, 1, 0.5)
            gap -= 4 * rounding * np.abs(right) + self.rounded_start * unit[0] / 2
            if (gap <= 0).all():
                continue
            spread, reached = next(islice(spreads, k - reached, None)), k + 1
            if (gap > SPREAD * spread).any() or not self._near_a_step(k):
                return k
        return None

    def _spreads(self, rounding: float) -> Iterator[Array]:
        """At each row, how far rounding has moved other runs so far. It grows fast in chaos."""
        walkers = [walk(self.a, self.slope, self.slips)]
        walkers += [self._shaken(rounding, seed) for seed in range(3)]
        spread = np.zeros(self.a.width)
        for thetas in zip(*(at_steps(each, self.steps) for each in walkers), strict=True):
            plain, *shaken = self.shown(np.array(thetas))
            spread = np.maximum(spread, np.nan_to_num(np.abs(shaken - plain), nan=np.inf).max(0))
            yield spread

    def _shaken(self, rounding: float, seed: int) -> Iterator[Array]:
        a, rng = self.a, np.random.default_rng(seed)

        def signs() -> Array:
            return np.sign(rng.random(a.width) - 0.5) * rng.uniform(0.7, 1.3, a.width)

        drift = signs()  # rounding can lean the same way at every step

        def slope(theta: Array, rows: Array | slice) -> Array:
            theta += rounding * np.abs(theta) * (signs() if seed else drift / 4)
            exact = self.slope(theta, rows)
            size = a.slope_size * (exact != 0 if a.optimizer == "adam" else 1) + np.abs(exact)
            return np.asarray(exact + rounding * size * (signs() if seed else drift))

        if self.rounded_start:
            row, unit = self.history.thetas[0], self.history.unit[0]
            return walk(a.but(start=self.trained(row + 0.3 * unit * signs())), slope, self.slips)
        return walk(a, slope, self.slips)

    @property
    def memoryless(self) -> bool:
        """Whether each row follows from the one before it, and from nothing else."""
        plain = self.a.optimizer == "gd" and "stale-gradient" not in self.slips
        return plain and not self.a.in_batches

    def step_from(self, row: Array, k: int) -> Array:
        """What row k is if the row before it is `row`."""
        t = self.steps[k - 1]
        later = tuple((0, alpha) for step, alpha in self.a.schedule if step <= t)
        walker = walk(self.a.but(start=self.trained(row), schedule=later), self.slope, self.slips)
        return self.shown(next(islice(walker, 1, None)))

    def _near_a_step(self, k: int) -> bool:
        """In chaos any row is near some run, but it must still follow from the row before."""
        if k == 0 or not self.memoryless or self.steps[k] - self.steps[k - 1] > 1:
            return True
        rows, unit = self.history.thetas, self.history.unit
        right, blur = self.step_from(rows[k - 1], k), unit[k - 1] + SINGLE * np.abs(rows[k - 1])
        slack = unit[k] + 4 * blur + 0.1 * np.abs(right - rows[k - 1]).max()
        if (np.abs(right - rows[k]) <= slack).all():
            return True
        for nudge in np.random.default_rng(k).normal(size=(6, self.a.width)):
            slack = slack + 3 * np.abs(self.step_from(rows[k - 1] + blur * nudge, k) - right)
        own = np.abs(self.shown(self.a.slope_size) - self.shown(0 * right))
        return bool((np.abs(right - rows[k]) <= slack + SPREAD * SINGLE * self.a.alpha * own).all())

    def carried(self) -> bool:
        """Whether each row is a right step from the rounded row before, as in a sum by hand."""
        rows, unit = self.history.thetas, self.history.unit
        if not self.memoryless or (self.steps != np.arange(len(rows))).any():
            return False
        slack = unit * (1 if len(rows) <= BY_HAND else 0.5) + 1e-12 * np.abs(rows)
        return (np.abs(self.shown(self.a.start) - rows[0]) <= slack[0]).all() and all(
            (np.abs(self.step_from(rows[k - 1], k) - rows[k]) <= slack[k]).all()
            for k in range(1, len(rows))
        )

    def _first_move(self) -> Array:
        """The first step for each unit of α, in the history's units."""
        tiny = replace(self.at_rate(1e-6), steps=np.array([1])).path()[0]
        return np.asarray((self.shown(tiny) - self.shown(self.a.start)) / 1e-6)

    def likeness(self) -> float:
        """Up to 1, as the history sets out the way that this run does; more from a known start."""
        moves = self.history.thetas - self.shown(self.a.start)
        theirs, ours = moves[moves.any(axis=1).argmax()], self._first_move()
        cosine = abs(theirs @ ours) / np.linalg.norm(theirs) / np.linalg.norm(ours)
        begun = np.abs(moves[0]).max() <= self.history.unit[0].max() + SINGLE * np.abs(ours).max()
        return round(float(np.nan_to_num(cosine)), 2) + bool(begun) * (2 - self.rounded_start)

    def rates(self) -> Iterator[float]:
        """Values of α that fit the history, roundest first: to its first rows, then to more."""
        rows, start = self.history.thetas, self.shown(self.a.start)
        usable = int(np.argmin(np.r_[np.abs(rows).max(axis=1) < OVERFLOW, False]))
        blur = self.history.unit + self.rounded_start * self.history.unit[0]
        moved = np.abs(rows[:usable] - start)
        if not moved.any():
            return
        blur = blur[:usable] + SINGLE * (np.abs(rows[:usable]) + moved.max(axis=1, keepdims=True))
        blur = np.maximum(blur, 1e-100)
        clear = np.minimum((moved / blur).max(axis=1) * (self.steps[:usable] > 0), 5)
        count = int(clear.argmax()) + 1
        along = self._first_move() / blur[count - 1]
        alpha = along @ ((rows[count - 1] - start) / blur[count - 1]) / (along @ along)
        alpha /= max(self.steps[count - 1], 1)
        tried = {self.a.alpha}
        while 0 < alpha < np.inf:
            alpha, miss, play = self._fitted_rate(alpha, rows[:count], blur[:count])
            if not (miss <= 30 * blur[:count] + 1e-3 * moved[:count].max()).all():
                return
            rates = [*(float(f"{alpha:.{digits}g}") for digits in (1, 2, 3, 6)), alpha]
            if count == usable and (miss <= 2 * blur).all():  # least squares is not least maximum
                shares = sorted(np.linspace(-0.6, 0.6, 25), key=abs)
                rates += [alpha * float(np.exp(share * min(play, 1))) for share in shares]
            for rate in rates:
                if rate not in tried:
                    tried.add(rate)
                    yield rate
            if count == usable:
                return
            count = min(4 * count, usable)

    def _fitted_rate(self, alpha: float, rows: Array, blur: Array) -> tuple[float, Array, float]:
        """Gauss and Newton's method on log α.

        Also gives how far each number is missed, and the change of log α that moves one by a unit.
        """
        for _ in range(12):
            here = self.shown(self.at_rate(alpha).path(len(rows)))
            beside = self.shown(self.at_rate(alpha * (1 + 1e-5)).path(len(rows)))
            slope, miss = ((beside - here) / 1e-5 / blur).ravel(), rows - here
            change = float(np.clip(slope @ (miss / blur).ravel() / (slope @ slope), -0.5, 1))
            if not np.isfinite(change):
                break
            alpha *= 1 + change
            if abs(change) < 1e-7:
                break
        return float(alpha), np.abs(miss), float(1 / np.abs(slope).max())
