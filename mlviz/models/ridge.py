"""Linear regression on polynomial terms, with a penalty on the squares of the weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import linear
from mlviz.learn.batches import batches
from mlviz.learn.optimizers import FIXED_RATE, Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.exact import exact_fits, exact_work, penalised_mask, width_of
from mlviz.models.landscape import ILL_CONDITIONED, Landscape
from mlviz.models.metrics import half_mse
from mlviz.models.polynomials import Polynomials
from mlviz.models.rates import round_rate
from mlviz.models.rounding import tidy_costs
from mlviz.models.starts import start_of
from mlviz.models.training import afford
from mlviz.progress import in_turn, tick

MOST_RECORDED = 4e6  # steps × parameters, which bounds a run's memory
SEARCH_WORK = 3e9  # a line search usually ends in a few steps, so it is cut off and not refused


@dataclass(frozen=True)
class Descent:
    """What Ridge learns by an optimiser: θ after every step."""

    landscape: Landscape
    run: Run  # its costs are over every training row; its gradients are those stepped on
    alpha: float  # the first, as it was used
    is_solved: bool = False  # its one step is the normal equation's

    @property
    def thetas(self) -> Array:
        """θ at each step, in the units in which it was trained."""
        return self.run.thetas

    @cached_property
    def own(self) -> Array:
        """θ after every step, in the data's own units."""
        own = self.landscape.scaler.to_own_units(self.thetas)
        if self.is_solved:
            own[1] = self.landscape.exact.learned.own[0]  # which has more true digits
        return own

    @property
    def steps_needed(self) -> float:
        """How many steps batch descent would take to converge at this α."""
        landscape = self.landscape
        return landscape.cost.steps_needed(landscape.start, self.alpha, landscape.tolerance)

    @property
    def summary(self) -> dict[str, Any]:
        """What `result` says of the run and its cost function."""
        return {
            "theta": self.own[-1],
            "cost": float(self.run.costs[-1]),
            "steps": self.run.steps,
            "stop": self.run.stop,
            **self.landscape.summary,
        }

    def at(self, records: Array) -> Polynomials:
        """Return the hypothesis after each of these numbers of steps."""
        best = self.landscape.exact.learned
        hypotheses = Polynomials.of(best.terms, best.centre, self.thetas[records])
        if self.is_solved:
            hypotheses.local[records != 0] = best.local[0]
        return hypotheses

    def scores(self, X: Array, records: Array) -> Array:
        """Return the predictions at these records."""
        return self.at(records).scores(X)

    @property
    def is_linear(self) -> bool:
        """Whether there are no terms but the features themselves."""
        return self.landscape.exact.learned.is_linear

    def parameters(self, records: Array) -> Array:
        """Return θ at these records, in the data's units."""
        return np.asarray(self.own[records])


