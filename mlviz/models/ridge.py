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
        return self.land.scaler.to_own_units(self.thetas)

    def at(self, records: Array) -> Polynomials:
        best = self.land.exact.learned
        return Polynomials.of(best.terms, best.centre, self.thetas[records])

    def scores(self, X: Array, records: Array) -> Array:
        return self.at(records).scores(X)

    def working(self, x: Array) -> list[str]:
        return self.at(np.array([-1])).working(x)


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
        if not self.optimizer:
            return exact_work(m, n, self.degree)
        width = width_of(n, self.degree)
        return 1.5 * exact_work(m, n, self.degree) + self._most_steps(m, width) * self._step(
            m, width
        )

    def penalty(self, weights: Array) -> float:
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
        (exact,) = exact_fits([replace(self, optimizer="")], train)
        width = exact.learned.thetas.shape[1]
        start = exact.learned.terms.scaler.to_scaled_units(start_of(self.start, width))
        return Landscape(exact, self.lam * priced(self.penalised, width), start)

    def _in_batches(self, m: int) -> bool:
        return 0 < self.batch_size < m and self.optimizer in FIXED_RATE

    def _step(self, m: int, width: int) -> float:
        if self.optimizer not in FIXED_RATE:
            return 5e4 + width**2 * (10 + width / 3 * (self.optimizer == "newton"))
        return 8e3 + width**2 / 2 + self._in_batches(m) * (1e4 + self.batch_size * (25 + 2 * width))

    def _most_steps(self, m: int, width: int) -> int:
        if self.optimizer in FIXED_RATE:
            return self.steps
        return min(self.steps, int(SEARCH_WORK / self._step(m, width)))

    def _descend(self, land: Landscape) -> Fit[Any]:
        m, width = land.X.shape
        steps, noisy = self._most_steps(m, width), self._in_batches(m)
        remedy = say("Take fewer steps.")
        refuse_over(
            steps * width,
            MOST_RECORDED,
            later("Too large: {n} steps × parameters, and the limit is {most}."),
            remedy,
        )
        alpha = self.alpha or land.safe_rate(self.optimizer, self.batch_size)
        f = self._on_batches(land) if noisy else land.cost
        problem = Problem(f, alpha, lambda _: land.cost.hessian, schedule=self.schedule)
        tolerance = 0 if noisy else land.tolerance
        run = minimise(problem, land.start, self.optimizer, steps, tolerance, tick)
        rate = [alpha, *(rate for step, rate in self.schedule if step < run.steps)][-1]
        run, findings = self._judged(land, run, rate)
        learned, findings = Descent(land, run, alpha), findings | land.exact.findings
        records = np.arange(run.steps + 1)
        return Fit(self, land.exact.train, learned, records, run.costs, run.stop, findings=findings)

    def _on_batches(self, land: Landscape) -> Objective:
        m = len(land.y)
        deal = batches(m, self.batch_size, np.random.default_rng([self.seed, 2]))
        X, y, decay = np.ascontiguousarray(land.X), land.y, land.prices / m

        def on_a_batch(theta: Array) -> tuple[float, Array]:
            rows = next(deal)
            _, slope = linear.cost_and_gradient(theta, X.take(rows, axis=0), y.take(rows))
            return land.cost(theta)[0], slope + decay * theta

        return on_a_batch

    def _judged(self, land: Landscape, run: Run, rate: float) -> tuple[Run, frozenset[Finding]]:
        """A cost that grows too slowly to blow up within the steps allowed has still diverged."""
        if run.stop != "max-steps":
            return run, frozenset(["overshoot"] if run.stop == "diverged" else [])
        costs, late = run.costs, run.costs[len(run.costs) // 2 - 1 :]
        unstable = self.optimizer == "gd" and rate > land.cost.stable_rate
        if unstable and costs[-1] > costs[-2]:
            return replace(run, stop="diverged"), frozenset(["overshoot"])
        # Small batches always wander, and momentum ripples as it settles. Too much of it counts.
        jumps = np.maximum(np.diff(late), 0).mean()
        jumpy = run.steps >= 20 and jumps > 0.3 * max(late.min(), 0.01 * land.y.var()) > 0
        if unstable or (jumpy and (self._in_batches(len(land.y)) or late.mean() > costs[0] / 2)):
            return run, frozenset(["overshoot"])
        short = land.short_of_it(late.min(), costs[0])
        return run, frozenset(["unfinished"] if short else [])
