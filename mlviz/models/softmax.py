"""Softmax regression: one model for all K classes, solved by Newton's method."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import multiclass, softmax
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.numerics.whitening import round_units
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.learn.separation import grows_without_end
from mlviz.models.contract import Finding, Fit
from mlviz.models.logistic import EXACT_STEPS, WEAK_PENALTY, step_work
from mlviz.progress import in_turn, tick

ENOUGH_STEPS = 40  # to reach the optimum from any start
LEAST_WARM_PENALTY = 1e-6  # below it, the θ that is reached may depend on the start


@dataclass(frozen=True)
class ClassWeights:
    """One θ for each class. A class with no training examples has none, and scores −∞."""

    own: Array  # (records, classes, n + 1), in the data's own units
    classes: Array  # those that have training examples
    class_count: int  # with any that have none

    @property
    def theta(self) -> Array:
        """Each class's final θ, in the data's units."""
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        """Return each class's θᵀx. A class with no training examples scores −∞."""
        scores = np.full((len(records), len(X), self.class_count), -np.inf)
        scores[..., self.classes] = with_bias(X) @ self.own[records].swapaxes(1, 2)
        return scores

    def parameters(self, records: Array) -> Array:
        """Return each class's θ at these records, in the data's units."""
        return np.asarray(self.own[records])

    @property
    def sides(self) -> Array:
        """Each θ speaks for one class against the rest, as in learn.multiclass."""
        return multiclass.one_vs_all(len(self.classes))

    def tally(self, scores: Array) -> multiclass.Tally:
        """Count the votes in scores of (..., classes, examples), so that the highest wins."""
        return multiclass.tally_all(scores)


@dataclass(frozen=True)
class Softmax:
    """Multinomial logistic regression, with scikit-learn's C = 1/λ."""

    lam: float = 1.0
    scale: bool = False
    steps: int = EXACT_STEPS

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of Newton's method on all the classes' weights at once."""
        steps = min(self.steps, 40 if self.lam < WEAK_PENALTY else 15)
        descent = steps * (step_work("newton", m, k * (n + 1)) + 100 * m * k)
        if self.lam:
            return descent
        margins = 400 * m * k * k * (n + 1)  # those of `_has_no_optimum`, counted for their memory
        return max(descent, margins)

    def fit(self, train: Dataset) -> Fit[ClassWeights]:
        """Find the weights that minimise the cross-entropy plus the penalty."""
        return self._fit_from(None, train)

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """From the strongest λ down, start each fit from the one before."""
        if setting != "lam" or self.steps < ENOUGH_STEPS or min(values) < LEAST_WARM_PENALTY:
            return None
        fits: dict[float, Fit[ClassWeights]] = {}

        def solve(lam: float) -> None:
            before = next(reversed(fits.values()), None)
            fits[lam] = replace(self, lam=lam)._fit_from(before, train)

        in_turn(sorted(set(values), reverse=True), solve)
        return [fits[lam] for lam in values]

    def _fit_from(self, before: Fit[ClassWeights] | None, train: Dataset) -> Fit[ClassWeights]:
        classes, y = np.unique(train.y, return_inverse=True)
        scaler = fit_scaler(train.X, self.scale)
        X = with_bias(scaler(train.X))
        Y = np.asfortranarray(np.eye(len(classes))[y])
        _, W = round_units(X, self.lam)  # θ = Wu, and over u the cost is nearly round
        penalty = self.lam / train.m * W[1:].T @ W[1:]
        start = np.zeros((len(classes), W.shape[1]))
        if before:
            start = np.linalg.lstsq(W, scaler.to_scaled_units(before.learned.theta).T)[0].T
        run = self._minimise(X @ W, Y, penalty, start)
        thetas = run.thetas.reshape(run.steps + 1, len(classes), -1) @ W.T
        findings: set[Finding] = set()
        if not self.lam and _has_no_optimum(thetas[-1], X, Y):
            findings.add("no-optimum")
        elif run.stop != "converged":
            findings.add("unfinished")
        return Fit(
            self,
            train,
            ClassWeights(scaler.to_own_units(thetas), classes, len(train.classes)),
            np.arange(run.steps + 1),
            run.costs,
            "max-steps" if findings else "converged",
            findings=frozenset(findings),
            probability=softmax.softmax,
        )

    def _minimise(self, Z: Array, Y: Array, P: Array, start: Array) -> Run:
        """Minimise J over each class's u, which scores Zu and has the penalty ½uᵀPu."""
        K = Y.shape[1]
        width = Z.shape[1]
        penalty_curvature = np.kron(np.eye(K), P)
        # Adding one vector to every class's θ changes no h. Curving that way keeps their sum at 0.
        extra = penalty_curvature + np.kron(np.full((K, K), 1 / K), np.eye(width))

        def f(u: Array) -> tuple[float, Array]:
            U = u.reshape(K, width)
            cost, gradient = softmax.cost_and_gradient(U, Z, Y)
            return cost + (U @ P * U).sum() / 2, (gradient + U @ P).ravel()

        def hessian(u: Array) -> Array:
            return np.asarray(softmax.hessian(u.reshape(K, width), Z) + extra)

        problem = Problem(f, hessian=hessian)
        steps = min(self.steps, EXACT_STEPS)
        return minimise(problem, start.ravel(), "newton", steps, 1e-8, tick)


def _has_no_optimum(Theta: Array, X: Array, Y: Array) -> bool:
    """Say whether J falls for ever. An example has one margin against each rival class."""
    rows, rivals = (Y == 0).nonzero()
    signs = Y[rows] - np.eye(Y.shape[1])[rivals]
    margins = (signs[:, :, None] * X[rows, None, :]).reshape(len(rows), Theta.size)
    return grows_without_end(Theta.ravel(), margins)
