"""A feed-forward network, for two classes, several classes or a number."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import network_training as training
from mlviz.learn.features import fit_scaler
from mlviz.learn.network import (
    ACTIVATIONS,
    OUTPUTS,
    PENALTIES,
    Architecture,
    log_loss,
    random_start,
)
from mlviz.learn.network_inputs import PLAIN, inputs_of, terms_for
from mlviz.learn.optimizers import FIXED_RATE, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.models.contract import Fit
from mlviz.models.metrics import half_mse
from mlviz.models.network_faults import Evidence
from mlviz.models.network_weights import Weights, Wired
from mlviz.models.sigmoid import class_probabilities
from mlviz.progress import tick

MOST_STEPS = 50_000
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
        """Shape the network for n features and k classes. k is 0 for regression."""
        inputs = len(terms_for(self.inputs, n)) + max(n - 2, 0)
        if not inputs:
            raise refusals.no_inputs()
        outputs = k if k > 2 else 1
        return Architecture(
            (inputs, *self.layers, outputs),
            ACTIVATIONS[self.activation],
            OUTPUTS["logistic" if k else "linear"],
            PENALTIES[self.penalty],
        )

    def batch(self, m: int) -> int:
        """Count the examples that each step looks at, out of m."""
        return min(self.batch_size, m) if self.optimizer in FIXED_RATE else m

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of training, and of measuring the steps that are kept."""
        shape = self.architecture(n, k)
        per_example = shape.count / 18 + 1.6 * sum(shape.sizes)
        per_step = self.batch(m) * per_example + 8_000 * len(shape.sizes) + 8 * shape.count
        if self.optimizer == "bfgs":
            per_step += 1.5 * shape.count**2
        if self.optimizer not in FIXED_RATE:
            per_step *= 2.5  # a line search needs double precision, and several trials
        measuring = (len(self.keep) + 3) * m * per_example
        return self.steps * per_step + measuring

    def fit(self, train: Dataset) -> Fit[Weights]:
        """Train the network from its start, and keep the weights of the chosen steps."""
        wired = self._wire(train)
        run = self._minimise(wired, train)
        steps = np.unique(np.minimum([0, *self.keep, run.steps], run.steps))
        thetas = run.thetas[steps] if run.kept is None else run.thetas
        learned = Weights(wired, run, thetas, train, self.lam)
        with np.errstate(all="ignore"):
            costs = learned.costs
            findings = self.examine(learned).findings if self.diagnose else frozenset()
        return Fit(
            self,
            train,
            learned,
            steps,
            costs,
            run.stop,
            findings=findings,
            probability=class_probabilities if train.classes else None,
            loss=mean_log_loss if train.classes else half_mse,
        )

    def _minimise(self, wired: Wired, train: Dataset) -> Run:
        """Train from the starting weights, on the whole training set or on mini-batches."""
        shape = wired.shape
        X = wired.feed(train.X)
        Y = wired.targets(train.y)
        batch_size = self.batch(train.m)
        if batch_size == train.m:
            objective = training.full_objective(shape, X, Y, self.lam)
            tolerance = TOLERANCE
        else:
            rng = np.random.default_rng([self.seed, 2, self.run])
            objective = training.batch_objective(shape, X, Y, self.lam, batch_size, rng)
            tolerance = 0  # one mini-batch cannot show that the run has converged
        keeps_every_step = self.keep and self.steps * shape.count <= MOST_RECORDED
        keep = None if keeps_every_step else {0, *self.keep}
        problem = Problem(objective, self.alpha, schedule=self.schedule)
        start = self._start(shape)
        return minimise(problem, start, self.optimizer, self.steps, tolerance, tick, keep)

    def _start(self, shape: Architecture) -> Array:
        if self.init == "random":
            return random_start(shape, self.seed, self.run)
        return np.full(shape.count, EQUAL_START if self.init == "equal" else 0.0)

    def examine(self, learned: Weights) -> Evidence:
        """Gather what the findings of a fit rest on."""
        rates = np.full(learned.run.steps if self.optimizer in FIXED_RATE else 0, self.alpha)
        for step, alpha in self.schedule:
            rates[step:] = alpha
        batch_size = self.batch(learned.train.m)
        return Evidence(learned, self.optimizer, self.inputs, self.scale, rates, batch_size)

    def _wire(self, train: Dataset) -> Wired:
        """Fit the scaling to the training set, and refuse what cannot be trained."""
        classes = len(train.classes)
        shape = self.architecture(train.n, classes)
        if self.optimizer == "bfgs":
            refuse_over(shape.count, MOST_BFGS_WEIGHTS, refusals.BFGS_WEIGHTS, refusals.USE_LBFGS)

        terms = terms_for(self.inputs, train.n)
        inputs = inputs_of(train.X, terms)
        y = train.y[:, None]
        largest = max(np.abs(inputs).max(), np.abs(y).max())
        if not largest < LARGEST_INPUT:
            raise refusals.inputs_too_large(LARGEST_INPUT)

        # A line search compares nearly equal costs, so it needs every digit.
        single = self.optimizer in FIXED_RATE and (self.scale or largest <= SINGLE_UP_TO)
        scaler = fit_scaler(inputs, self.scale)
        y_scaler = fit_scaler(y, self.scale and not classes)
        return Wired(shape, terms, scaler, y_scaler, classes, np.float32 if single else np.float64)


def mean_log_loss(scores: Array, y: Array) -> Array:
    """Add up the log losses of the sigmoid outputs, and average over the examples, by record."""
    if scores.ndim == 2:
        return np.asarray(log_loss(scores, y).mean(axis=1))
    one_hot = y[:, None] == np.arange(scores.shape[2])
    return np.asarray(log_loss(scores, one_hot).sum(axis=2).mean(axis=1))
