"""What a student was asked to compute: the examples, the model and the rule of each step."""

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

UNSCALED = Scaler(np.zeros(1), np.ones(1))
Batch = Array | slice  # the examples that one step looks at
EVERY_EXAMPLE = slice(None)


@dataclass(frozen=True)
class Assignment:
    """A training run. Linear and logistic regression are networks with no hidden layer.

    θ is always in the units that are trained in: standardised ones, if there is feature scaling.
    """

    shape: Architecture
    inputs: Array  # (m, n): the terms, before any scaling
    targets: Array  # (m, outputs), before any scaling; 0 and 1 for classes
    start: Array
    _: KW_ONLY
    alpha: float
    steps: int
    lam: float = 0.0
    notation: str = "ng"
    only_penalised: tuple[int, ...] = ()  # the j of each θⱼ that λ is on; empty: all but biases
    optimizer: str = "gd"  # one of METHODS, or "normal", "pla" or "pocket"
    schedule: tuple[tuple[int, float], ...] = ()
    any_start: bool = False  # the start is to be random, so the student's own will do
    batch_size: int = 0  # 0 is all the examples
    order: str = "cyclic"  # of the examples: "cyclic", "shuffled" or "random"
    seed: tuple[int, ...] = (0,)  # of the shuffle
    whole_batches: bool = False  # the examples left over from a shuffle are skipped
    scaler: Scaler = UNSCALED
    y_scaler: Scaler = UNSCALED
    data: Dataset | None = None
    model: Any = None  # the page's own, for the paths that only it can take
    validation: tuple[Array, Array] | None = None  # inputs and targets

    @cached_property
    def X(self) -> Array:
        """The design matrix, (m, n + 1), with x₀ = 1."""
        return with_bias(self.scaler(self.inputs))

    @cached_property
    def Y(self) -> Array:
        """The targets, (m, outputs), with 0 and 1 for classes in either notation."""
        return self.y_scaler(self.targets)

    @cached_property
    def y(self) -> Array:
        """The targets as the student's functions get them."""
        y = self.Y[:, 0] if self.Y.shape[1] == 1 else self.Y
        return 2 * y - 1 if self.has_signed_labels else y

    @property
    def m(self) -> int:
        """The number of training examples."""
        return len(self.inputs)

    @cached_property
    def parameter_count(self) -> int:
        """The length of θ."""
        return self.shape.count

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes, if there are any."""
        return tuple(self.data.classes) if self.data else ()

    @property
    def is_perceptron(self) -> bool:
        """Whether the algorithm is PLA or the pocket algorithm."""
        return self.optimizer in ("pla", "pocket")

    @property
    def is_network(self) -> bool:
        """Whether the model has a hidden layer, or several outputs."""
        return len(self.shape.sizes) > 2 or self.shape.sizes[-1] > 1

    @property
    def has_log_loss(self) -> bool:
        """Whether the cost function is the log loss."""
        return self.shape.output == OUTPUTS["logistic"] and not self.is_perceptron

    @property
    def has_linear_output(self) -> bool:
        """Whether the output is a number, with no activation function."""
        return self.shape.output == OUTPUTS["linear"]

    @property
    def has_signed_labels(self) -> bool:
        """Whether the labels are −1 and +1, and not 0 and 1."""
        return self.is_perceptron or (self.has_log_loss and self.notation == "lin")

    @cached_property
    def is_scaled(self) -> bool:
        """Whether the features are standardised."""
        return bool(self.scaler.mean.any() or (self.scaler.deviation != 1).any())

    @property
    def in_batches(self) -> bool:
        """Whether a step uses only some of the examples."""
        return 0 < self.batch_size < self.m

    @cached_property
    def penalised(self) -> Array:
        """Like θ: true for each θⱼ that λ is on."""
        if self.only_penalised:
            return np.isin(np.arange(self.parameter_count), self.only_penalised)
        return self.shape.penalised

    @cached_property
    def gradient_work(self) -> float:
        """Roughly the operations in one gradient."""
        units = sum(self.shape.sizes[1:])
        return 1.5e4 * len(self.shape.sizes) + self.m * (self.parameter_count + 8 * units)

    @cached_property
    def gradient_scale(self) -> Array:
        """About how large the terms are that each ∂J/∂θⱼ adds up. Rounding is a share of that."""
        error = 1.0
        if self.has_linear_output:
            error = np.abs(self.Y).mean() or 1.0
        if self.is_network:
            error *= 0.2
        scale = np.full(self.parameter_count, error)
        first_layer = self.shape.matrices(scale)[0]
        first_layer *= np.abs(self.X).mean(axis=0)
        return scale

    @cached_property
    def column_major(self) -> Array:
        """θ[column_major] has each Θ unrolled column by column, as Octave does it."""
        places = self.shape.matrices(np.arange(self.parameter_count))
        return np.concatenate([block.T for block in places], axis=None)

    def with_steps(self, **changes: Any) -> Assignment:
        """Return a copy with another start, rate or order. Unlike `replace`, it keeps X."""
        other = copy(self)
        vars(other).update(changes)
        return other

    def scores(self, theta: Array) -> Array:
        """Return z of the output layer, (outputs, m)."""
        _, z = self.shape.forward(theta, self.X.T)
        return z

    def batches(self) -> Iterator[Batch]:
        """Return the examples that each step looks at, for ever."""
        size = self.batch_size
        if not self.in_batches:
            return cycle([EVERY_EXAMPLE])
        if self.order == "cyclic":
            return cycle(slice(first, first + size) for first in range(0, self.m, size))
        shuffled = batches(self.m, size, np.random.default_rng(self.seed))
        if self.whole_batches:
            return (batch for batch in shuffled if len(batch) == size)
        return shuffled

    def to_own_units(self, theta: Array) -> Array:
        """Return the θ that makes the same predictions from unscaled data."""
        theta = theta.copy()
        Thetas = self.shape.matrices(theta)
        if self.is_scaled:
            Thetas[0][:] = self.scaler.to_own_units(Thetas[0])
        Thetas[-1] *= self.y_scaler.deviation
        Thetas[-1][..., 0] += self.y_scaler.mean
        return theta

    def to_scaled_units(self, theta: Array) -> Array:
        """Undo `to_own_units`."""
        theta = theta.copy()
        Thetas = self.shape.matrices(theta)
        Thetas[-1][..., 0] -= self.y_scaler.mean
        Thetas[-1] /= self.y_scaler.deviation
        if self.is_scaled:
            Thetas[0][:] = self.scaler.to_scaled_units(Thetas[0])
        return theta

    def with_population_deviation(self) -> Assignment:
        """Return it standardised as `np.std` does it: with m under the root, and not m − 1."""
        shrink = np.sqrt(1 - 1 / max(self.m, 2))
        scaler = Scaler(self.scaler.mean, shrink * self.scaler.deviation)
        y_scaler = self.y_scaler
        if y_scaler is not UNSCALED:
            y_scaler = Scaler(y_scaler.mean, shrink * y_scaler.deviation)
        other = replace(self, scaler=scaler, y_scaler=y_scaler)
        if isinstance(self.model, Network):  # whose start is not in the data's units
            return other
        return replace(other, start=other.to_scaled_units(self.to_own_units(self.start)))

    def safe_rate(self) -> float:
        """Return an α at which gradient descent goes down, if there is no hidden layer."""
        curvature = np.linalg.norm(self.X, 2) ** 2
        if not self.has_linear_output:
            curvature /= 4  # the steepest slope of the sigmoid
        rate = float(self.m / (curvature + self.lam))
        return rate / 2 if self.notation == "lin" else rate


def assignment_of(model: Ridge | Logistic | Perceptron | Network, data: Dataset) -> Assignment:
    """Return the assignment of training one of the pages' models."""
    if isinstance(model, Network):
        return _of_network(model, data)
    if isinstance(model, Perceptron):
        assignment = _of_linear_model(model, data, degree=1)
        return replace(assignment, alpha=model.eta, optimizer=model.algorithm, order=model.order)
    assignment = replace(
        _of_linear_model(model, data, model.degree),
        lam=model.lam,
        only_penalised=model.penalised,
        optimizer=model.optimizer or "normal",
        schedule=model.schedule,
        batch_size=model.batch_size,
        order="shuffled",
        seed=(model.seed, 2),
    )
    if model.alpha:
        return replace(assignment, alpha=model.alpha)
    if isinstance(model, Logistic):
        return replace(assignment, alpha=assignment.safe_rate())
    training.afford(training.work_of(replace(model, optimizer=""), data.train))
    automatic = model.landscape(data.train).safe_rate(model.optimizer, model.batch_size)
    return replace(assignment, alpha=automatic)


