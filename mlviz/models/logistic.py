"""Logistic regression on polynomial terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.limits import MOST_COLUMNS
from mlviz.learn import logistic
from mlviz.learn.batches import batches
from mlviz.learn.numerics.penalised_newton import penalised_newton
from mlviz.learn.optimizers import FIXED_RATE, LINE_SEARCH, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.learn.separation import grows_without_end
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.metrics import binary_log_loss
from mlviz.models.sigmoid import Sigmoid, class_probabilities
from mlviz.models.starts import start_of
from mlviz.models.terms import MOST_TERMS, Terms, term_count
from mlviz.models.training import RECORDING_WORK
from mlviz.models.whitened import minimise_whitened
from mlviz.progress import in_turn, tick

EXACT_STEPS = 60  # of Newton's method
EXACT_TOLERANCE = 1e-9
WEAK_PENALTY = 1e-3  # below it, Newton's method may need most of those steps
MOST_JUDGING = 5e9  # a run is held against the optimum if finding that is no more work
ILL_CONDITIONED = 1e4  # past this ratio of curvatures, line-search methods are preconditioned
NEAR = 1e-4  # a run that ends this far above the least cost has arrived
FAR = 0.05  # and one that ends this far above it is well short


@dataclass(frozen=True)
class Logistic:
    """Logistic regression. With no optimizer named, the fit is the optimum, as one record."""

    degree: int = 1
    lam: float = 0.0
    scale: bool = False
    penalised: tuple[int, ...] = ()  # the j of each θⱼ that λ is on; empty: all but the bias
    optimizer: str = ""
    alpha: float = 0.7
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    schedule: tuple[tuple[int, float], ...] = ()
    precondition: bool = False  # a line search: always, and not only where J is ill-conditioned
    prove: bool = True  # hold a run against the optimum, which takes a fit of its own
    batch_size: int = 0  # examples a step; 0 is all of them
    seed: int = 0  # of the order in which the batches come

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of a fit to m examples with n features."""
        width = term_count(n, self.degree) + 1
        exact = self._exact_work(m, width)
        if not self.optimizer:
            return exact
        steps = min(self.steps, EXACT_STEPS) if self.optimizer == "newton" else self.steps
        if self.in_batches(m):  # each step takes a gradient, and then J over every example
            steps *= 2
        run = max(steps * step_work(self.optimizer, m, width), RECORDING_WORK * steps * width)
        if self.prove and exact <= MOST_JUDGING:
            return run + exact
        return run

    def fit(self, train: Dataset) -> Fit[Sigmoid]:
        """Run the chosen optimiser or, if there is none, solve for the optimum."""
        return self._descend(train) if self.optimizer else self.solve(train)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Solve from the simplest model up, starting each fit from the one before."""
        if self.optimizer or setting not in ("lam", "degree"):
            return None
        highest_degree = max(values) if setting == "degree" else self.degree
        all_terms = replace(self, degree=highest_degree).terms(train)
        all_columns = all_terms(train.X)
        before: Fit[Sigmoid] | None = None

        def solve(value: Any) -> Fit[Sigmoid]:
            nonlocal before
            model = replace(self, **{setting: value})
            if model.lam:
                terms = all_terms.up_to(model.degree)
                X = all_columns[:, : term_count(train.n, model.degree) + 1]
                before = model._solve(train, terms, X, np.zeros(train.n), before)
            else:
                before = model.solve(train)
            return before

        simplest_first = sorted(set(values), reverse=setting == "lam")
        fits = dict(zip(simplest_first, in_turn(simplest_first, solve), strict=True))
        return [fits[value] for value in values]

    def quickest(self) -> Logistic:
        """Return a model with the same final θ that records and proves as little as it can."""
        if self.optimizer == "newton" and self.lam and self.steps >= EXACT_STEPS:
            return replace(self, optimizer="", prove=False)
        return replace(self, prove=False)

    def remedies(self, fit: Fit[Sigmoid], finding: Finding) -> Iterator[Changes]:
        """Suggest regularisation where there is no optimum, and else a better way down."""
        if finding == "no-optimum" or not self.optimizer:
            yield {"lam": 0.1}
            yield {"lam": 1.0, "penalised": (), "scale": True}
            return
        if self.optimizer in FIXED_RATE:
            yield from self._better_descents(fit, finding)
            yield {"optimizer": "bfgs"}
        elif self.optimizer != "newton":
            yield {"optimizer": "newton"}
        if finding == "unfinished" and (self.steps < 20 or self.optimizer == "newton"):
            yield {"steps": max(200, min(10 * self.steps, 200_000))}

    def _better_descents(self, fit: Fit[Sigmoid], finding: Finding) -> Iterator[Changes]:
        X = fit.learned.terms(fit.train.X)
        m, width = X.shape
        if not self.scale and self.ill_conditioned(X):
            sharpest = width / 4 + self.lam / m  # no standardised curvature is greater
            yield {"scale": True, "alpha": float(f"{1 / sharpest:.1g}"), "schedule": ()}
        if finding == "overshoot":
            safe = min(fit.evidence["stable_rate"] / 2, self.alpha / 10)
            for alpha in (safe, safe / 10):
                yield {"alpha": float(f"{np.clip(alpha, 1e-30, 1e6):.2g}"), "schedule": ()}

    def lambdas(self, width: int) -> Array:
        """Return the λ on each of θ₁ … θₙ."""
        if not self.penalised:
            return np.full(width - 1, float(self.lam))
        return self.lam * np.isin(np.arange(1, width), self.penalised)

    def terms(self, train: Dataset) -> Terms:
        """Return the polynomial terms, scaled by this training set."""
        most = MOST_TERMS if self.degree > 1 else MOST_COLUMNS
        return Terms.of(train, self.degree, self.scale, most)

    def problem(self, X: Array, y: Array) -> Problem:
        """Return J as a function of θ, for examples given as terms."""
        lam = self.lambdas(X.shape[1])
        return Problem(
            partial(logistic.cost_and_gradient, X=X, y=y, lam=lam),
            self.alpha,
            partial(logistic.hessian, X=X, lam=lam),
            schedule=self.schedule,
        )

    def in_batches(self, m: int) -> bool:
        """Return whether each step looks at only some of the m examples."""
        return 0 < self.batch_size < m and self.optimizer in FIXED_RATE

    def stochastic_problem(self, X: Array, y: Array) -> Problem:
        """Return J over every example, with each gradient taken over the next batch alone."""
        whole = self.problem(X, y)
        m = len(y)
        deal = batches(m, self.batch_size, np.random.default_rng([self.seed, 2]))
        lam = self.lambdas(X.shape[1])

        def on_next_batch(theta: Array) -> tuple[float, Array]:
            rows = next(deal)
            batch_lam = lam * len(rows) / m  # so that the penalty's factor stays λ/m
            _, gradient = logistic.cost_and_gradient(theta, X[rows], y[rows], batch_lam)
            cost, _ = whole.f(theta)
            return cost, gradient

        return replace(whole, f=on_next_batch)

    def curvatures(self, X: Array) -> Array:
        """Return the Hessian's eigenvalues at θ = 0, rising. J curves most sharply there."""
        width = X.shape[1]
        return np.linalg.eigvalsh(logistic.hessian(np.zeros(width), X, self.lambdas(width)))

    def ill_conditioned(self, X: Array) -> bool:
        """Say whether J curves far more sharply one way than another."""
        flattest, sharpest = self.curvatures(X)[[0, -1]]
        return bool(sharpest > ILL_CONDITIONED * flattest)

    def solve(self, train: Dataset, before: Fit[Sigmoid] | None = None) -> Fit[Sigmoid]:
        """Find the optimum. Starting from `before`, a like fit with no more terms, saves steps."""
        centre = np.zeros(train.n)
        if self.lam == 0 and self.degree > 1:  # the same fit, without nearly parallel powers
            mean = train.X.mean(axis=0)
            centre = np.where(np.abs(mean) > 3 * train.X.std(axis=0), mean, 0)
        terms = self.terms(replace(train, X=train.X - centre))
        return self._solve(train, terms, terms(train.X - centre), centre, before)

    def _solve(
        self, train: Dataset, terms: Terms, X: Array, centre: Array, before: Fit[Sigmoid] | None
    ) -> Fit[Sigmoid]:
        y = train.y.astype(float)
        start = np.zeros(X.shape[1])
        if before and self.lam and before.stop == "converged":
            earlier = before.learned.trained[-1]
            start[: len(earlier)] = earlier
        theta, cost, steps, arrived = self._optimum(X, y, start)
        findings: set[Finding] = set()
        if self._has_no_optimum(theta, X, y):
            findings.add("no-optimum")
        elif not arrived:
            findings.add("unfinished")
        return Fit(
            self,
            train,
            Sigmoid(terms, theta[None], centre),
            np.array([steps]),
            np.array([cost]),
            "max-steps" if findings else "converged",
            findings=frozenset(findings),
            probability=class_probabilities,
            loss=binary_log_loss,
        )

    def _exact_work(self, m: int, width: int) -> float:
        usual_steps = 40 if self.lam < WEAK_PENALTY else 10
        return usual_steps * step_work("newton", m, width)

    def _optimum(self, X: Array, y: Array, start: Array) -> tuple[Array, float, int, bool]:
        """Run Newton's method. Return θ, its J, the steps taken, and whether it converged."""
        lam = self.lambdas(X.shape[1])
        if self.lam >= WEAK_PENALTY:
            found = penalised_newton(X, y, lam, start, tick)
            if found:
                return *found, True
        tolerance = EXACT_TOLERANCE if self.lam else TOLERANCE
        run = minimise_whitened(X, y, lam, start, "newton", EXACT_STEPS, tolerance, tick)
        return run.thetas[-1], float(run.costs[-1]), run.steps, run.stop == "converged"

    def _has_no_optimum(self, theta: Array, X: Array, y: Array) -> bool:
        """Say whether the weights that are not regularised can lower J for ever."""
        free = np.append(True, self.lambdas(len(theta)) == 0)
        return grows_without_end(theta[free], (2 * y - 1)[:, None] * X[:, free])

    def _descend(self, train: Dataset) -> Fit[Sigmoid]:
        """Train with the optimiser, and judge where it ended."""
        terms = self.terms(train)
        X = terms(train.X)
        y = train.y.astype(float)
        start = terms.scaler.to_scaled_units(start_of(self.start, X.shape[1]))
        whitened = self._whitens(X, train.n)
        run = self._run(X, y, start, whitened)

        least, no_optimum = self._least(run, X, y, whitened)
        excess = 0.0 if least is None else run.costs[-1] - least
        stop = run.stop
        if stop == "converged" and (no_optimum or excess > NEAR):
            stop = "max-steps"  # in tiny units the gradient is small everywhere

        findings: set[Finding] = set()
        evidence = {} if least is None else {"least_cost": least}
        if no_optimum:
            findings.add("no-optimum")
        if stop == "max-steps" and excess > FAR:
            findings.add("unfinished")
        if stop == "diverged" or (stop != "converged" and self._bounces(run.costs, train.m)):
            findings.add("overshoot")
            evidence["stable_rate"] = 2 / self.curvatures(X)[-1]
        return Fit(
            self,
            train,
            Sigmoid(terms, run.thetas, np.zeros(train.n), preconditioned=whitened),
            np.arange(run.steps + 1),
            run.costs,
            stop,
            findings=frozenset(findings),
            evidence=evidence,
            probability=class_probabilities,
            loss=binary_log_loss,
        )

    def _whitens(self, X: Array, features: int) -> bool:
        """Say whether to search in coordinates that make J round."""
        if self.optimizer not in LINE_SEARCH:
            return False
        if features > MOST_TERMS:  # whitening would take longer than the search
            return False
        return self.precondition or self.ill_conditioned(X)

    def _run(self, X: Array, y: Array, start: Array, whitened: bool) -> Run:
        m, width = X.shape
        steps = self.steps
        if self.optimizer == "newton":  # it nearly always ends within the steps that `work` counts
            affordable = int(MOST_JUDGING / step_work("newton", m, width))
            steps = min(steps, max(EXACT_STEPS, affordable))
        if whitened:
            lam = self.lambdas(width)
            return minimise_whitened(X, y, lam, start, self.optimizer, steps, tick=tick)
        if self.in_batches(m):  # one batch's gradient can be 0 far from the minimum
            problem = self.stochastic_problem(X, y)
            return minimise(problem, start, self.optimizer, steps, tolerance=0, tick=tick)
        return minimise(self.problem(X, y), start, self.optimizer, steps, tick=tick)

    def _least(self, run: Run, X: Array, y: Array, whitened: bool) -> tuple[float | None, bool]:
        """Return the least cost if it is known, and whether no θ reaches it."""
        theta = run.thetas[-1]
        cost = float(run.costs.min())
        is_newton_from_zero = self.optimizer == "newton" and whitened and not self.start
        is_strictly_convex = self.lam >= WEAK_PENALTY and not self.penalised
        is_trusted = is_newton_from_zero or (is_strictly_convex and self.optimizer in LINE_SEARCH)
        is_known = run.stop == "converged" and is_trusted
        if not is_known and self.prove and self._exact_work(*X.shape) <= MOST_JUDGING:
            theta, best, _, is_known = self._optimum(X, y, np.zeros(X.shape[1]))
            cost = min(cost, best)
        if self.lam == 0 and logistic.separates(theta, X, y):
            return 0.0, True
        return (cost if is_known else None), self._has_no_optimum(theta, X, y)

    def _bounces(self, costs: Array, m: int) -> bool:
        """Say whether J still goes up in the second half of the run, by more than is usual."""
        if self.optimizer in LINE_SEARCH:
            return False
        if self.in_batches(m):  # J always wanders, and should still end below its start
            return len(costs) > 20 and bool(costs[len(costs) // 2 :].mean() > costs[0])
        last_step = len(costs) - 1
        last_change = max((step for step, _ in self.schedule if step < last_step), default=0)
        tail = costs[(last_change + last_step) // 2 :]
        ripple = 1e-9 if self.optimizer == "gd" else 0.02  # momentum and Adam ripple as they settle
        return bool((np.diff(tail) > ripple * tail[:-1]).any())


def step_work(optimizer: str, m: int, width: int) -> float:
    """Estimate the operations in one step. An example's logarithm and sigmoid cost about 40."""
    evaluation = m * (width + 40) * (2 if optimizer in LINE_SEARCH else 1)
    on_matrices = 0.0
    if optimizer == "newton":
        on_matrices = width**2 * (m / 15 + width / 4 + 100) + 1e5
    elif optimizer == "bfgs":
        on_matrices = 10 * width**2
    return 2e4 + evaluation + on_matrices
