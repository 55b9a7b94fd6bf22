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
    """A low-rank factor G of a Gram matrix, with K ≈ GGᵀ."""

    G: Array  # (m, rank)
    rows: list[int]  # those that span the rest
    error: float  # the largest, of any entry of GGᵀ


def polynomial(A: Array, B: Array, degree: int, offset: float) -> Array:
    """K(a, b) = (aᵀb + c)ᵈ."""
    base = A @ B.T + offset
    K = base
    for _ in range(degree - 1):  # many times faster than a general power
        K = K * base
    return np.asarray(K)


def gaussian(A: Array, B: Array, sigma: float) -> Array:
    """K(a, b) = exp(−‖a − b‖²/2σ²)."""
    return bump(squared_distances(A, B, sigma))


def bump(squares: Array) -> Array:
    """Overwrite squared distances u, in units of σ, with exp(−u/2)."""
    squares *= -0.5
    squares.clip(FAINTEST, 0, out=squares)
    return np.asarray(np.exp(squares, out=squares))


def squared_distances(A: Array, B: Array, unit: float) -> Array:
    """Compute ‖a − b‖²/unit², as ‖a‖² − 2aᵀb + ‖b‖² in one matrix product.

    That loses digits for near pairs that are far from the origin, so those are done again.
    """
    if A.size <= 4:  # for one short row, plain differences are quicker
        return _summed_squares(A.T[:, :, None], B.T, unit)
    a = (A - A[0]) / unit
    b = (B - A[0]) / unit
    a_squared = np.einsum("ij,ij->i", a, a)
    b_squared = np.einsum("ij,ij->i", b, b)
    left = np.column_stack([a_squared, np.ones(len(a)), -2 * a])
    right = np.column_stack([np.ones(len(b)), b_squared, b])
    squares: Array = left @ right.T
    if a_squared.max() > FAR:
        doubtful = np.where(a_squared > FAR, 1e-12 * a_squared - 2 * FAINTEST, -np.inf)
        i, j = np.divmod(np.flatnonzero(squares < doubtful[:, None]), len(B))
        squares[i, j] = _summed_squares((x[i] for x in A.T), (x[j] for x in B.T), unit)
    return squares


def _summed_squares(A: Iterable[Array], B: Iterable[Array], unit: float) -> Array:
    """Sum ((a − b)/unit)² over the features, given one feature at a time."""
    return np.asarray(sum(((a - b) / unit) ** 2 for a, b in zip(A, B, strict=True)))


def weighted_sum(kernel: Kernel, A: Array, X: Array, beta: Array, tick: Tick = quietly) -> Array:
    """Sum βᵢK(a, xᵢ) for each row a of A, without ever holding all of K. β is (m,) or (m, k)."""
    if kernel is linear:
        return np.asarray(A @ (X.T @ beta))
    total = np.zeros((len(A), *beta.shape[1:]))
    width = max(CHUNK // max(len(A), 1), 256)
    for left in range(0, len(X), width):
        columns = slice(left, left + width)
        height = CHUNK // len(X[columns]) + 1
        for top in range(0, len(A), height):
            rows = slice(top, top + height)
            total[rows] += kernel(A[rows], X[columns]) @ beta[columns]
        tick(left / len(X))
    return total


def gaussian_sum_on_grid(x: Array, y: Array, X: Array, beta: Array, sigma: float) -> Array:
    """Sum βᵢK((x, y), xᵢ) on a grid, (len(y), len(x)), for X of two columns.

    The Gaussian is a bump along x times a bump along y, so the sum is one matrix product.
    """
    across = bump(((x[:, None] - X[:, 0]) / sigma) ** 2)
    up = bump(((y[:, None] - X[:, 1]) / sigma) ** 2)
    return np.asarray((up * beta) @ across.T)


class Gram:
    """The Gram matrix Kᵢⱼ = K(xᵢ, xⱼ) of many rows, made a row at a time: gram[i]."""

    def __init__(self, kernel: Kernel, X: Array, rank: int = 0) -> None:
        self.kernel = kernel
        self.X = X
        self.rank = rank  # 0 if it is not known
        parts = np.split(X, range(64, len(X), 64))
        self._diagonal = np.concatenate([kernel(part, part).diagonal().copy() for part in parts])

    def __getitem__(self, i: int) -> Array:
        return np.asarray(self.kernel(self.X[i : i + 1], self.X)[0])

    def diagonal(self) -> Array:
        """Return each example's kernel value with itself."""
        return self._diagonal

    @property
    def price(self) -> float:
        """The work of one entry, in about nanoseconds. Kernels on histograms go bin by bin."""
        by_bin = self.kernel in (chi_square, intersection)
        return float(5 + self.X.shape[1] * (2 if by_bin else 0.1))

    def work_of_sum(self, terms: int) -> float:
        """Estimate the work of a `weighted_sum` of so many columns."""
        return self.X.size if self.kernel is linear else len(self.X) * terms * self.price


def factor(K: Array | Gram, error: float, most: int, tick: Tick = quietly) -> Factor:
    """Find G with K ≈ GGᵀ, of at most `most` columns.

    This is Cholesky's method, always taking next the row that is worst explained so far.
    """
    unexplained = K.diagonal().copy()
    columns = np.empty((most, len(unexplained)))
    taken: list[int] = []
    for rank in range(most):
        i = int(unexplained.argmax())
        if unexplained[i] <= error:
            break
        columns[rank] = (K[i] - columns[:rank, i] @ columns[:rank]) / np.sqrt(unexplained[i])
        unexplained -= columns[rank] ** 2
        taken.append(i)
        tick(rank / most)
    return Factor(columns[: len(taken)].T, taken, float(unexplained.max()))
