"""The perceptron learning algorithm, with or without a pocket."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.perceptron import Updates, pla, pocket
from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap, Separator, separate, widest
from mlviz.models.contract import Finding, Fit
from mlviz.models.starts import start_of
from mlviz.models.sums import tidy_sum, written_sum
from mlviz.progress import tick
from mlviz.words import say

MOST_PROOF_WORK = 5e8  # past this, whether the data can be separated is left open
KEEPING = 2500  # the work charged for each weight recorded, which bounds the memory


@dataclass(frozen=True)
class Weights:
    """Record t is the answer after t updates. The run is in the units trained in."""

    scaler: Scaler
    run: Updates
    answers: Array  # after each update, the step whose w is the answer: itself, or the pocket's
    classes: Sequence[str]
    proof: Separator | Overlap | None  # that a line can separate the rows, or that none can

    @cached_property
    def own(self) -> Array:
        """Return the answer at each record, in the data's own units."""
        return self.scaler.to_own_units(self.run.weights[self.answers])

    @property
    def theta(self) -> Array:
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        weights = self.run.weights[self.answers[records]]
        return np.asarray(weights @ with_bias(self.scaler(X)).T)

    def working(self, x: Array) -> list[str]:
        row = np.append(1, x)
        verdict = (
            say("The score is above 0, so it predicts {name}.", name=self.classes[1])
            if tidy_sum(self.theta, row) > 0
            else say("The score is not above 0, so it predicts {name}.", name=self.classes[0])
        )
        return [f"wᵀx = {written_sum(self.theta, row)}", verdict]


def above_zero(scores: Array) -> Array:
    """Predict class 1 for a score above 0. A score of exactly 0 gives class 0."""
    return (scores > 0).astype(int)


@dataclass(frozen=True)
class Perceptron:
    """PLA, or the pocket algorithm. The cost is the share of training examples that are wrong."""

    algorithm: str = "pla"  # or "pocket"
    order: str = "cyclic"  # or "random", any mistake; or "shuffled", one random cycle a run
    eta: float = 1.0
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    scale: bool = False
    seed: int = 0
    run: int = 0  # which of the seed's repeated runs
    prove: bool = True  # settle whether a line can separate the rows
    stream: int = 2  # which of the seed's streams of random numbers

    def work(self, m: int, n: int, k: int) -> float:
        width = n + 1
        work = 20 * m * width + self.steps * max(update_work(m, width), KEEPING * width)
        if self.prove and _proof_work(m, width) <= MOST_PROOF_WORK:
            work += _proof_work(m, width)
        return work

    def fit(self, train: Dataset) -> Fit[Weights]:
        scaler = fit_scaler(train.X, self.scale)
        X = with_bias(scaler(train.X))
        y = 2.0 * train.y - 1
        start = scaler.to_scaled_units(start_of(self.start, train.n + 1))
        run = self._updates(X, y, start)
        steps = np.arange(run.steps + 1)
        answers = pocket(run.mistakes) if self.algorithm == "pocket" else steps
        proof = _proof(X, y, run) if self.prove else None
        findings: set[Finding] = set()
        if run.stop != "converged":
            findings.add("not-separable" if isinstance(proof, Overlap) else "unfinished")
        return Fit(
            self,
            train,
            Weights(scaler, run, answers, train.classes, proof),
            steps,
            run.mistakes[answers] / train.m,
            run.stop,
            findings=frozenset(findings),
            classify=above_zero,
        )

    def _updates(self, X: Array, y: Array, start: Array) -> Updates:
        """Run PLA, taking the mistakes in the chosen order."""
        if self.order == "cyclic":
            return pla(X, y, start, self.steps, None, tick, self.eta)
        rng = np.random.default_rng([self.seed, self.stream, self.run])
        if self.order == "random":
            return pla(X, y, start, self.steps, rng, tick, self.eta)
        cycle = rng.permutation(len(y))
        run = pla(X.take(cycle, axis=0), y[cycle], start, self.steps, None, tick, self.eta)
        return Updates(run.weights, run.mistakes, cycle[run.rows])


def work_of_run(fit: Fit[Weights]) -> float:
    """Return the work that a fit took, which is much less than `work` if PLA halted early."""
    return (fit.learned.run.steps + 20) * update_work(fit.train.m, fit.train.n + 1)


def update_work(m: int, width: int) -> float:
    """Estimate the operations in one update, which scores every row and lists the mistakes."""
    return m * (width + 2) / 2 + 4000


def _proof_work(m: int, width: int) -> float:
    return float(m * width**2 + min(m, width) ** 3 * width)


def _proof(X: Array, y: Array, run: Updates) -> Separator | Overlap | None:
    """Prove whether the data is linearly separable. A run that halted is itself a proof."""
    proof = None
    if _proof_work(*X.shape) <= MOST_PROOF_WORK:
        proof = separate(X, y, tick)
    if run.stop == "converged" and not isinstance(proof, Separator):
        return widest(X, y, run.weights[-1])
    return proof
