"""Gradient descent on a sigmoid from several starts at once, under log loss or squared error."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.optimizers import TOLERANCE
from mlviz.learn.run import Array, Stop
from mlviz.learn.stopping import BLOW_UP
from mlviz.models.contract import Finding, Fit
from mlviz.models.logistic import Logistic
from mlviz.models.sigmoid import Sigmoid, class_probabilities
from mlviz.models.starts import start_of
from mlviz.progress import tick

LOSSES = {
    "squared": (logistic.squared_errors, logistic.squared_error_slopes),
    "log": (logistic.label_costs, logistic.label_slopes),
}
CELLS_AT_ONCE = 200_000  # θ × rows
APART = 2e-4  # final costs that differ by this share are not one answer


@dataclass(frozen=True, kw_only=True)
class Paths(Sigmoid):
    """θ after every step, from every start. It predicts by the first start's descent."""

    paths: Array  # (records, starts, n + 1), as trained


@dataclass(frozen=True)
class Descents:
    loss: str = "log"  # or "squared"
    alpha: float = 0.7
    lam: float = 0.0
    scale: bool = False
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    others: tuple[tuple[float, ...], ...] = ()  # more starts, in the units trained in

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of all the descents, and of finding the optimum."""
        each_step = 1e4 + m * (n + 9) * (2 + len(self.others))
        return self.steps * each_step + Logistic().work(m, n, k)

    def costs(self, thetas: Array, X: Array, y: Array) -> Array:
        """Return J at each θ, for any leading axes."""
        losses, _ = LOSSES[self.loss]
        rows = thetas.reshape(-1, X.shape[1])
        sums = []
        blocks = np.array_split(rows, 1 + len(rows) * len(y) // CELLS_AT_ONCE)
        for k, some in enumerate(blocks):
            sums.append(losses(some @ X.T, y).sum(axis=1))
            tick(k / len(blocks))
        penalties = self.lam / 2 * (rows[:, 1:] ** 2).sum(axis=1)
        return np.asarray((np.concatenate(sums) + penalties) / len(y)).reshape(thetas.shape[:-1])

    def fit(self, train: Dataset) -> Fit[Paths]:
        """Find the optimum, and run gradient descent from each start."""
        optimum = Logistic(lam=self.lam, scale=self.scale).fit(train)
        terms = optimum.learned.terms
        X = terms(train.X)
        y = train.y.astype(float)
        first = terms.scaler.to_scaled_units(start_of(self.start, train.n + 1))
        paths, diverged = self._descend(np.array([first, *self.others]), X, y)

        no_optimum = "no-optimum" in optimum.findings
        stop: Stop = "max-steps"
        if diverged:
            stop = "diverged"
        elif self.steps and not no_optimum and self._has_settled(paths[:, 0], X):
            stop = "converged"

        last_costs = self.costs(paths[-6:], X, y)
        rises = np.diff(last_costs, axis=0) > 1e-9 * last_costs[1:] + 1e-12
        findings: set[Finding] = set()
        if no_optimum:
            findings.add("no-optimum")
        if diverged or rises.any():
            findings.add("overshoot")
        # Only log loss is sure to have one minimum, which all the descents should share.
        if self.loss == "log" and np.ptp(last_costs[-1]) > APART * last_costs[-1].min():
            findings.add("unfinished")
        return Fit(
            self,
            train,
            Paths(terms, paths[:, 0], np.zeros(train.n), paths=paths),
            np.arange(len(paths)),
            self.costs(paths[:, 0], X, y),
            stop,
            findings=frozenset(findings),
            probability=class_probabilities,
        )

    def _descend(self, starts: Array, X: Array, y: Array) -> tuple[Array, bool]:
        """Return the paths, cut off where the first of them blows up, and whether one did."""
        _, slopes = LOSSES[self.loss]
        with np.errstate(all="ignore"):  # overflow is a result
            paths = logistic.descend_from(
                starts, X, y, slopes, self.alpha, self.lam, self.steps, tick
            )
        bounded = (np.abs(paths) < BLOW_UP * (1 + np.abs(starts).max())).all(axis=(1, 2))
        if bounded.all():
            return paths, False
        return paths[: max(bounded.argmin(), 1)], True

    def _has_settled(self, path: Array, X: Array) -> bool:
        """Tell whether the last step's gradient was as small as it is only at a minimum."""
        gradient = (path[-1] - path[-2]) / self.alpha
        # In tiny units, or on a saturated sigmoid, the gradient is small far from any minimum.
        h = logistic.sigmoid(X @ path[-1])
        sizes = np.abs(X).max(axis=0).clip(1e-100, 1) * 4 * np.mean(h * (1 - h))
        return bool((np.abs(gradient) < TOLERANCE * sizes).all())
