"""Families of fitted polynomials: least squares for a number, logistic regression for two classes.

Every fit standardises by its own training rows alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import linear, logistic
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.learning_curve import growing_fits
from mlviz.learn.run import Array, Tick
from mlviz.progress import part, tick
from mlviz.scenes.bias_variance.basis import Basis
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.fitting import logistic_optimum
from mlviz.scenes.fitting.terms import term_count

MOST_WORK = 2e10  # least squares: fits × terms² × (rows + 20 × terms)
SIZES, CLASS_SIZES = 20, 12  # points on a learning curve
SWEPT_DEGREE, SWEPT_TERMS = 12, 45  # the degree curve stops at either, but not before degree 2


@dataclass(frozen=True)
class Fits:
    """One θ a row, all over the same terms."""

    basis: Basis
    thetas: Array

    def __call__(self, X: Array) -> Array:
        """θᵀx for each fit and each row of features: (fits, rows)."""
        return np.asarray(self.thetas @ self.basis(X).T)

    def errors(self, data: Dataset) -> Array:
        """Each fit's mean squared error, or share misclassified. The penalty is left out."""
        return np.asarray(misses(self(data.X), data).mean(axis=1))

    def take(self, which: Sequence[int] | Array) -> "Fits":
        return replace(self, thetas=self.thetas[which])


@dataclass(frozen=True)
class Sweep:
    """Fits along one quantity, with their errors."""

    values: Array
    fits: Fits
    train: Array
    validation: Array


def misses(scores: Array, data: Dataset) -> Array:
    return np.asarray((scores >= 0) != data.y if data.classes else (scores - data.y) ** 2)


def basis_of(s: Settings, study: Study, degree: int) -> Basis:
    return Basis.of(study, degree, s.scale, penalised=s.lam > 0)


def solve(X: Array, data: Dataset, lam: float, tick: Tick, start: Array | None = None) -> Array:
    """The θ of least cost for the terms X of `data`. A `start` near it saves time."""
    if not data.classes:
        tick(0)
        return linear.least_squares(X, data.y, lam)
    start = np.zeros(X.shape[1]) if start is None or lam == 0 else start
    return np.asarray(logistic_optimum.optimum(X, data.y, lam, start, tick).thetas[-1])


def single(s: Settings, study: Study) -> Fits:
    basis = basis_of(s, study, s.degree)
    check_work(study, 1, study.train.m, s.degree, s.lam)
    return Fits(basis, solve(basis(study.train.X), study.train, s.lam, tick)[None])


def over_samples(s: Settings, basis: Basis, samples: Sequence[Dataset]) -> Fits:
    thetas: list[Array] = []
    for k, sample in enumerate(samples):
        X = basis(sample.X)[:, 1:]
        scaler = fit_scaler(X, s.scale)
        theta = solve(with_bias(scaler(X)), sample, s.lam, part(k, len(samples)))
        thetas.append(scaler.to_own_units(theta))
    return Fits(basis, np.array(thetas))


def sizes_up_to(study: Study, most: int = SIZES) -> Array:
    """From 2 rows to all those in use, densest at the start."""
    m = study.train.m
    places = np.linspace(0, 1, min(most, CLASS_SIZES) if study.train.classes else most)
    spread = np.arange(len(places)) + np.round(max(m - 1 - len(places), 0) * places**2)
    return np.unique(np.minimum(2 + spread, m)).astype(int) if m > 2 else np.arange(1, m + 1)


