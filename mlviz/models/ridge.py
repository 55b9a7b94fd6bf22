"""Linear regression on polynomial terms, with a penalty on the squares of the weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import linear
from mlviz.learn.batches import batches
from mlviz.learn.optimizers import FIXED_RATE, Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.models.contract import Finding, Fit
from mlviz.models.exact import exact_fits, exact_work, priced, width_of
from mlviz.models.landscape import Landscape
from mlviz.models.polynomials import Polynomials
from mlviz.models.starts import start_of
from mlviz.progress import in_turn, tick
from mlviz.words import later, say

MOST_RECORDED = 4e6  # steps × parameters, which bounds a run's memory
SEARCH_WORK = 3e9  # a line search usually ends in a few steps, so it is cut off and not refused


@dataclass(frozen=True)
class Descent:
    """What Ridge learns by an optimiser: θ after every step."""

    land: Landscape
    run: Run  # its costs are over every training row; its gradients are those stepped on
    alpha: float  # the first, as it was used

    @property
    def thetas(self) -> Array:
        return self.run.thetas

    @cached_property
    def own(self) -> Array:
        """θ after every step, in the data's own units."""
        return self.land.scaler.to_own_units(self.thetas)

    def at(self, records: Array) -> Polynomials:
        """Return the hypothesis after each of these numbers of steps."""
        best = self.land.exact.learned
        return Polynomials.of(best.terms, best.centre, self.thetas[records])

    def scores(self, X: Array, records: Array) -> Array:
        return self.at(records).scores(X)

    def parameters(self, records: Array) -> Array:
        return np.asarray(self.own[records])


@dataclass(frozen=True)
class Ridge:
    """J = (1/2m)[Σ(θᵀx − y)² + λΣθⱼ²].

    With no optimiser it is solved exactly and learns `Polynomials`; with one, a `Descent`.
    """

    degree: int = 1
    lam: float = 0.0
    scale: bool = False
    penalised: tuple[int, ...] = ()  # the j that pay; by default all but the bias
    optimizer: str = ""
    alpha: float = 0.0  # 0: half the stable limit
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    schedule: tuple[tuple[int, float], ...] = ()
    batch_size: int = 0  # examples a step; 0 is all of them
    seed: int = 0

    def work(self, m: int, n: int, k: int) -> float:
        solving = exact_work(m, n, self.degree)
        if not self.optimizer:
            return solving
        width = width_of(n, self.degree)
        curvatures = solving / 2 + min(m, width) ** 2 * width
        return solving + curvatures + self._most_steps(m, width) * self._step_work(m, width)

    def penalty(self, weights: Array) -> float:
        """Return (λ/2)Σθⱼ². Taking √λ first keeps λ = 0 from meeting a square that overflows."""
        return float(((np.sqrt(self.lam) * weights) ** 2).sum() / 2)

    def fit(self, train: Dataset) -> Fit[Any]:
        if not self.optimizer:
            return exact_fits([self], train)[0]
        return self._descend(self.landscape(train))

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        models = [replace(self, **{setting: value}) for value in values]
        if not self.optimizer and setting in ("lam", "degree"):
            return exact_fits(models, train)
        if self.optimizer and setting == "alpha":
            land = self.landscape(train)
            return in_turn(models, lambda model: model._descend(land))
        return None

    def landscape(self, train: Dataset) -> Landscape:
        """Return the cost function on these examples, with its minimum and this model's start."""
        (exact,) = exact_fits([replace(self, optimizer="")], train)
        width = exact.learned.thetas.shape[1]
        start = exact.learned.terms.scaler.to_scaled_units(start_of(self.start, width))
        return Landscape(exact, self.lam * priced(self.penalised, width), start)

    def _in_batches(self, m: int) -> bool:
        return 0 < self.batch_size < m and self.optimizer in FIXED_RATE

    def _step_work(self, m: int, width: int) -> float:
        evaluation = min(m, width) * width
        if self.optimizer == "newton":
            return 5e4 + 10 * width**2 + width**3 / 3
        if self.optimizer not in FIXED_RATE:
            return 5e4 + 10 * width**2
        if self._in_batches(m):
            return 1.8e4 + evaluation + self.batch_size * (25 + 2 * width)
        return 8e3 + evaluation

    def _most_steps(self, m: int, width: int) -> int:
        if self.optimizer in FIXED_RATE:
            return self.steps
        affordable = int(SEARCH_WORK / self._step_work(m, width))
        return min(self.steps, max(1, affordable))

    def _descend(self, landscape: Landscape) -> Fit[Any]:
        m, width = landscape.X.shape
        steps = self._most_steps(m, width)
        refuse_over(
            steps * width,
            MOST_RECORDED,
            later("Too large: {n} steps × parameters, and the limit is {most}."),
            say("Take fewer steps."),
        )
        alpha = self.alpha or landscape.safe_rate(self.optimizer, self.batch_size)
        if self._in_batches(m):
            objective: Objective = self._on_batches(landscape)
            tolerance = 0.0  # the gradient of one batch may be 0 anywhere
        else:
            objective = landscape.cost
            tolerance = landscape.tolerance
        problem = Problem(
            objective, alpha, lambda _: landscape.cost.hessian, schedule=self.schedule
        )
        run = minimise(problem, landscape.start, self.optimizer, steps, tolerance, tick)

        last_alpha = [alpha, *(rate for step, rate in self.schedule if step < run.steps)][-1]
        unstable = self.optimizer == "gd" and last_alpha > landscape.cost.stable_rate
        if run.stop == "max-steps" and unstable and run.costs[-1] > run.costs[-2]:
            run = replace(run, stop="diverged")  # only too slowly to blow up in these steps
        findings = self._findings(landscape, run, unstable) | landscape.exact.findings
        learned = Descent(landscape, run, alpha)
        records = np.arange(run.steps + 1)
        train = landscape.exact.train
        return Fit(self, train, learned, records, run.costs, run.stop, findings=findings)

    def _on_batches(self, landscape: Landscape) -> Objective:
        """Return an objective with the cost of all the examples and the gradient of a batch."""
        X = np.ascontiguousarray(landscape.X)
        y = landscape.y
        decay = landscape.prices / len(y)
        upcoming = batches(len(y), self.batch_size, np.random.default_rng([self.seed, 2]))

        def on_a_batch(theta: Array) -> tuple[float, Array]:
            rows = next(upcoming)
            _, gradient = linear.cost_and_gradient(theta, X.take(rows, axis=0), y.take(rows))
            return landscape.cost(theta)[0], gradient + decay * theta

        return on_a_batch

    def _findings(self, landscape: Landscape, run: Run, unstable: bool) -> frozenset[Finding]:
        if run.stop == "converged":
            return frozenset()
        if run.stop == "diverged" or unstable or self._keeps_jumping(landscape, run):
            return frozenset(["overshoot"])
        if landscape.short_of_it(_second_half(run.costs).min(), run.costs[0]):
            return frozenset(["unfinished"])
        return frozenset()

    def _keeps_jumping(self, landscape: Landscape, run: Run) -> bool:
        """Tell whether the cost jumps by more than batches or momentum account for."""
        if run.steps < 20:
            return False
        late = _second_half(run.costs)
        mean_rise = np.maximum(np.diff(late), 0).mean()
        tolerable = 0.3 * max(late.min(), 0.01 * landscape.y.var())
        if not mean_rise > tolerable > 0:
            return False
        return self._in_batches(len(landscape.y)) or late.mean() > run.costs[0] / 2


def _second_half(costs: Array) -> Array:
    return costs[len(costs) // 2 - 1 :]
