"""Kernels: similarities that are inner products in some space of features.

Each takes examples A, (p, n), and examples B, (q, n), and gives the (p, q) matrix of K(a, b).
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
    """K(a, b) = exp(−‖a − b‖²/2σ²): the Gaussian (RBF) kernel, with γ = 1/2σ². Its peak is 1."""
    return np.asarray(np.exp(-(distance(A, B) ** 2) / (2 * sigma**2)))


def normal_density(x: Array, sigma: float) -> Array:
    """p(x) = exp(−x²/2σ²)/σ√(2π): the Gaussian kernel divided by its area, so its area is 1."""
    return np.asarray(np.exp(-(x**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi)))


def distance(A: Array, B: Array) -> Array:
    """‖a − b‖, which is not a kernel: its Gram matrices have negative eigenvalues."""
    return np.asarray(np.linalg.norm(A[:, None] - B, axis=-1))


def chi_square_terms(a: Array, b: Array) -> Array:
    """2ab/(a + b) for bins a, b ≥ 0; two empty bins give 0."""
    return np.asarray(2 * a * b / np.maximum(a + b, 1e-300))


def chi_square(A: Array, B: Array) -> Array:
    """K(a, b) = Σ 2aⱼbⱼ/(aⱼ + bⱼ), between histograms."""
    K = np.zeros((len(A), len(B)))
    for j in range(A.shape[1]):
        K += chi_square_terms(A[:, j, None], B[:, j])
    return K


def intersection(A: Array, B: Array) -> Array:
    """K(a, b) = Σ min(aⱼ, bⱼ), between histograms."""
    K = np.zeros((len(A), len(B)))
    for j in range(A.shape[1]):
        K += np.minimum(A[:, j, None], B[:, j])
    return K


def substrings(text: str, k: int) -> list[str]:
    """List the substring of length k that starts at each place."""
    return [text[start : start + k] for start in range(len(text) - k + 1)]


def spectrum(texts: Sequence[str], k: int) -> tuple[list[str], Array]:
    """List every substring of length k, and count it in each text: (len(texts), substrings).

    The string kernel counts shared substrings, so it is the linear kernel on these counts.
    """
    tallies = [Counter(substrings(text, k)) for text in texts]
    words = sorted(set().union(*tallies))
    column_of = {word: j for j, word in enumerate(words)}
    counts = np.zeros((len(texts), len(words)))
    for i, tally in enumerate(tallies):
        for word, count in tally.items():
            counts[i, column_of[word]] = count
    return words, counts


def lift(X: Array) -> Array:
    """φ(x) = (x₁, x₂, x₁² + x₂²): a plane among the φ(x) is a circle among the x."""
    return np.column_stack([X, (X**2).sum(axis=1)])
