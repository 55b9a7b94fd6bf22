"""One of the seven methods with its settings, run on any cost from one start or from many."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from mlviz import refusals
from mlviz.learn.optimizers import FIXED_RATE, Problem, Step, minimise, walk
from mlviz.learn.run import Array, Objective, Run
from mlviz.models.objective import Cost
from mlviz.models.training import afford
from mlviz.progress import tick

USUAL_SEARCHES = 20  # steps, from a start to its minimum


@dataclass(frozen=True)
class Optimiser:
    method: str
    alpha: float
    steps: int
    flatter: float  # c₂ of the line search

    @property
    def searches(self) -> bool:
        """Whether a line search chooses the length of each step, and not a learning rate."""
        return self.method not in FIXED_RATE

    def work(self, J: Cost) -> float:
        """Estimate the operations of a run: each step has a fixed part, and one for each row."""
        return self.steps * ((J.rows + 1000) * (len(J.start) + 30) + J.extra_work)

    def run(self, J: Cost) -> Run:
        """Minimise J from its start. A run that ends far off the map has diverged."""
        run = minimise(self._problem(J), J.start, self.method, self.steps, tick=tick)
        return replace(run, stop="diverged") if J.ran_away(run.thetas[-1]) else run

    def retrace(self, J: Cost, run: Run) -> Iterator[Step]:
        """Yield the start and the steps of a run again, with all that the method knew at each."""
        steps = walk(self._problem(J), J.start, self.method)
        for t, step in enumerate(islice(steps, run.steps + 1)):
            tick(t / (run.steps + 1))
            yield step

    def work_from_many(self, J: Cost, starts: int) -> float:
        """Estimate the operations from many starts. A line search nearly always ends early."""
        steps = min(self.steps, USUAL_SEARCHES) if self.searches else self.steps
        return starts * steps * self._step_from_many(J)

    def together(self, J: Cost, thetas: Array, shown: Array) -> tuple[Array, Array]:
        """Return the places (frames, 2, starts) and the costs (frames, starts) at the steps shown.

        A fixed-rate rule treats each θⱼ alike, so it moves a whole array of starts as it would one.
        """
        problem = Problem(J.survey, self.alpha)  # type: ignore[arg-type]
        wanted = set(shown.tolist())
        places = []
        costs = []
        for t, step in enumerate(islice(FIXED_RATE[self.method](problem, thetas), self.steps + 1)):
            tick(t / self.steps)
            if t in wanted:
                places.append(step.theta[list(J.pair)])
                costs.append(step.cost)
        return np.array(places), np.array(costs)

    def in_turn(self, J: Cost, thetas: Array) -> list[Run]:
        """Run from one start at a time, as a line search must, and count the work as it is done."""
        problem = self._problem(J)
        runs = []
        steps_taken = 0
        for k, start in enumerate(thetas.T):
            tick(k / thetas.shape[1])
            runs.append(minimise(problem, start, self.method, self.steps))
            steps_taken += runs[-1].steps
            afford(steps_taken * self._step_from_many(J), refusals.FEWER_STEPS)
        return runs

    def _problem(self, J: Cost) -> Problem:
        return Problem(_fenced(J) if J.found else J.f, self.alpha, J.hessian, self.flatter)

    def _step_from_many(self, J: Cost) -> float:
        work = (J.rows + 1) * (len(J.start) + 30) + J.extra_work / 100
        if self.searches:
            work += 5e4 + 3 * J.extra_work
        return work


def _fenced(J: Cost) -> Objective:
    """Give a formula a slope of 0 far off its map, so that a run that falls for ever ends.

    At a kink a line search can take any number of trials, so the work is counted as it is done.
    """
    calls = 0

    def f(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        calls += 1
        if calls % 1024 == 0:
            afford(calls * (J.extra_work + 1e4), refusals.FEWER_STEPS)
        cost, gradient = J.f(theta)
        if J.ran_away(theta):
            return cost, 0 * theta
        return cost, gradient

    return f