def over_sizes(s: Settings, study: Study, sizes: Array) -> Sweep:
    """The learning curve. The training error is on the m rows fitted."""
    train, basis = study.train, basis_of(s, study, s.degree)
    X = basis(train.X)
    if train.classes:
        check_work(study, len(sizes), int(sizes.mean()), s.degree, s.lam)
        fits = over_samples(s, basis, [train.take(slice(m)) for m in sizes])
    else:
        check_work(study, len(sizes), train.m // len(sizes), s.degree, s.lam)
        fits = Fits(basis, growing_fits(X, train.y, sizes, s.lam, s.scale, tick))
    own = [
        misses(X[:m] @ theta, train.take(slice(m))).mean()
        for m, theta in zip(sizes, fits.thetas, strict=True)
    ]
    return Sweep(sizes, fits, np.array(own), fits.errors(study.validation))


def basis_for_degrees(s: Settings, study: Study) -> Basis:
    """Of the highest degree worth sweeping that is within the limits, and at least the chosen."""

    def checked(highest: int) -> Basis:
        basis, n = basis_of(s, study, highest), study.train.n
        check_work(study, 1 + highest // (2 * n + 1), study.train.m, highest, s.lam)
        return basis

    for highest in range(SWEPT_DEGREE, s.degree, -1):
        if highest == 2 or term_count(study.train.n, highest) <= SWEPT_TERMS:
            with suppress(InputError):
                return checked(highest)
    return checked(s.degree)


def over_degrees(s: Settings, study: Study) -> Sweep:
    """From degree 1 upwards. A term that a fit lacks has θⱼ = 0."""
    basis = basis_for_degrees(s, study)
    train, degrees = study.train, np.arange(1, basis.terms.degree + 1)
    X = basis(train.X)
    thetas = np.zeros((len(degrees), X.shape[1]))
    for k, degree in enumerate(degrees.tolist()):
        width = term_count(train.n, degree) + 1
        start = thetas[max(k - 1, 0), :width]
        thetas[k, :width] = solve(X[:, :width], train, s.lam, part(k, len(degrees)), start)
    return _sweep(degrees, Fits(basis, thetas), study)


def over_penalties(s: Settings, study: Study, lams: Array) -> Sweep:
    train, basis = study.train, Basis.of(study, s.degree, s.scale, penalised=True)
    X = basis(train.X)
    if not train.classes:
        return _sweep(lams, Fits(basis, linear.ridge_path(X, train.y, lams, tick=tick)), study)
    check_work(study, len(lams), train.m, s.degree, float(np.median(lams)))
    thetas = [np.zeros(X.shape[1])]
    for k, lam in enumerate(lams[::-1].tolist()):
        thetas.append(solve(X, train, lam, part(k, len(lams)), thetas[-1]))
    return _sweep(lams, Fits(basis, np.array(thetas[:0:-1])), study)


def _sweep(values: Array, fits: Fits, study: Study) -> Sweep:
    return Sweep(values, fits, fits.errors(study.train), fits.errors(study.validation))


def check_work(study: Study, fits: int, m: int, degree: int, lam: float) -> None:
    width = term_count(study.train.n, degree) + 1
    if study.train.classes:
        logistic_optimum.check_work(fits, m, width, lam)
    else:
        remedy = "Lower the degree, or use less of the data."
        refuse_over(fits * width**2 * (m + 20 * width), MOST_WORK, "operations", remedy)


def result_of(s: Settings, study: Study, fit: Fits) -> dict[str, Any]:
    """The numbers of one fit to all the training rows in use."""
    train, (theta,) = study.train, fit.thetas
    cost_and_gradient = logistic.cost_and_gradient if train.classes else linear.cost_and_gradient
    X = fit.basis(train.X)
    result: dict[str, Any] = {
        "theta": fit.basis.to_own_units(theta),
        "cost": float(cost_and_gradient(theta, X, train.y, s.lam)[0]),
        "rows": train.m,
        "train_error": float(misses(X @ theta, train).mean()),
        "validation_error": float(fit.errors(study.validation)[0]),
    }
    return result | ({"accuracy": 1 - result["train_error"]} if train.classes else {})


def unbounded(s: Settings, study: Study, fit: Fits) -> bool:
    """Whether the one fit stopped somewhere on its way to an infinite θ."""
    train = study.train
    return bool(train.classes) and s.lam == 0 and not fit.errors(train).any()
