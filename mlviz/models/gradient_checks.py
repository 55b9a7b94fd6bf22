"""A network's gradient, checked against the numerical gradient at many values of ε."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from mlviz.learn.gradient_check import numerical_gradient, relative_error
from mlviz.learn.network import Architecture
from mlviz.learn.run import Array
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS

AGREE = 1e-6  # two derivatives agree if they differ by less than this share of the largest

Pattern = Literal["biases", "weights", "early", "all"]


@dataclass(frozen=True)
class GradientCheck:
    """Arrays have a row for each ε and a column for each weight."""

    network: Architecture
    epsilons: Array
    analytic: Array  # by backpropagation: one row for every ε
    numerical: Array

    @cached_property
    def errors(self) -> Array:
        """The relative error at each ε."""
        return relative_error(self.analytic, self.numerical)

    @cached_property
    def best(self) -> int:
        """The row whose ε gives the least error."""
        return int(self.errors.argmin())

    @cached_property
    def gaps(self) -> Array:
        """How far each numerical derivative is from the analytic one."""
        return np.asarray(np.abs(self.numerical - self.analytic))

    @cached_property
    def disagrees(self) -> Array:
        """For each weight, whether the gap is more than a right gradient would leave."""
        largest = np.abs(self.analytic).max() or 1
        return np.asarray(self.gaps > AGREE * largest)

    @cached_property
    def wrong(self) -> Array:
        """The derivatives that disagree at every ε, so that ε cannot be to blame."""
        return np.asarray(self.disagrees.all(axis=0))

    @property
    def pattern(self) -> Pattern:
        """Which are wrong: only biases, no biases, none in the last layer, or some of all."""
        is_weight = self.network.penalised
        if not self.wrong[is_weight].any():
            return "biases"
        if not self.wrong[~is_weight].any():
            return "weights"
        last_layer = self.network.matrices(self.wrong)[-1]
        return "all" if last_layer.any() else "early"


def check_gradient(
    network: Architecture,
    theta: Array,
    examples: tuple[Array, Array],
    lam: float,
    epsilons: Array,
    mistake: str | None = None,
) -> GradientCheck:
    """Check backpropagation, or the copy of it in `WRONG_GRADIENTS` that has this mistake."""
    X, Y = examples
    if mistake:
        analytic = WRONG_GRADIENTS[mistake](network, theta, X, Y, lam)
    else:
        _, analytic = network.cost_and_gradient(theta, X, Y, lam)
    cost = partial(network.cost, X=X, Y=Y, lam=lam)
    numerical = np.array([numerical_gradient(cost, theta, epsilon) for epsilon in epsilons])
    return GradientCheck(network, epsilons, analytic, numerical)
