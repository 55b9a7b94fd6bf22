"""Logistic regression on polynomial terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.limits import MOST_COLUMNS
from mlviz.learn import logistic
from mlviz.learn.features import polynomial, recentring
from mlviz.learn.numerics.whitening import minimise_whitened
from mlviz.learn.optimizers import LINE_SEARCH, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.learn.separation import grows_without_end
from mlviz.models.contract import Finding, Fit
from mlviz.models.starts import start_of
from mlviz.models.sums import tidy_sum, written_sum
from mlviz.models.terms import MOST_TERMS, Terms, term_count
from mlviz.progress import in_turn, tick
from mlviz.words import say
from mlviz.words.numbers import factor, num

EXACT_STEPS = 60  # of Newton's method
EXACT_TOLERANCE = 1e-9
WEAK_PENALTY = 1e-3  # below it, Newton's method may need most of those steps
MOST_JUDGING = 5e9  # a run is held against the optimum if finding that is no more work
ILL_CONDITIONED = 1e4  # past this ratio of curvatures, line-search methods are preconditioned
NEAR, FAR = 1e-4, 0.05  # above the least cost: it has arrived, and it is well short
KEEPING = 2500  # the work charged for each θⱼ recorded, which bounds the memory


@dataclass(frozen=True)
class Sigmoid:
    """h = g(θᵀx) at each record."""

    terms: Terms  # of x − centre
    trained: Array  # (records, terms + 1): θ on those terms, so scaled if scaling is on
    centre: Array  # 0, but for an exact fit with no penalty to powers of features far from 0
    classes: Sequence[str]
    least: float | None = None  # the least cost, or what it falls towards, if that is known
    preconditioned: bool = False

    @cached_property
    def own(self) -> Array:
        """θ at each record, on the raw terms of x."""
        own = self.terms.to_own_units(self.trained)
        return own @ recentring(-self.centre, self.terms.degree).T if self.centre.any() else own

    @property
    def theta(self) -> Array:
        """The last θ, in the data's own units."""
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        return np.asarray(self.trained[records] @ self.terms(X - self.centre).T)

    def working(self, x: Array) -> list[str]:
        theta = self.terms.to_own_units(self.trained[-1])
        row = np.append(1, polynomial((x - self.centre)[None], self.terms.degree))
        z = tidy_sum(theta, row)
        h = float(chances(np.array([float(f"{z:.4g}")]))[0, 1])
        verdict = (
            say("h is at least 0.5, so it predicts {name}.", name=self.classes[1])
            if z >= 0
            else say("h is under 0.5, so it predicts {name}.", name=self.classes[0])
        )
        digits = next((d for d in range(3, 6) if num(h, d) not in ("0.5", "1")), 3)
        sign = "≈" if z and num(h, digits) in ("0", "0.5", "1") else "="
        return [
            f"z = θᵀx = {written_sum(theta, row)}",
            f"h = 1/(1 + exp(−{factor(z)})) {sign} {num(h, digits)}",
            verdict,
        ]


def chances(z: Array) -> Array:
    """The probability of each class, (rows, 2). A small one keeps its digits."""
    return np.asarray(np.exp(-np.logaddexp(0, np.column_stack([z, -z]))))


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

    def work(self, m: int, n: int, k: int) -> float:
        width = term_count(n, self.degree) + 1
        exact = self._exact_work(m, width)
        if not self.optimizer:
            return exact
        steps = min(self.steps, EXACT_STEPS) if self.optimizer == "newton" else self.steps
        run = max(steps * step_work(self.optimizer, m, width), KEEPING * steps * width)
        return run + (exact if exact <= MOST_JUDGING else 0)

    def fit(self, train: Dataset) -> Fit[Sigmoid]:
        return self._descend(train) if self.optimizer else self.solve(train)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """From the simplest model up, each exact fit starting from the one before."""
        if self.optimizer or setting not in ("lam", "degree"):
            return None
        fits: dict[Any, Fit[Sigmoid]] = {}

        def solve(value: Any) -> None:
            before = next(reversed(fits.values()), None)
            fits[value] = replace(self, **{setting: value}).solve(train, before)

        in_turn(sorted(set(values), reverse=setting == "lam"), solve)
        return [fits[value] for value in values]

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

    def curvatures(self, X: Array) -> Array:
        """The Hessian's eigenvalues at θ = 0, rising. J never curves more sharply than there."""
        width = X.shape[1]
        return np.linalg.eigvalsh(logistic.hessian(np.zeros(width), X, self.prices(width)))

    def ill_conditioned(self, X: Array) -> bool:
        flattest, sharpest = self.curvatures(X)[[0, -1]]
        return bool(sharpest > ILL_CONDITIONED * flattest)

    def _exact_work(self, m: int, width: int) -> float:
        return (40 if self.lam < WEAK_PENALTY else 10) * step_work("newton", m, width)

    def _optimum(self, X: Array, y: Array, start: Array) -> Run:
        tolerance = EXACT_TOLERANCE if self.lam else TOLERANCE
        lam = self.prices(X.shape[1])
        return minimise_whitened(X, y, lam, start, "newton", EXACT_STEPS, tolerance, tick)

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
        X, y = terms(train.X - centre), train.y.astype(float)
        start = np.zeros(X.shape[1])
        if before and self.lam and before.stop == "converged":
            start[: before.learned.trained.shape[1]] = before.learned.trained[-1]
        run = self._optimum(X, y, start)
        findings: set[Finding] = set()
        if self._endless(run.thetas[-1], X, y):
            findings.add("no-optimum")
        elif run.stop != "converged":
            findings.add("unfinished")
        learned = Sigmoid(terms, run.thetas[-1:], centre, train.classes, float(run.costs[-1]))
        return Fit(
            self,
            train,
            learned,
            np.array([run.steps]),
            run.costs[-1:],
            "max-steps" if findings else "converged",
            findings=frozenset(findings),
            probability=chances,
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
        else:
            run = minimise(self.problem(X, y), start, self.optimizer, steps, tick=tick)
        least, endless = self._least(run, X, y)
        excess = 0.0 if least is None else run.costs[-1] - least
        # In tiny units the gradient is small everywhere, and that is not convergence.
        short = run.stop == "converged" and (endless or excess > NEAR)
        stop = "max-steps" if short else run.stop
        found: dict[Finding, bool] = {
            "no-optimum": endless,
            "overshoot": stop == "diverged" or (stop != "converged" and self._bounces(run.costs)),
            "unfinished": stop == "max-steps" and excess > FAR,
        }
        return Fit(
            self,
            train,
            Sigmoid(terms, run.thetas, np.zeros(train.n), train.classes, least, whitened),
            np.arange(run.steps + 1),
            run.costs,
            stop,
            findings=frozenset(name for name, holds in found.items() if holds),
            probability=chances,
        )

    def _least(self, run: Run, X: Array, y: Array) -> tuple[float | None, bool]:
        """The least cost if it is known, and whether no θ reaches it."""
        arrived = self.optimizer in LINE_SEARCH and run.stop == "converged"
        if arrived and self.lam >= WEAK_PENALTY and not self.penalised:
            return float(run.costs.min()), self._endless(run.thetas[-1], X, y)
        best = None
        if self._exact_work(*X.shape) <= MOST_JUDGING:
            best = self._optimum(X, y, np.zeros(X.shape[1]))
        theta = (best or run).thetas[-1]
        if self.lam == 0 and logistic.separates(theta, X, y):
            return 0.0, True
        known = best and best.stop == "converged"
        least = float(min(best.costs[-1], run.costs.min())) if best and known else None
        return least, self._endless(theta, X, y)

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
