"""One of the seven methods with its settings, run on any cost from one start or from many."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from mlviz.learn.optimizers import FIXED_RATE, Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.models.objective import Cost
from mlviz.models.training import afford
from mlviz.progress import tick
from mlviz.words import say

USUAL_SEARCHES = 20  # steps, from a start to its minimum


@dataclass(frozen=True)
class Optimiser:
    method: str
    alpha: float
    steps: int
    flatter: float  # c₂ of the line search

    def problem(self, J: Cost) -> Problem:
        return Problem(_fenced(J) if J.found else J.f, self.alpha, J.hessian, self.flatter)

    def work(self, J: Cost) -> float:
        """Each evaluation has a fixed price, and one for each row."""
        return self.steps * ((J.rows + 1000) * (len(J.start) + 30) + J.price)

    def run(self, J: Cost) -> Run:
        run = minimise(self.problem(J), J.start, self.method, self.steps, tick=tick)
        return replace(run, stop="diverged") if J.ran_away(run.thetas[-1]) else run

    def work_from_many(self, J: Cost, starts: int) -> float:
        """A line search nearly always ends early, so `in_turn` counts any further steps."""
        steps = self.steps if self.method in FIXED_RATE else min(self.steps, USUAL_SEARCHES)
        return starts * steps * self._step_from_many(J)

    def _step_from_many(self, J: Cost) -> float:
        each = (J.rows + 1) * (len(J.start) + 30) + J.price / 100
        return each + (self.method not in FIXED_RATE) * (5e4 + 3 * J.price)

    def together(self, J: Cost, thetas: Array, shown: Array) -> tuple[Array, Array]:
        """At the steps shown, the places (frames, 2, starts) and the costs (frames, starts).

        A fixed-rate rule treats each θⱼ alike, so it moves a whole array of starts as it would one.
        """
        problem = Problem(J.survey, self.alpha)  # type: ignore[arg-type]
        wanted, paths, costs = set(shown.tolist()), [], []
        for t, step in enumerate(islice(FIXED_RATE[self.method](problem, thetas), self.steps + 1)):
            tick(t / self.steps)
            if t in wanted:
                paths.append(step.theta[[*J.pair]])
                costs.append(step.cost)
        return np.array(paths), np.array(costs)

    def in_turn(self, J: Cost, thetas: Array) -> list[Run]:
        """A line search needs one start at a time."""
        problem, runs, taken = self.problem(J), [], 0
        for k, start in enumerate(thetas.T):
            tick(k / thetas.shape[1])
            runs.append(minimise(problem, start, self.method, self.steps))
            taken += runs[-1].steps
            afford(taken * self._step_from_many(J), say("Take fewer steps."))
        return runs


def _fenced(J: Cost) -> Objective:
    """A formula, with a slope of 0 far off its map, so that a run that falls for ever ends.

    At a kink a line search can take any number of trials, so the work is counted as it is done.
    """
    calls = 0

    def f(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        calls += 1
        if calls % 1024 == 0:
            afford(calls * (J.price + 1e4), say("Take fewer steps."))
        cost, gradient = J.f(theta)
        return cost, 0 * theta if J.ran_away(theta) else gradient

    return f
