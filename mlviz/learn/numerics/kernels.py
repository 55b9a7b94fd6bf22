"""Kernels on many rows: fast forms, sums made in pieces, and a Gram matrix made row by row."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mlviz.learn.kernels import Kernel, chi_square, intersection, linear
from mlviz.learn.run import Array, Tick, quietly

FAINTEST = -100.0  # no exponent goes below this, as arithmetic near underflow is very slow
FAR = 1e4  # a squared distance from the origin, in units of σ
CHUNK = 100_000  # kernel values made at a time: they stay in the processor's cache


class Factor(NamedTuple):
    G: Array  # (m, rank)
    rows: list[int]  # those that span the rest
    error: float  # the largest, of any entry of GGᵀ


def polynomial(A: Array, B: Array, degree: int, offset: float) -> Array:
    """K(a, b) = (aᵀb + c)ᵈ."""
    K = base = A @ B.T + offset
    for _ in range(degree - 1):  # many times faster than a general power
        K = K * base
    return np.asarray(K)


def gaussian(A: Array, B: Array, sigma: float) -> Array:
    """K(a, b) = exp(−‖a − b‖²/2σ²)."""
    return bump(squared_distances(A, B, sigma))


def bump(squares: Array) -> Array:
    """exp(−u/2) of squared distances u in units of σ, written over them."""
    squares *= -0.5
    return np.asarray(np.exp(squares.clip(FAINTEST, 0, out=squares), out=squares))


def squared_distances(A: Array, B: Array, unit: float) -> Array:
    """‖a − b‖²/unit², as ‖a‖² − 2aᵀb + ‖b‖² in one matrix product.

    That loses digits for near pairs that are far from the origin, so those are done again.
    """
    if A.size <= 4:  # for one short row, plain differences are quicker
        return _summed_squares(A.T[:, :, None], B.T, unit)
    a, b = (A - A[0]) / unit, (B - A[0]) / unit
    aa, bb = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
    left, right = np.ones((len(a), a.shape[1] + 2)), np.ones((len(b), a.shape[1] + 2))
    left[:, 2:], left[:, 0], right[:, 2:], right[:, 1] = -2 * a, aa, b, bb
    squares: Array = left @ right.T
    if aa.max() > FAR:
        doubtful = np.where(aa > FAR, 1e-12 * aa - 2 * FAINTEST, -np.inf)
        i, j = np.divmod(np.flatnonzero(squares < doubtful[:, None]), len(B))
        squares[i, j] = _summed_squares((x[i] for x in A.T), (x[j] for x in B.T), unit)
    return squares


def _summed_squares(A: Iterable[Array], B: Iterable[Array], unit: float) -> Array:
    """Σ((a − b)/unit)² over the features, given one feature at a time."""
    return np.asarray(sum(((a - b) / unit) ** 2 for a, b in zip(A, B, strict=True)))


def weighted_sum(kernel: Kernel, A: Array, X: Array, beta: Array, tick: Tick = quietly) -> Array:
    """Σᵢ βᵢK(a, xᵢ) for each row a of A, without ever holding all of K. β is (m,) or (m, k)."""
    if kernel is linear:
        return np.asarray(A @ (X.T @ beta))
    total = np.zeros((len(A), *beta.shape[1:]))
    wide = max(CHUNK // max(len(A), 1), 256)
    for left in range(0, len(X), wide):
        part, weights = X[left : left + wide], beta[left : left + wide]
        tall = CHUNK // len(part) + 1
        for top in range(0, len(A), tall):
            total[top : top + tall] += kernel(A[top : top + tall], part) @ weights
        tick(left / len(X))
    return total


def gaussian_sum_on_grid(x: Array, y: Array, X: Array, beta: Array, sigma: float) -> Array:
    """Σᵢ βᵢK((x, y), xᵢ) on a grid, (len(y), len(x)), for X of two columns.

    The Gaussian is a bump along x times a bump along y, so the sum is one matrix product.
    """
    across, up = (
        bump(((ticks[:, None] - centres) / sigma) ** 2)
        for ticks, centres in zip((x, y), X.T, strict=True)
    )
    return np.asarray((up * beta) @ across.T)


class Gram:
    """The Gram matrix Kᵢⱼ = K(xᵢ, xⱼ) of many rows, made a row at a time: gram[i]."""

    def __init__(self, kernel: Kernel, X: Array, rank: int = 0) -> None:
        self.kernel, self.X, self.rank = kernel, X, rank  # 0: its rank is not known
        parts = np.split(X, range(64, len(X), 64))
        self._diagonal = np.concatenate([kernel(part, part).diagonal().copy() for part in parts])

    def __getitem__(self, i: int) -> Array:
        return np.asarray(self.kernel(self.X[i : i + 1], self.X)[0])

    def diagonal(self) -> Array:
        return self._diagonal

    @property
    def price(self) -> float:
        """The work of one entry, in about nanoseconds. Kernels on histograms go bin by bin."""
        by_bin = self.kernel in (chi_square, intersection)
        return float(5 + self.X.shape[1] * (2 if by_bin else 0.1))

    def work_of_sum(self, terms: int) -> float:
        """The work of a `weighted_sum` of so many columns."""
        return self.X.size if self.kernel is linear else len(self.X) * terms * self.price


def factor(K: Array | Gram, error: float, most: int, tick: Tick = quietly) -> Factor:
    """G with K ≈ GGᵀ, of at most `most` columns.

    This is Cholesky's method, always taking next the row that is worst explained so far.
    """
    left, taken = K.diagonal().copy(), list[int]()
    columns = np.empty((most, len(left)))
    while (rank := len(taken)) < most and left[i := int(left.argmax())] > error:
        columns[rank] = (K[i] - columns[:rank, i] @ columns[:rank]) / np.sqrt(left[i])
        left -= columns[rank] ** 2
        taken.append(i)
        tick(rank / most)
    return Factor(columns[: len(taken)].T, taken, float(left.max()))
