"""Preparing inputs: the bias column, feature scaling and polynomial terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from mlviz.learn.run import Array


def with_bias(X: Array) -> Array:
    """Put x₀ = 1 in front of each row: (m, n) -> (m, n + 1)."""
    return np.column_stack([np.ones(len(X)), X])


@dataclass(frozen=True)
class Scaler:
    """x -> (x − mean) / deviation, and the same change of units for θ."""

    mean: Array
    deviation: Array

    def __call__(self, X: Array) -> Array:
        return np.asarray((X - self.mean) / self.deviation)

    def to_own_units(self, theta: Array) -> Array:
        """Convert θ on scaled inputs to the θ with the same θᵀx on raw ones. Any leading axes."""
        weights = theta[..., 1:] / self.deviation
        bias = theta[..., :1] - (weights @ self.mean)[..., None]
        return np.concatenate([bias, weights], axis=-1)

    def to_scaled_units(self, theta: Array) -> Array:
        """Undo `to_own_units`."""
        weights = theta[..., 1:]
        bias = theta[..., :1] + (weights @ self.mean)[..., None]
        return np.concatenate([bias, weights * self.deviation], axis=-1)


def fit_scaler(X: Array, scale: bool = True) -> Scaler:
    """Take the mean and sample standard deviation of X. With `scale` off, nothing is changed.

    A constant column is centred to exactly zero and not divided.
    """
    if not scale:
        return Scaler(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    constant = np.ptp(X, axis=0) == 0
    mean = np.where(constant, X[0], X.mean(axis=0))
    deviation = np.where(constant, 1.0, X.std(axis=0, ddof=min(1, len(X) - 1)))
    return Scaler(mean, deviation)


def monomials(n: int, degree: int) -> Iterator[tuple[int, ...]]:
    """Yield the columns multiplied in each term, by total degree: x₁, x₂, x₁², x₁x₂, x₂², …"""
    for total in range(1, degree + 1):
        yield from combinations_with_replacement(range(n), total)


def polynomial(X: Array, degree: int) -> Array:
    """Compute every term of `monomials`, without the bias: (m, n) -> (m, C(n + degree, n) − 1)."""
    if degree == 1:  # the terms are the features, and a wide table needs no loop over them
        return np.array(X, dtype=float, order="F")
    terms: dict[tuple[int, ...], Array] = {(): np.ones(len(X))}
    for columns in monomials(X.shape[1], degree):
        terms[columns] = terms[columns[:-1]] * X[:, columns[-1]]
    return np.array(list(terms.values())[1:]).T


def recentring(centre: Array, degree: int) -> Array:
    """Find M such that θ on the terms of x is the polynomial that Mθ is on those of x − centre.

    Both include the bias. Each column multiplies an earlier one out by xⱼ = (xⱼ − cⱼ) + cⱼ.
    """
    place = {columns: k for k, columns in enumerate([(), *monomials(len(centre), degree)])}
    lower = [columns for columns in place if len(columns) < degree]
    raised = []  # for each j, the place of each lower term once it is multiplied by xⱼ
    for j in range(len(centre)):
        raised.append([place[tuple(sorted((*term, j)))] for term in lower])
    M = np.eye(len(place))
    for columns in monomials(len(centre), degree):
        earlier = M[:, place[columns[:-1]]]
        j = columns[-1]
        M[:, place[columns]] = centre[j] * earlier
        M[raised[j], place[columns]] += earlier[: len(lower)]
    return M
