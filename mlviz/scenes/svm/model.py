"""Training an SVM as the settings ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import kernels
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.kernels import Kernel
from mlviz.learn.numerics import kernels as fast
from mlviz.learn.numerics import svm
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.numerics.svm import Solved as Fit
from mlviz.learn.run import Array
from mlviz.progress import tick
from mlviz.scenes.svm.settings import KernelSettings, Settings

MOST_ROWS = 20_000  # for any kernel but the linear one
MOST_KERNEL_WORK = 4e9  # rows² × features, for any kernel but the linear one
MOST_LINEAR_WORK = 1e9  # rows × (features + 40)²
LARGEST_KERNEL_VALUE = 1e100


def kernel_of(s: KernelSettings) -> Kernel:
    if s.kernel == "gaussian":
        return partial(kernels.gaussian, sigma=s.sigma)
    if s.kernel == "polynomial":
        return partial(kernels.polynomial, degree=s.degree, offset=s.offset)
    return kernels.linear


def check_magnitude(s: KernelSettings, X: Array) -> None:
    largest = np.einsum("ij,ij->i", X, X).max()
    if s.kernel == "polynomial":
        largest = np.float64(largest + s.offset) ** s.degree
    if not largest < LARGEST_KERNEL_VALUE:
        raise InputError("The kernel's values pass 1e100. Standardise the features.")


def check_size(m: int, n: int, linear: bool, fits: int = 1) -> None:
    """Refuse what `fits` solves on m rows of n features could not do in time."""
    if linear:
        work, fewer = fits * m * (n + 40) ** 2, "Use fewer rows or features."
        refuse_over(work, MOST_LINEAR_WORK, "fits × rows × (features + 40)²", fewer)
    else:
        fewer = "Use fewer rows, or the linear kernel."
        refuse_over(m, MOST_ROWS // fits**0.5, "rows for a kernel SVM here", fewer)
        refuse_over(fits * m * m * n, MOST_KERNEL_WORK, "fits × rows² × features", fewer)


@dataclass(frozen=True)
class Machine:
    """The training rows as the solver sees them, and the way from raw inputs to scores."""

    kernel: Kernel
    scaler: Scaler
    X: Array
    y: Array  # ±1

    @staticmethod
    def of(s: KernelSettings, train: Dataset, fits: int = 1) -> "Machine":
        check_size(train.m, train.n, s.kernel == "linear", fits)
        scaler = fit_scaler(train.X, s.scale)
        if s.kernel == "linear":  # centring changes only b, and keeps digits
            scaler = Scaler(train.X.mean(axis=0), scaler.deviation)
        X = scaler(train.X)
        check_magnitude(s, X)
        return Machine(kernel_of(s), scaler, X, 2.0 * train.y - 1)

    def solve(self, C: float, **options: Any) -> Fit:
        return svm.solve(svm.gram(self.kernel, self.X), self.y, C, **{"tick": tick, **options})

    def stack(self, solutions: Sequence[Solution]) -> tuple[Array, Array, Array]:
        """The rows that support any of the solutions, their β (rows, solutions), and each b."""
        rows = reduce(np.union1d, (solution.support for solution in solutions))
        beta = np.zeros((len(rows), len(solutions)))
        for column, solution in zip(beta.T, solutions, strict=True):
            column[rows.searchsorted(solution.support)] = solution.beta
        return rows, beta, np.array([solution.bias for solution in solutions])

    def scores(self, inputs: Array, solutions: Sequence[Solution]) -> Array:
        """f(x) of each solution at raw inputs, (solutions, inputs)."""
        rows, beta, bias = self.stack(solutions)
        total = fast.weighted_sum(self.kernel, self.scaler(inputs), self.X[rows], beta, tick)
        return np.asarray((total + bias).T)

    def w(self, solution: Solution) -> Array:
        """For the linear kernel, w = Σβᵢxᵢ, in the solver's units."""
        return np.asarray(solution.beta @ self.X[solution.support])

    def theta(self, solution: Solution) -> Array:
        """For the linear kernel, b and w in the data's own units."""
        return self.scaler.to_own_units(np.r_[solution.bias, self.w(solution)])


@dataclass(frozen=True)
class Trained:
    """Raw inputs -> f(x). Class 1 is predicted where it is 0 or more."""

    machine: Machine
    fit: Fit

    def __call__(self, inputs: Array) -> Array:
        return np.asarray(self.machine.scores(inputs, [self.fit.last])[0])


def predictor(s: Settings, train: Dataset) -> Trained:
    machine = Machine.of(s, train)
    return Trained(machine, machine.solve(s.c, steps=s.steps))