def targets_of(data: Dataset) -> Array:
    """Return y as (m, outputs), with a column for each class if there are more than two."""
    y = data.y[:, None]
    if len(data.classes) > 2:
        y = y == np.arange(len(data.classes))
    return np.asarray(y, dtype=float)


def _of_linear_model(
    model: Ridge | Logistic | Perceptron, data: Dataset, degree: int
) -> Assignment:
    most_terms = MOST_TERMS if degree > 1 else MOST_COLUMNS
    scaler = Terms.of(data, degree, model.scale, most_terms).scaler
    inputs = polynomial(data.train.X, degree)
    n = inputs.shape[1]
    output = OUTPUTS["linear" if isinstance(model, Ridge) else "logistic"]
    validation = None
    if data.heldout.m:
        validation = polynomial(data.heldout.X, degree), targets_of(data.heldout)
    return Assignment(
        Architecture((n, 1), output=output),
        inputs,
        targets_of(data.train),
        scaler.to_scaled_units(start_of(model.start, n + 1)),
        alpha=0,
        steps=model.steps,
        scaler=scaler,
        data=data,
        model=model,
        validation=validation,
    )


def _of_network(model: Network, data: Dataset) -> Assignment:
    train = data.train
    terms = terms_for(model.inputs, data.n)
    inputs = inputs_of(train.X, terms)
    shape = model.architecture(data.n, len(data.classes))
    if model.init == "random":
        start = random_start(shape, model.seed, model.run)
    else:
        start = np.full(shape.count, EQUAL_START if model.init == "equal" else 0.0)
    y_scaler = UNSCALED
    if model.scale and not data.classes:
        y_scaler = fit_scaler(train.y[:, None])
    validation = None
    if data.heldout.m:
        validation = inputs_of(data.heldout.X, terms), targets_of(data.heldout)
    return Assignment(
        shape,
        inputs,
        targets_of(train),
        start,
        alpha=model.alpha,
        steps=model.steps,
        lam=model.lam,
        optimizer=model.optimizer,
        schedule=model.schedule,
        any_start=model.init == "random",
        batch_size=model.batch(train.m),
        order="shuffled",
        seed=(model.seed, 2, model.run),
        whole_batches=True,
        scaler=fit_scaler(inputs, model.scale),
        y_scaler=y_scaler,
        data=data,
        model=model,
        validation=validation,
    )
