"""What a student was asked to compute: the rows, the model and the rule of each step."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.limits import MOST_COLUMNS
from mlviz.learn.batches import batches
from mlviz.learn.features import Scaler, fit_scaler, polynomial, with_bias
from mlviz.learn.network import OUTPUTS, Architecture, random_start
from mlviz.learn.network_inputs import inputs_of, terms_for
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.logistic import Logistic
from mlviz.models.network import EQUAL_START, Network
from mlviz.models.perceptron import Perceptron
from mlviz.models.ridge import Ridge
from mlviz.models.starts import start_of
from mlviz.models.terms import MOST_TERMS, Terms

SAME = Scaler(np.zeros(1), np.ones(1))


@dataclass(frozen=True)
class Assignment:
    """Linear and logistic regression are networks with no hidden layer. θ is in trained units."""

    shape: Architecture
    inputs: Array  # (m, n): the terms, before any scaling
    targets: Array  # (m, outputs), before any scaling; 0 and 1 for classes
    start: Array
    _: KW_ONLY
    alpha: float
    steps: int
    lam: float = 0.0
    only: tuple[int, ...] = ()  # the j of each θⱼ that λ is on; empty: all but the biases
    optimizer: str = "gd"  # one of METHODS, or "normal", "pla" or "pocket"
    schedule: tuple[tuple[int, float], ...] = ()
    batch: int = 0  # rows a step; 0 is all of them
    order: str = "shuffled"  # of the rows, as the perceptron's setting
    seed: tuple[int, ...] = (0,)  # of the shuffle
    whole_batches: bool = False  # the rows left over from a shuffle are skipped
    scaler: Scaler = SAME
    y_scaler: Scaler = SAME
    data: Dataset | None = None
    model: Any = None  # the page's own, for the paths that only it can take
    held: tuple[Array, Array] | None = None  # inputs and targets of the held-out rows

    @cached_property
    def X(self) -> Array:
        return with_bias(self.scaler(self.inputs))

    @cached_property
    def Y(self) -> Array:
        return self.y_scaler(self.targets)

    @property
    def y(self) -> Array:
        """As the student's functions get it."""
        y = self.Y[:, 0] if self.Y.shape[1] == 1 else self.Y
        return 2 * y - 1 if self.is_perceptron else y

    @property
    def m(self) -> int:
        return len(self.inputs)

    @property
    def width(self) -> int:
        return self.shape.count

    @property
    def is_perceptron(self) -> bool:
        return self.optimizer in ("pla", "pocket")

    @property
    def is_network(self) -> bool:
        return len(self.shape.sizes) > 2 or self.shape.sizes[-1] > 1

    @cached_property
    def is_scaled(self) -> bool:
        return bool(self.scaler.mean.any() or (self.scaler.deviation != 1).any())

    @property
    def in_batches(self) -> bool:
        return 0 < self.batch < self.m

    @cached_property
    def penalised(self) -> Array:
        return np.isin(np.arange(self.width), self.only) if self.only else self.shape.penalised

    @property
    def work(self) -> float:
        """Roughly the operations in one gradient."""
        return 1.5e4 * len(self.shape.sizes) + self.m * (self.width + 8 * sum(self.shape.sizes[1:]))

    @cached_property
    def slope_size(self) -> Array:
        """About how large the terms are that each ∂J/∂θⱼ adds up: rounding is a share of it."""
        linear = self.shape.output == OUTPUTS["linear"]
        error, x = (np.abs(self.Y).mean() or 1) if linear else 1, np.abs(self.X).mean(axis=0)
        size = np.full(self.width, 0.2 * error if self.is_network else error, dtype=float)
        self.shape.matrices(size)[0][:] *= x
        return size

    def but(self, **changes: Any) -> Assignment:
        """With another start or rate, and without working out X again."""
        other = copy(self)
        vars(other).update(changes)
        return other

    def scores(self, theta: Array) -> Array:
        return self.shape.forward(theta, self.X.T)[1]

    def deal(self) -> Iterator[Array | slice]:
        """The rows that each step looks at."""
        if not self.in_batches:
            return cycle([slice(None)])
        if self.order == "cyclic":
            return cycle(slice(k, k + self.batch) for k in range(0, self.m, self.batch))
        dealt = batches(self.m, self.batch, np.random.default_rng(self.seed))
        return (rows for rows in dealt if len(rows) == self.batch or not self.whole_batches)

    def to_own_units(self, theta: Array) -> Array:
        theta = theta.copy()
        Thetas = self.shape.matrices(theta)
        Thetas[0][:] = self.scaler.to_own_units(Thetas[0]) if self.is_scaled else Thetas[0]
        Thetas[-1] *= self.y_scaler.deviation
        Thetas[-1][..., 0] += self.y_scaler.mean
        return theta

    def to_scaled_units(self, theta: Array) -> Array:
        theta = theta.copy()
        Thetas = self.shape.matrices(theta)
        Thetas[-1][..., 0] -= self.y_scaler.mean
        Thetas[-1] /= self.y_scaler.deviation
        Thetas[0][:] = self.scaler.to_scaled_units(Thetas[0]) if self.is_scaled else Thetas[0]
        return theta

    def by_population(self) -> Assignment:
        """Standardised as `np.std` does it: with m under the root, and not m − 1."""
        shrink = np.sqrt(1 - 1 / max(self.m, 2))
        scaler = Scaler(self.scaler.mean, shrink * self.scaler.deviation)
        y_scaler = self.y_scaler
        if y_scaler is not SAME:
            y_scaler = Scaler(y_scaler.mean, shrink * y_scaler.deviation)
        other = replace(self, scaler=scaler, y_scaler=y_scaler, model=None)
        if isinstance(self.model, Network):
            return other
        return replace(other, start=other.to_scaled_units(self.to_own_units(self.start)))

    @cached_property
    def by_columns(self) -> Array:
        """θ[by_columns] has each Θ unrolled column by column, as Octave does it."""
        places = self.shape.matrices(np.arange(self.width))
        return np.concatenate([block.T for block in places], axis=None)

    def safe_rate(self) -> float:
        """An α at which descent without hidden layers goes down."""
        bend = 1.0 if self.shape.output == OUTPUTS["linear"] else 0.25
        return float(1 / (bend * np.linalg.norm(self.X, 2) ** 2 + self.lam) * self.m)


