"""Kernels: similarities that are inner products in some space of features.

Each takes rows A, (p, n), and rows B, (q, n), and gives the (p, q) matrix of K(a, b).
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from mlviz.learn.run import Array

Kernel = Callable[[Array, Array], Array]


def linear(A: Array, B: Array) -> Array:
    """K(a, b) = aᵀb."""
    return np.asarray(A @ B.T)


def polynomial(A: Array, B: Array, degree: int, offset: float) -> Array:
    """K(a, b) = (aᵀb + c)ᵈ."""
    return np.asarray((A @ B.T + offset) ** degree)


def gaussian(A: Array, B: Array, sigma: float) -> Array:
    """K(a, b) = exp(−‖a − b‖²/2σ²). Its peak is 1, whatever σ is."""
    return np.asarray(np.exp(-(distance(A, B) ** 2) / (2 * sigma**2)))


def normal_density(x: Array, sigma: float) -> Array:
    """The Gaussian kernel's bell, divided by its area. Its area is 1, whatever σ is."""
    return np.asarray(np.exp(-(x**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi)))


def distance(A: Array, B: Array) -> Array:
    """‖a − b‖, which is not a kernel: its Gram matrices have negative eigenvalues."""
    return np.asarray(np.linalg.norm(A[:, None] - B, axis=-1))


def chi_square_terms(a: Array, b: Array) -> Array:
    """2ab/(a + b) for bins a, b ≥ 0; two empty bins give 0."""
    return np.asarray(2 * a * b / np.maximum(a + b, 1e-300))


def chi_square(A: Array, B: Array) -> Array:
    """K(a, b) = Σ 2aⱼbⱼ/(aⱼ + bⱼ), between histograms."""
    return np.asarray(sum(map(chi_square_terms, A.T[:, :, None], B.T)))


def intersection(A: Array, B: Array) -> Array:
    """K(a, b) = Σ min(aⱼ, bⱼ), between histograms."""
    return np.asarray(sum(map(np.minimum, A.T[:, :, None], B.T)))


def substrings(text: str, k: int) -> list[str]:
    """The substring of length k that starts at each place."""
    return [text[start : start + k] for start in range(len(text) - k + 1)]


def spectrum(texts: Sequence[str], k: int) -> tuple[list[str], Array]:
    """Every substring of length k, and its count in each text, (len(texts), substrings).

    The string kernel counts shared substrings, so it is the linear kernel on these counts.
    """
    tallies = [Counter(substrings(text, k)) for text in texts]
    column = {word: j for j, word in enumerate(sorted(set().union(*tallies)))}
    counts = np.zeros((len(texts), len(column)))
    for row, tally in zip(counts, tallies, strict=True):
        row[[column[word] for word in tally]] = list(tally.values())
    return list(column), counts


def lift(X: Array) -> Array:
    """φ(x) = (x₁, x₂, x₁² + x₂²): a plane among the φ(x) is a circle among the x."""
    return np.column_stack([X, (X**2).sum(axis=1)])