@dataclass(frozen=True)
class Ridge:
    """J = (1/2m)[Σ(θᵀx − y)² + λΣθⱼ²].

    With no optimiser it is solved exactly and learns `Polynomials`; with one, a `Descent`.
    """

    degree: int = 1
    lam: float = 0.0
    scale: bool = False
    penalised: tuple[int, ...] = ()  # the j of each θⱼ that λ is on; by default all but the bias
    optimizer: str = ""
    alpha: float = 0.0  # 0: half the stable limit
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    schedule: tuple[tuple[int, float], ...] = ()
    batch_size: int = 0  # examples a step; 0 is all of them
    seed: int = 0

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of solving exactly, and of any descent."""
        solving = exact_work(m, n, self.degree)
        if not self.optimizer:
            return solving
        width = width_of(n, self.degree)
        rows = min(m, width)
        curvatures = 1.5e5 + m * width * (15 + rows / 16) + rows**2 * width
        return solving + curvatures + self._most_steps(m, width) * self._step_work(m, width)

    def penalty(self, weights: Array) -> float:
        """Return (λ/2)Σθⱼ². Taking √λ first keeps λ = 0 from meeting a square that overflows."""
        return float(((np.sqrt(self.lam) * weights) ** 2).sum() / 2)

    def fit(self, train: Dataset) -> Fit[Any]:
        """Run the chosen optimiser or, if there is none, solve for the optimum."""
        if not self.optimizer:
            return exact_fits([self], train)[0]
        return self._descend(self.landscape(train))

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Fit each value of a setting, where the fits can share their work."""
        models = [replace(self, **{setting: value}) for value in values]
        if not self.optimizer and setting in ("lam", "degree"):
            return exact_fits(models, train)
        if self.optimizer and setting == "alpha":
            landscape = self.landscape(train)
            return in_turn(models, lambda model: model._descend(landscape))
        return None

    def landscape(self, train: Dataset) -> Landscape:
        """Return the cost function on these examples, with its minimum and this model's start."""
        (exact,) = exact_fits([replace(self, optimizer="")], train)
        width = exact.learned.thetas.shape[1]
        start = exact.learned.terms.scaler.to_scaled_units(start_of(self.start, width))
        return Landscape(exact, self.lam * penalised_mask(self.penalised, width), start)

    def in_one_step(self, train: Dataset) -> Fit[Descent]:
        """Solve the normal equation, as a run of one step from the start."""
        afford(replace(self, optimizer="gd", steps=1).work(train.m, train.n, 0))
        return self.solved_on(self.landscape(train))

    def solved_on(self, landscape: Landscape) -> Fit[Descent]:
        """Do as `in_one_step` does, where the cost function is known already."""
        thetas = np.array([landscape.start, landscape.optimum])
        costs = np.array([landscape.cost(landscape.start)[0], landscape.least])
        run = Run(thetas, costs, landscape.cost.gradients(thetas), np.arange(2), "converged")
        solved = Descent(landscape, run, alpha=0.0, is_solved=True)
        return replace(self, optimizer="")._fit_of(solved, frozenset(), {})

    def remedies(self, fit: Fit[Any], finding: Finding) -> Iterator[Changes]:
        """Suggest regularisation for dependent columns, and else a better α, scaling or steps."""
        on_every_weight = {"penalised": ()} if self.penalised else {}
        if finding == "singular" or (finding == "rounding" and self.scale):
            yield {"lam": 1.0, **on_every_weight}
        elif finding == "rounding":
            yield {"scale": True, "lam": 1.0, **on_every_weight}
        else:
            one_rate = {"schedule": ()} if self.schedule else {}
            for alpha in self._other_rates(fit.learned, finding):
                yield {"alpha": round_rate(alpha, 2), **one_rate}
            for changes in self._standardising(fit.learned.landscape):
                yield {**changes, **one_rate}
            if finding == "unfinished":
                yield from self._more_steps(fit.learned)

    def _other_rates(self, descent: Descent, finding: Finding) -> Iterator[float]:
        if self.optimizer not in FIXED_RATE:
            return
        safe = descent.landscape.safe_rate(self.optimizer, self.batch_size)
        if finding == "overshoot":
            for divisor in (1, 4, 16):
                yield min(safe, descent.alpha) / divisor
        elif descent.alpha < safe / 2 and descent.landscape.arrives(safe, self.steps):
            yield safe

    def _standardising(self, landscape: Landscape) -> Iterator[Changes]:
        if self.scale or landscape.cost.narrowness < ILL_CONDITIONED:
            return
        if self.optimizer not in FIXED_RATE:
            yield {"scale": True}
            return
        scaled = replace(self, scale=True).landscape(landscape.exact.train)
        alpha = round_rate(scaled.safe_rate(self.optimizer, self.batch_size) / 2, 2)
        changes = {"scale": True, "alpha": alpha}
        yield changes
        if (steps := scaled.steps_enough(alpha)) and steps > self.steps:
            yield {**changes, "steps": steps}

    def _more_steps(self, descent: Descent) -> Iterator[Changes]:
        if self.optimizer == "gd" and not self.batch_size and not self.schedule:
            steps = descent.landscape.steps_enough(descent.alpha)
        else:
            steps = 10 * self.steps if self.steps <= 1000 else None
        if steps and steps > self.steps:
            yield {"steps": steps}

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
        refuse_over(steps * width, MOST_RECORDED, refusals.RECORDED_STEPS, refusals.FEWER_STEPS)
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
        findings = self._findings(landscape, run, unstable)
        evidence = {}
        if "overshoot" in findings and self.optimizer == "gd" and not self._in_batches(m):
            evidence["stable_rate"] = landscape.cost.stable_rate
        if "unfinished" in findings and landscape.cost.narrowness > ILL_CONDITIONED:
            evidence["condition"] = landscape.cost.narrowness
        return self._fit_of(Descent(landscape, run, alpha), findings, evidence)

    def _fit_of(
        self, descent: Descent, findings: frozenset[Finding], evidence: dict[str, float]
    ) -> Fit[Descent]:
        """Make the Fit of a run, adding what is known of its cost function."""
        run = descent.run
        exact = descent.landscape.exact
        least = float(tidy_costs(descent.landscape.least, exact.train.y))
        return Fit(
            self,
            exact.train,
            descent,
            np.arange(run.steps + 1),
            run.costs,
            run.stop,
            findings=findings | exact.findings,
            evidence={"least_cost": least, **exact.evidence, **evidence},
            loss=half_mse,
        )

    def _on_batches(self, landscape: Landscape) -> Objective:
        """Return an objective with the cost of all the examples and the gradient of a batch."""
        X = np.ascontiguousarray(landscape.X)
        y = landscape.y
        decay = landscape.lambdas / len(y)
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