def assignment_of(model: Ridge | Logistic | Perceptron | Network, data: Dataset) -> Assignment:
    """The training of one of the pages' models."""
    if isinstance(model, Network):
        return _network(model, data)
    train, degree = data.train, 1 if isinstance(model, Perceptron) else model.degree
    scaler = Terms.of(data, degree, model.scale, MOST_TERMS if degree > 1 else MOST_COLUMNS).scaler
    inputs, held = polynomial(train.X, degree), data.heldout
    output = OUTPUTS["linear" if isinstance(model, Ridge) else "logistic"]
    plain = Assignment(
        Architecture((inputs.shape[1], 1), output=output),
        inputs,
        train.y[:, None].astype(float),
        scaler.to_scaled_units(start_of(model.start, inputs.shape[1] + 1)),
        alpha=0,
        steps=model.steps,
        scaler=scaler,
        data=data,
        model=model,
        held=(polynomial(held.X, degree), held.y[:, None]) if held.m else None,
    )
    if isinstance(model, Perceptron):
        return replace(plain, alpha=model.eta, optimizer=model.algorithm, order=model.order)
    plain = replace(
        plain,
        alpha=model.alpha,
        lam=model.lam,
        only=model.penalised,
        optimizer=model.optimizer or "normal",
        schedule=model.schedule,
    )
    plain = replace(plain, batch=model.batch_size, seed=(model.seed, 2))
    if isinstance(model, Logistic):
        return replace(plain, alpha=model.alpha or plain.safe_rate())
    if not model.alpha:
        training.afford(training.work_of(replace(model, optimizer=""), train))
    alpha = model.alpha or model.landscape(train).safe_rate(model.optimizer, model.batch_size)
    return replace(plain, alpha=alpha, batch=model.batch_size, seed=(model.seed, 2))


def targets_of(data: Dataset) -> Array:
    """(m, outputs): one column for each class, if there are more than two."""
    y, classes = data.y[:, None], len(data.classes)
    return np.asarray(y == np.arange(classes) if classes > 2 else y, dtype=float)


def _network(model: Network, data: Dataset) -> Assignment:
    train, held, terms = data.train, data.heldout, terms_for(model.inputs, data.n)
    shape, inputs = model.architecture(data.n, len(data.classes)), inputs_of(train.X, terms)
    start = np.full(shape.count, EQUAL_START if model.init == "equal" else 0.0)
    return Assignment(
        shape,
        inputs,
        targets_of(train),
        random_start(shape, model.seed, model.run) if model.init == "random" else start,
        alpha=model.alpha,
        steps=model.steps,
        lam=model.lam,
        optimizer=model.optimizer,
        schedule=model.schedule,
        batch=model.batch(train.m),
        seed=(model.seed, 2, model.run),
        whole_batches=True,
        scaler=fit_scaler(inputs, model.scale),
        y_scaler=fit_scaler(train.y[:, None]) if model.scale and not data.classes else SAME,
        data=data,
        model=model,
        held=(inputs_of(held.X, terms), targets_of(held)) if held.m else None,
    )
