"""Softmax regression. X is (m, n + 1) with x₀ = 1, Y is (m, K) and one-hot, Θ is (K, n + 1)."""

import numpy as np

from mlviz.learn.run import Array


def log_softmax(z: Array) -> Array:
    """log hₖ, where hₖ = exp(zₖ)/Σⱼexp(zⱼ). Taking the highest z from each changes no h."""
    z = z - z.max(axis=-1, keepdims=True)
    return np.asarray(z - np.log(np.exp(z).sum(axis=-1, keepdims=True)))


def softmax(z: Array) -> Array:
    """K scores -> K probabilities that sum to 1."""
    return np.asarray(np.exp(log_softmax(z)))


def cost_and_gradient(Theta: Array, X: Array, Y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """J = −mean log h_y + (λ/2m)Σθ² and ∇J = (1/m)[(H − Y)ᵀX + λΘ], with no λ on a bias."""
    m = len(X)
    log_h = log_softmax(X @ Theta.T)
    cost = -(Y * log_h).sum() / m + lam / (2 * m) * (Theta[:, 1:] ** 2).sum()
    gradient = (np.exp(log_h) - Y).T @ X / m
    gradient[:, 1:] += lam / m * Theta[:, 1:]
    return cost, gradient


def hessian(Theta: Array, X: Array) -> Array:
    """Without the penalty. The block for classes k and l is (1/m)Xᵀ diag(hₖ([k = l] − hₗ)) X."""
    K, width = Theta.shape
    hx = softmax(X @ Theta.T)[:, :, None] * X[:, None, :]
    H = -hx.reshape(len(X), -1).T @ hx.reshape(len(X), -1)
    for k in range(K):
        H[k * width : (k + 1) * width, k * width : (k + 1) * width] += hx[:, k].T @ X
    return np.asarray(H / len(X))
