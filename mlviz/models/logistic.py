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
from mlviz.models.whitened import minimise_whitened
from mlviz.progress import in_turn, tick

EXACT_STEPS = 60  # of Newton's method
EXACT_TOLERANCE = 1e-9
WEAK_PENALTY = 1e-3  # below it, Newton's method may need most of those steps
MOST_JUDGING = 5e9  # a run is held against the optimum if finding that is no more work
ILL_CONDITIONED = 1e4  # past this ratio of curvatures, line-search methods are preconditioned
NEAR, FAR = 1e-4, 0.05  # above the least cost: it has arrived, and it is well short
KEEPING = 2500  # the work charged for each θⱼ recorded, which bounds the memory


@dataclass(frozen=True)
class Logistic:
    """With no optimizer named, the fit is the optimum itself, as one record."""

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
        width = term_count(n, self.degree) + 1
        exact = self._exact_work(m, width)
        if not self.optimizer:
            return exact
        steps = min(self.steps, EXACT_STEPS) if self.optimizer == "newton" else self.steps
        if self.in_batches(m):  # each step takes a gradient, and then J over every example
            steps *= 2
        run = max(steps * step_work(self.optimizer, m, width), KEEPING * steps * width)
        return run + (exact if exact <= MOST_JUDGING else 0)

    def fit(self, train: Dataset) -> Fit[Sigmoid]:
        return self._descend(train) if self.optimizer else self.solve(train)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """From the simplest model up, each exact fit starting from the one before."""
        if self.optimizer or setting not in ("lam", "degree"):
            return None
        fits: dict[Any, Fit[Sigmoid]] = {}
        widest = (replace(self, degree=max(values)) if setting == "degree" else self).terms(train)
        X = widest(train.X)

        def solve(value: Any) -> None:
            model, before = replace(self, **{setting: value}), next(reversed(fits.values()), None)
            if not model.lam:
                fits[value] = model.solve(train)
                return
            terms, own = widest.up_to(model.degree), X[:, : term_count(train.n, model.degree) + 1]
            fits[value] = model._solve(train, terms, own, np.zeros(train.n), before)

        in_turn(sorted(set(values), reverse=setting == "lam"), solve)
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

    def prices(self, width: int) -> Array:
        """The λ on each of θ₁ … θₙ."""
        if not self.penalised:
            return np.full(width - 1, float(self.lam))
        return self.lam * np.isin(np.arange(1, width), self.penalised)

    def terms(self, train: Dataset) -> Terms:
        most = MOST_TERMS if self.degree > 1 else MOST_COLUMNS
        return Terms.of(train, self.degree, self.scale, most)

    def problem(self, X: Array, y: Array) -> Problem:
        """J over θ, for rows of terms."""
        lam = self.prices(X.shape[1])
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
        lam = self.prices(X.shape[1])

        def on_next_batch(theta: Array) -> tuple[float, Array]:
            rows = next(deal)
            batch_lam = lam * len(rows) / m  # so that the penalty's factor stays λ/m
            _, gradient = logistic.cost_and_gradient(theta, X[rows], y[rows], batch_lam)
            cost, _ = whole.f(theta)
            return cost, gradient

        return replace(whole, f=on_next_batch)

    def curvatures(self, X: Array) -> Array:
        """The Hessian's eigenvalues at θ = 0, rising. J never curves more sharply than there."""
        width = X.shape[1]
        return np.linalg.eigvalsh(logistic.hessian(np.zeros(width), X, self.prices(width)))

    def ill_conditioned(self, X: Array) -> bool:
        flattest, sharpest = self.curvatures(X)[[0, -1]]
        return bool(sharpest > ILL_CONDITIONED * flattest)

    def _exact_work(self, m: int, width: int) -> float:
        return (40 if self.lam < WEAK_PENALTY else 10) * step_work("newton", m, width)

    def _optimum(self, X: Array, y: Array, start: Array) -> tuple[Array, float, int, bool]:
        """The best θ that Newton's method finds, its J, the steps taken, and whether it arrived."""
        lam = self.prices(X.shape[1])
        if self.lam >= WEAK_PENALTY and (quick := penalised_newton(X, y, lam, start, tick)):
            return *quick, True
        tolerance = EXACT_TOLERANCE if self.lam else TOLERANCE
        run = minimise_whitened(X, y, lam, start, "newton", EXACT_STEPS, tolerance, tick)
        return run.thetas[-1], float(run.costs[-1]), run.steps, run.stop == "converged"

    def _endless(self, theta: Array, X: Array, y: Array) -> bool:
        """Whether the terms that cost nothing can lower J for ever."""
        free = np.append(True, self.prices(len(theta)) == 0)
        return grows_without_end(theta[free], (2 * y - 1)[:, None] * X[:, free])

    def solve(self, train: Dataset, before: Fit[Sigmoid] | None = None) -> Fit[Sigmoid]:
        """The optimum. `before`, a like fit with no more terms, saves steps."""
        centre = np.zeros(train.n)
        if self.lam == 0 and self.degree > 1:  # the same fit, without nearly parallel powers
            mean = train.X.mean(axis=0)
            centre = np.where(np.abs(mean) > 3 * train.X.std(axis=0), mean, 0)
        terms = self.terms(replace(train, X=train.X - centre))
        return self._solve(train, terms, terms(train.X - centre), centre, before)

    def _solve(
        self, train: Dataset, terms: Terms, X: Array, centre: Array, before: Fit[Sigmoid] | None
    ) -> Fit[Sigmoid]:
        y, start = train.y.astype(float), np.zeros(X.shape[1])
        if before and self.lam and before.stop == "converged":
            start[: before.learned.trained.shape[1]] = before.learned.trained[-1]
        theta, cost, steps, arrived = self._optimum(X, y, start)
        findings: set[Finding] = set()
        if self._endless(theta, X, y):
            findings.add("no-optimum")
        elif not arrived:
            findings.add("unfinished")
        return Fit(
            self,
            train,
            Sigmoid(terms, theta[None], centre, train.classes, cost),
            np.array([steps]),
            np.array([cost]),
            "max-steps" if findings else "converged",
            findings=frozenset(findings),
            probability=class_probabilities,
            loss=binary_log_loss,
        )

    def _descend(self, train: Dataset) -> Fit[Sigmoid]:
        terms = self.terms(train)
        X, y = terms(train.X), train.y.astype(float)
        start = terms.scaler.to_scaled_units(start_of(self.start, X.shape[1]))
        searches = self.optimizer in LINE_SEARCH
        whitened = searches and train.n <= MOST_TERMS  # past that, whitening is the longer job
        whitened = whitened and (self.precondition or self.ill_conditioned(X))
        steps = self.steps
        if self.optimizer == "newton":  # it nearly always ends within the steps that `work` counts
            steps = min(steps, max(EXACT_STEPS, int(MOST_JUDGING / step_work("newton", *X.shape))))
        if whitened:
            lam = self.prices(X.shape[1])
            run = minimise_whitened(X, y, lam, start, self.optimizer, steps, tick=tick)
        elif self.in_batches(train.m):  # one batch's gradient can be 0 far from the minimum
            problem = self.stochastic_problem(X, y)
            run = minimise(problem, start, self.optimizer, steps, tolerance=0, tick=tick)
        else:
            run = minimise(self.problem(X, y), start, self.optimizer, steps, tick=tick)
        least, endless = self._least(run, X, y, whitened)
        excess = 0.0 if least is None else run.costs[-1] - least
        # In tiny units the gradient is small everywhere, and that is not convergence.
        short = run.stop == "converged" and (endless or excess > NEAR)
        stop = "max-steps" if short else run.stop
        if self.in_batches(train.m):  # J always wanders, and should still end below its start
            late_costs = run.costs[len(run.costs) // 2 :]
            bounces = run.steps >= 20 and bool(late_costs.mean() > run.costs[0])
        else:
            bounces = self._bounces(run.costs)
        findings: set[Finding] = set()
        evidence = {} if least is None else {"least_cost": least}
        if endless:
            findings.add("no-optimum")
        if stop == "max-steps" and excess > FAR:
            findings.add("unfinished")
        if stop == "diverged" or (stop != "converged" and bounces):
            findings.add("overshoot")
            evidence["stable_rate"] = 2 / self.curvatures(X)[-1]
        return Fit(
            self,
            train,
            Sigmoid(terms, run.thetas, np.zeros(train.n), train.classes, least, whitened),
            np.arange(run.steps + 1),
            run.costs,
            stop,
            findings=frozenset(findings),
            evidence=evidence,
            probability=class_probabilities,
            loss=binary_log_loss,
        )

    def _least(self, run: Run, X: Array, y: Array, whitened: bool) -> tuple[float | None, bool]:
        """The least cost if it is known, and whether no θ reaches it."""
        theta, cost = run.thetas[-1], float(run.costs.min())
        penalised = self.lam >= WEAK_PENALTY and not self.penalised
        exact = self.optimizer == "newton" and whitened and not self.start
        known = run.stop == "converged" and (exact or (penalised and self.optimizer in LINE_SEARCH))
        if not known and self.prove and self._exact_work(*X.shape) <= MOST_JUDGING:
            theta, best, _, known = self._optimum(X, y, np.zeros(X.shape[1]))
            cost = min(cost, best)
        if self.lam == 0 and logistic.separates(theta, X, y):
            return 0.0, True
        return cost if known else None, self._endless(theta, X, y)

    def _bounces(self, costs: Array) -> bool:
        """Momentum and Adam ripple as they settle; plain descent should never go up at all."""
        if self.optimizer in LINE_SEARCH:
            return False
        changed = max((step for step, _ in self.schedule if step < len(costs) - 1), default=0)
        tail = costs[(changed + len(costs) - 1) // 2 :]
        ripple = 1e-9 if self.optimizer == "gd" else 0.02
        return bool((np.diff(tail) > ripple * tail[:-1]).any())


def step_work(optimizer: str, m: int, width: int) -> float:
    """Roughly the operations in one step. A row's logarithm and sigmoid cost about 40."""
    evaluation = m * (width + 40) * (2 if optimizer in LINE_SEARCH else 1)
    matrices = {"newton": width**2 * (m / 15 + width / 4 + 100) + 1e5, "bfgs": 10 * width**2}
    return 2e4 + evaluation + matrices.get(optimizer, 0)
