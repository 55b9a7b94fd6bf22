"""The support vector machine for two classes, with any kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import comb
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.kernels import Kernel
from mlviz.learn.numerics import kernels as fast
from mlviz.learn.numerics import svm, ties
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.progress import in_turn, tick

LARGEST_KERNEL_VALUE = 1e100
MOST_HELD_WHOLE = 2500  # examples whose K, of 50 MB, is shared by a path over C
LARGEST_EASY_C = 1e4  # beyond it, the interior-point start beats that of the neighbouring C
SATURATING = 25  # with C × m below this, most weights α end at C
LAST = np.array([-1])  # as a list of records
ON_HISTOGRAMS = {"chi-square": kernels.chi_square, "intersection": kernels.intersection}


@dataclass(frozen=True)
class SVM:
    """Minimises C × total slack + ½‖w‖², by SMO."""

    kernel: str = "linear"  # or polynomial, gaussian, chi-square, intersection
    c: float = 1.0
    sigma: float = 1.0
    degree: int = 3
    offset: float = 1.0
    scale: bool = False
    steps: int = 20_000
    start_seed: int | None = None  # for random starting weights, in place of zeros
    record: bool = False  # keep every step, and not only the last
    budget: float = 3e8  # operations that a hard problem may take, if that is more than the usual

    @property
    def function(self) -> Kernel:
        """The kernel, as a function of two sets of examples."""
        if self.kernel == "gaussian":
            return partial(fast.gaussian, sigma=self.sigma)
        if self.kernel == "polynomial":
            return partial(fast.polynomial, degree=self.degree, offset=self.offset)
        return ON_HISTOGRAMS.get(self.kernel, kernels.linear)

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate what all but hard problems need, or `budget` if more. The solver stops there."""
        if self.kernel == "linear" and n <= svm.MOST_RANK:
            usual = 2.0 * m * (n + 40) ** 2 + 2e4 * min(m, svm.WHOLE)
        else:
            one_value = 50 + n * (4 if self.kernel in ON_HISTOGRAMS else 0.15)
            usual = 4e4 * m + one_value * m * min(m, 4000)
        return max(2e6 + usual, self.budget)

    def fit(self, train: Dataset) -> Fit[Machine]:
        """Solve the dual problem, from a random start if there is a seed for one."""
        scaler, X = self._inputs(train)
        start = None
        if self.start_seed is not None:
            start = random_start(2.0 * train.y - 1, self.c, self.start_seed)
        return self._solve(train, scaler, X, self._gram(X), start)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Solve at each C or σ, starting from the dual weights of the solve before."""
        if setting not in ("c", "sigma"):
            return None
        scaler, X = self._inputs(train)
        shared: Array | fast.Gram | None = None
        shares: Array | None = None  # β/C
        if setting == "c" and self._is_worth_holding_whole(train.m, values):
            shared = self.function(X, X)
            if values[0] * train.m <= SATURATING:
                shares = saturated_shares(2.0 * train.y - 1)
        elif setting == "c":
            shared = self._gram(X)

        def solve(value: float) -> Fit[Machine]:
            nonlocal shares
            model = replace(self, **{setting: value})  # type: ignore[arg-type]
            K = model._gram(X) if shared is None else shared
            start = None if shares is None else shares * model.c
            fit = model._solve(train, scaler, X, K, start)
            shares = fit.learned.solutions[-1].weights(train.m) / model.c
            return fit

        return in_turn(values, solve)

    def remedies(self, fit: Fit[Machine], finding: Finding) -> Iterator[Changes]:
        """Suggest more steps if they were cut short, and else an easier problem."""
        if finding == "no-boundary":
            return
        if finding == "unfinished" and fit.steps[-1] == self.steps < SVM.steps:
            yield {"steps": SVM.steps}
            return
        yield {"scale": True}
        yield {"c": float(f"{max(self.c / 100, 1e-6):.3g}")}

    def check_magnitude(self, X: Array) -> None:
        """Refuse examples whose kernel values would overflow."""
        largest = np.einsum("ij,ij->i", X, X).max()
        if self.kernel == "polynomial":
            largest = np.float64(largest + self.offset) ** self.degree
        if not largest < LARGEST_KERNEL_VALUE:
            raise refusals.kernel_too_large()

    def _gram(self, X: Array) -> Array | fast.Gram:
        n = X.shape[1]
        ranks = {"linear": n, "polynomial": comb(n + self.degree, self.degree)}
        return svm.gram(self.function, X, ranks.get(self.kernel, 0))

    def _is_worth_holding_whole(self, m: int, Cs: Sequence[float]) -> bool:
        """Say whether solves at these values of C are quicker with all of K made once."""
        is_repaid = self.kernel == "gaussian" and len(Cs) >= 3
        return is_repaid and svm.WHOLE < m <= MOST_HELD_WHOLE and max(Cs) <= LARGEST_EASY_C

    def _inputs(self, train: Dataset) -> tuple[Scaler, Array]:
        scaler = fit_scaler(train.X, self.scale)
        if self.kernel == "linear":  # centring changes only b, and keeps digits
            scaler = Scaler(train.X.mean(axis=0), scaler.deviation)
        X = scaler(train.X)
        self.check_magnitude(X)
        return scaler, X

    def _solve(
        self, train: Dataset, scaler: Scaler, X: Array, K: Array | fast.Gram, start: Array | None
    ) -> Fit[Machine]:
        y = 2.0 * train.y - 1
        work = self.work(train.m, train.n, 2)
        solved = svm.solve(
            K, y, self.c, start=start, steps=self.steps, record=self.record, work=work, tick=tick
        )
        converged = solved.stop == "converged"
        last = solved.solutions[-1]
        findings: set[Finding] = set()
        if last.flat:
            findings.add("no-boundary")
        if not converged:
            findings.add("rounding" if solved.rounded else "unfinished")
        return Fit(
            self,
            train,
            Machine(self, scaler, X, y, train.classes, solved.solutions, converged),
            np.arange(solved.steps + 1) if self.record else np.array([solved.steps]),
            np.array([solution.cost for solution in solved.solutions]),
            solved.stop,
            findings=frozenset(findings),
            evidence={} if converged else {"duality_gap": last.gap},
        )


def saturated_shares(y: Array) -> Array:
    """Return β/C with α = C for all of the rarer class, and for as many of the other."""
    positives = np.flatnonzero(y > 0)
    negatives = np.flatnonzero(y < 0)
    count = min(len(positives), len(negatives))
    shares = np.zeros(len(y))
    shares[positives[:count]] = 1
    shares[negatives[:count]] = -1
    return shares


def random_start(y: Array, C: float, seed: int) -> Array:
    """Draw β = αy with each α between 0 and C, and shrink the heavier class so that Σβ = 0."""
    alpha = np.random.default_rng([seed, 6]).uniform(0, C, len(y))
    totals = np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())
    return np.asarray(y * alpha * totals.min() / totals)


@dataclass(frozen=True)
class Machine:
    """The training examples as the solver saw them, and its state at each record."""

    model: SVM
    scaler: Scaler
    X: Array
    y: Array  # ±1
    classes: Sequence[str]
    solutions: list[Solution]
    converged: bool

    @cached_property
    def _settled(self) -> tuple[Solution, int]:
        model = self.model
        last = self.solutions[-1]
        if model.kernel == "linear":  # from w itself: βᵀKβ loses digits when C is huge
            last = replace(last, norm=float((self.weights(LAST)[0, 1:] ** 2).sum() / 2))
        if not self.converged:
            return last, 0
        return ties.settle(model.function, self.X, self.y, model.c, last, tick)

    @property
    def last(self) -> Solution:
        """The last solution, with support vectors that do not depend on the solver's route."""
        return self._settled[0]

    @property
    def spare(self) -> int:
        """How many examples lie exactly on the margin, and yet are not needed to hold it."""
        return self._settled[1]

    @property
    def flat(self) -> bool:
        """Whether the optimum is w = 0, which gives every example the same score."""
        return self.solutions[-1].flat

    def stack(self, records: Array) -> tuple[Array, Array, Array]:
        """Return the support vectors of any of the records, their β by record, and each b."""
        chosen = [self.solutions[record] for record in records]
        beta = np.zeros((len(self.y), len(chosen)))
        for column, solution in zip(beta.T, chosen, strict=True):
            if not solution.flat:
                column[solution.support] = solution.beta
        rows = np.flatnonzero(beta.any(axis=1))
        return rows, beta[rows], np.array([solution.bias for solution in chosen])

    def scores(self, X: Array, records: Array) -> Array:
        """Return b plus the weighted sum of kernel values, at these records."""
        rows, beta, bias = self.stack(records)
        sums = fast.weighted_sum(self.model.function, self.scaler(X), self.X[rows], beta, tick)
        return np.asarray((sums + bias).T)

    def weights(self, records: Array) -> Array:
        """Return the linear kernel's b and w = Σβᵢxᵢ in the solver's units: (records, n + 1)."""
        rows, beta, bias = self.stack(records)
        w = beta.T @ self.X[rows]
        rounding = 1e-13 * abs(beta.T) @ abs(self.X[rows])
        return np.column_stack([bias, np.where(abs(w) > rounding, w, 0)])

    def thetas(self, records: Array) -> Array:
        """Return the linear kernel's b and w in the data's own units."""
        return self.scaler.to_own_units(self.weights(records))

    @property
    def is_linear(self) -> bool:
        """Whether the kernel is the linear one."""
        return self.model.kernel == "linear"

    def parameters(self, records: Array) -> Array | None:
        """Return θ at these records. Only a linear kernel has one."""
        return self.thetas(records) if self.is_linear else None

    def solution(self, record: int) -> Solution:
        """Return the solver's state at a record. The last one has its ties settled."""
        return self.last if record == len(self.solutions) - 1 else self.solutions[record]

    def dual_weights(self, record: int) -> Array:
        """Return each training example's α at a record."""
        return np.asarray(np.abs(self.solution(record).weights(len(self.y))))

    def joined(self, parts: Sequence[Any]) -> Machine | None:
        """Join fits that have the same kernel, as those at several values of C do."""
        if not all(isinstance(part, Machine) for part in parts):
            return None
        kernels_used = {
            (p.model.kernel, p.model.sigma, p.model.degree, p.model.offset) for p in parts
        }
        if len(kernels_used) > 1 or len({part.model.scale for part in parts}) > 1:
            return None
        return replace(self, solutions=[part.solutions[-1] for part in parts])

    def grid_scores(self, x: Array, y: Array, row: Array, records: Array) -> Array | None:
        """Score a grid quickly: a Gaussian is a product of one factor in x and one in y."""
        if self.model.kernel != "gaussian":
            return None
        sigma = self.model.sigma
        across = (x - self.scaler.mean[0]) / self.scaler.deviation[0]
        up = (y - self.scaler.mean[1]) / self.scaler.deviation[1]
        others = self.scaler(row[None])[0, 2:]
        grids = np.empty((len(records), len(y) * len(x)))
        for grid, record in zip(grids, records, strict=True):
            solution = self.solutions[record]
            vectors = self.X[solution.support]
            nearness = fast.bump((((vectors[:, 2:] - others) / sigma) ** 2).sum(axis=1))
            weights = np.zeros(len(vectors)) if solution.flat else solution.beta * nearness
            bumps = fast.gaussian_sum_on_grid(across, up, vectors[:, :2], weights, sigma)
            grid[:] = bumps.ravel() + solution.bias
        return grids
