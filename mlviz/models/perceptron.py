"""The perceptron learning algorithm, with or without a pocket."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.perceptron import Updates, most_updates, pla, pocket
from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap, Separator, separate, widest
from mlviz.models.contract import Changes, Finding, Fit, highest_or_first
from mlviz.models.starts import start_of
from mlviz.models.training import RECORDING_WORK, changed, work_of
from mlviz.models.trials import TRIAL_BUDGET
from mlviz.progress import tick

LARGE_RADIUS = 10  # with a longer x than this, feature scaling may let PLA halt sooner


@dataclass(frozen=True)
class Weights:
    """Record t is the answer after t updates. The run and its proof are in the units trained in."""

    scaler: Scaler
    run: Updates
    answers: Array  # after each update, the step whose w is the answer: itself, or the pocket's
    proof: Separator | Overlap | None  # that the data is linearly separable, or that it is not
    radius: float  # R, the length of the longest x, with its x₀ = 1
    bound: float | None  # the most updates that PLA can take, if there is a margin

    @cached_property
    def of_pla(self) -> Array:
        """PLA's own w after each update, in the data's units."""
        return self.scaler.to_own_units(self.run.weights)

    @property
    def theta(self) -> Array:
        """The last answer, in the data's units."""
        return np.asarray(self.of_pla[self.answers[-1]])

    @cached_property
    def mistakes(self) -> Array:
        """The number of mistakes that each record's answer makes in training."""
        return np.asarray(self.run.mistakes[self.answers])

    @property
    def is_linear(self) -> bool:
        """A perceptron's score is always linear."""
        return True

    def parameters(self, records: Array) -> Array:
        """Return the weights that are the answer at these records, in the data's units."""
        return np.asarray(self.of_pla[self.answers[records]])

    def scores(self, X: Array, records: Array) -> Array:
        """Return wᵀx for the weights that are the answer at these records."""
        weights = self.run.weights[self.answers[records]]
        return np.asarray(weights @ with_bias(self.scaler(X)).T)


@dataclass(frozen=True)
class GivenWeights:
    """Weights that were chosen by hand, a row a record, in the data's units."""

    weights: Array

    @property
    def is_linear(self) -> bool:
        """A perceptron's score is always linear."""
        return True

    def parameters(self, records: Array) -> Array:
        """Return the weights at these records."""
        return np.asarray(self.weights[records])

    def scores(self, X: Array, records: Array) -> Array:
        """Return wᵀx for the weights at these records."""
        return np.asarray(self.weights[records] @ with_bias(X).T)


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
    prove: bool = True  # settle whether a line can separate the examples
    stream: int = 2  # which of the seed's streams of random numbers

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of the updates, and of testing for linear separability."""
        width = n + 1
        work = 20 * m * width + self.steps * max(update_work(m, width), RECORDING_WORK * width)
        if self.prove and _proof_work(m, width) <= TRIAL_BUDGET:
            work += _proof_work(m, width)
        return work

    def fit(self, train: Dataset) -> Fit[Weights]:
        """Run the perceptron learning algorithm, with labels of −1 and +1."""
        scaler = fit_scaler(train.X, self.scale)
        X = with_bias(scaler(train.X))
        y = 2.0 * train.y - 1
        start = scaler.to_scaled_units(start_of(self.start, train.n + 1))
        run = self._updates(X, y, start)
        steps = np.arange(run.steps + 1)
        answers = pocket(run.mistakes) if self.algorithm == "pocket" else steps
        proof = _proof(X, y, run) if self.prove else None
        radius = float(np.sqrt(np.einsum("ij,ij->i", X, X).max()))
        learned = Weights(scaler, run, answers, proof, radius, self._bound(proof, radius, start))
        findings: set[Finding] = set()
        if run.stop != "converged":
            findings.add("not-separable" if isinstance(proof, Overlap) else "unfinished")
        return Fit(
            self,
            train,
            learned,
            steps,
            learned.mistakes / train.m,
            run.stop,
            findings=frozenset(findings),
            classify=highest_or_first,
        )

    def remedies(self, fit: Fit[Weights], finding: Finding) -> Iterator[Changes]:
        """Suggest more updates, or feature scaling, where a trial can tell whether PLA halts."""
        if finding != "unfinished":
            return
        suggestions: list[Changes] = [{"steps": 10 * self.steps}, {"steps": 100 * self.steps}]
        if not self.scale and fit.learned.radius > LARGE_RADIUS:
            suggestions.append({"scale": True})
        for changes in suggestions:
            if work_of(changed(self, **changes), fit.train) <= TRIAL_BUDGET:
                yield changes

    def _bound(self, proof: Separator | Overlap | None, radius: float, w: Array) -> float | None:
        """Return the mistake bound from the start w. A learning rate η is like a start of w/η."""
        if not isinstance(proof, Separator):
            return None
        start = w / self.eta
        length = float(np.linalg.norm(start))
        return most_updates(radius, proof.margin, float(proof.w @ start), length)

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


def with_weights(weights: Array, train: Dataset) -> Fit[GivenWeights]:
    """Return an untrained perceptron that has each row of `weights` as a record."""
    no_steps = np.zeros(len(weights), dtype=int)
    return Fit(
        Perceptron(steps=0), train, GivenWeights(weights), no_steps, classify=highest_or_first
    )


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
    if _proof_work(*X.shape) <= TRIAL_BUDGET:
        proof = separate(X, y, tick)
    if run.stop == "converged" and not isinstance(proof, Separator):
        return widest(X, y, run.weights[-1])
    return proof
