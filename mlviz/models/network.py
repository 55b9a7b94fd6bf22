"""A feed-forward network, for two classes, several classes or a number."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, SettingError, refuse_over
from mlviz.learn import network_training as training
from mlviz.learn.features import fit_scaler
from mlviz.learn.network import (
    ACTIVATIONS,
    OUTPUTS,
    PENALTIES,
    Architecture,
    random_start,
)
from mlviz.learn.network_inputs import PLAIN, inputs_of, terms_for
from mlviz.learn.optimizers import FIXED_RATE, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.network_faults import Evidence
from mlviz.models.network_weights import Weights, Wired
from mlviz.progress import tick
from mlviz.words import later, say
from mlviz.words.numbers import num

MOST_BFGS_WEIGHTS = 1500  # its matrix has the square of this
LARGEST_INPUT = 1e60
SINGLE_UP_TO = 1e3  # inputs no larger than this pass through the network in single precision
EQUAL_START = 0.5
MOST_RECORDED = 1e6  # steps × weights, up to which a watched run keeps θ at every step


@dataclass(frozen=True)
class Network:
    layers: tuple[int, ...] = (4, 3)
    activation: str = "tanh"
    inputs: tuple[str, ...] = PLAIN
    lam: float = 0.0
    penalty: str = "l2"
    scale: bool = True
    optimizer: str = "adam"
    alpha: float = 0.03
    schedule: tuple[tuple[int, float], ...] = ()
    steps: int = 300
    batch_size: int = 256
    init: str = "random"
    seed: int = 0
    run: int = 0  # which of the seed's random starts
    keep: tuple[int, ...] = ()  # the steps to record, beside the first and the last
    diagnose: bool = True  # look for findings

    def architecture(self, n: int, k: int) -> Architecture:
        """For n features and k classes, or none for a number."""
        inputs = len(terms_for(self.inputs, n)) + max(n - 2, 0)
        if not inputs:
            message = say("Switch on at least one input that this data has, such as x₁.")
            raise SettingError("inputs", message)
        return Architecture(
            (inputs, *self.layers, k if k > 2 else 1),
            ACTIVATIONS[self.activation],
            OUTPUTS["logistic" if k else "linear"],
            PENALTIES[self.penalty],
        )

    def batch(self, m: int) -> int:
        """How many of m rows each step looks at."""
        return min(self.batch_size, m) if self.optimizer in FIXED_RATE else m

    def work(self, m: int, n: int, k: int) -> float:
        shape = self.architecture(n, k)
        a_row = shape.count / 18 + 1.6 * sum(shape.sizes)
        a_step = self.batch(m) * a_row + 8_000 * len(shape.sizes) + 8 * shape.count
        if self.optimizer == "bfgs":
            a_step += 1.5 * shape.count**2
        a_step *= 1 if self.optimizer in FIXED_RATE else 2.5  # double precision, and several trials
        return self.steps * a_step + (len(self.keep) + 3) * m * a_row

    def fit(self, train: Dataset) -> Fit[Weights]:
        wired = self._wire(train)
        shape, X, Y = wired.shape, wired.feed(train.X), wired.targets(train.y)
        if (size := self.batch(train.m)) == train.m:
            objective, tolerance = training.full_objective(shape, X, Y, self.lam), TOLERANCE
        else:
            rng = np.random.default_rng([self.seed, 2, self.run])
            objective, tolerance = training.batch_objective(shape, X, Y, self.lam, size, rng), 0
        if self.init == "random":
            start = random_start(shape, self.seed, self.run)
        else:
            start = np.full(shape.count, EQUAL_START if self.init == "equal" else 0.0)
        problem = Problem(objective, self.alpha, schedule=self.schedule)
        keep = {0, *self.keep}
        every = bool(self.keep) and self.steps * shape.count <= MOST_RECORDED
        run = minimise(
            problem, start, self.optimizer, self.steps, tolerance, tick, None if every else keep
        )
        steps = np.array(sorted({min(step, run.steps) for step in (*keep, run.steps)}))
        learned = Weights(wired, run, run.thetas[steps] if every else run.thetas, train, self.lam)
        with np.errstate(all="ignore"):
            costs = learned.costs
            findings = self.evidence(learned).findings if self.diagnose else frozenset()
        probability = chances if train.classes else None
        return Fit(
            self, train, learned, steps, costs, run.stop, findings=findings, probability=probability
        )

    def evidence(self, learned: Weights) -> Evidence:
        """What the findings of a fit rest on."""
        rates = np.full(learned.run.steps if self.optimizer in FIXED_RATE else 0, self.alpha)
        for step, alpha in self.schedule:
            rates[step:] = alpha
        return Evidence(
            learned, self.optimizer, self.inputs, self.scale, rates, self.batch(learned.train.m)
        )

    def _wire(self, train: Dataset) -> Wired:
        classes, terms = len(train.classes), terms_for(self.inputs, train.n)
        shape = self.architecture(train.n, classes)
        if self.optimizer == "bfgs":
            remedy = say("L-BFGS has no such limit.")
            refuse_over(
                shape.count,
                MOST_BFGS_WEIGHTS,
                later("Too large: {n} weights for BFGS, and the limit is {most}."),
                remedy,
            )
        inputs, y = inputs_of(train.X, terms), train.y[:, None]
        largest = max(np.abs(inputs).max(), np.abs(y).max())
        if not largest < LARGEST_INPUT:
            raise InputError(
                say(
                    "The data or its inputs pass {most}. Use larger units.", most=num(LARGEST_INPUT)
                )
            )
        # A line search compares nearly equal costs, so it needs every digit.
        single = self.optimizer in FIXED_RATE and (self.scale or largest <= SINGLE_UP_TO)
        scalers = fit_scaler(inputs, self.scale), fit_scaler(y, self.scale and not classes)
        return Wired(shape, terms, *scalers, classes, np.float32 if single else np.float64)


def chances(scores: Array) -> Array:
    """Each class's probability. Separate sigmoid outputs are divided by their sum."""
    z = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    logs = -np.logaddexp(0, -z)
    h = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(h / h.sum(axis=1, keepdims=True))
