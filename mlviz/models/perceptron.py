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
        """The answer at each record, in the data's own units."""
        return self.scaler.to_own_units(self.run.weights[self.answers])

    @property
    def theta(self) -> Array:
        return np.asarray(self.own[-1])

    def scores(self, X: Array, records: Array) -> Array:
        return np.asarray(self.run.weights[self.answers[records]] @ with_bias(self.scaler(X)).T)

    def working(self, x: Array) -> list[str]:
        row = np.append(1, x)
        verdict = (
            say("The score is above 0, so it predicts {name}.", name=self.classes[1])
            if tidy_sum(self.theta, row) > 0
            else say("The score is not above 0, so it predicts {name}.", name=self.classes[0])
        )
        return [f"wᵀx = {written_sum(self.theta, row)}", verdict]


def above_zero(scores: Array) -> Array:
    return (scores > 0).astype(int)


@dataclass(frozen=True)
class Perceptron:
    """Its cost is the share of training rows that are mistakes."""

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
        run = self.steps * max(update_work(m, n + 1), KEEPING * (n + 1))
        proof = self.prove * _proof_work(m, n + 1)
        return run + 20 * m * (n + 1) + (proof if proof <= MOST_PROOF_WORK else 0)

    def fit(self, train: Dataset) -> Fit[Weights]:
        scaler = fit_scaler(train.X, self.scale)
        X, y = with_bias(scaler(train.X)), 2.0 * train.y - 1
        run = self._updates(X, y, scaler.to_scaled_units(start_of(self.start, train.n + 1)))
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
        if self.order == "cyclic":
            return pla(X, y, start, self.steps, None, tick, self.eta)
        rng = np.random.default_rng([self.seed, self.stream, self.run])
        if self.order == "random":
            return pla(X, y, start, self.steps, rng, tick, self.eta)
        cycle = rng.permutation(len(y))
        run = pla(X.take(cycle, axis=0), y[cycle], start, self.steps, None, tick, self.eta)
        return Updates(run.weights, run.mistakes, cycle[run.rows])


def work_of_run(fit: Fit[Weights]) -> float:
    """What a fit took, which is much less than `work` if PLA halted early."""
    return (fit.learned.run.steps + 20) * update_work(fit.train.m, fit.train.n + 1)


def update_work(m: int, width: int) -> float:
    """Roughly the operations in one update, which scores every row and lists the mistakes."""
    return m * (width + 2) / 2 + 4000


def _proof_work(m: int, width: int) -> float:
    return float(m * width**2 + min(m, width) ** 3 * width)


def _proof(X: Array, y: Array, run: Updates) -> Separator | Overlap | None:
    proof = separate(X, y, tick) if _proof_work(*X.shape) <= MOST_PROOF_WORK else None
    if run.stop == "converged" and not isinstance(proof, Separator):
        return widest(X, y, run.weights[-1])
    return proof
