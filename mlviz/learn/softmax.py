"""Softmax regression. X is (m, n + 1) with x₀ = 1, Y is (m, K) and one-hot, Θ is (K, n + 1)."""

import numpy as np

from mlviz.learn.run import Array


def log_softmax(z: Array) -> Array:
    """Return log hₖ, where hₖ = exp(zₖ)/Σⱼexp(zⱼ)."""
    z = np.asfortranarray(z)  # NumPy sums over a few classes much faster in this layout
    z = z - z.max(axis=-1, keepdims=True)  # this changes no h, and keeps exp from overflowing
    return np.asarray(z - np.log(np.exp(z).sum(axis=-1, keepdims=True)))


def softmax(z: Array) -> Array:
    """Turn K scores into K probabilities that sum to 1."""
    return np.asarray(np.exp(log_softmax(z)))


def cost_and_gradient(Theta: Array, X: Array, Y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """Return the cross-entropy cost J and its gradient. No bias is penalised.

    J = −mean log h_y + (λ/2m)Σθ², and ∇J = (1/m)[(H − Y)ᵀX + λΘ].
    """
    m = len(X)
    log_h = log_softmax(X @ Theta.T)
    cross_entropy = -(Y * log_h).sum() / m
    penalty = lam / (2 * m) * (Theta[:, 1:] ** 2).sum()
    gradient = (np.exp(log_h) - Y).T @ X / m
    gradient[:, 1:] += lam / m * Theta[:, 1:]
    return cross_entropy + penalty, gradient


def hessian(Theta: Array, X: Array) -> Array:
    """Return the Hessian of the cross-entropy, over Θ read row by row.

    The block for classes k and l is (1/m)Xᵀ diag(hₖ([k = l] − hₗ)) X.
    """
    m = len(X)
    K, width = Theta.shape
    h = softmax(X @ Theta.T)
    hx = h[:, :, None] * X[:, None, :]  # (m, K, width)
    H = -hx.reshape(m, -1).T @ hx.reshape(m, -1)
    for k in range(K):
        block = slice(k * width, (k + 1) * width)
        H[block, block] += hx[:, k].T @ X
    return np.asarray(H / m)
