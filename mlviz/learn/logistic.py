"""Logistic regression. X is (m, n + 1) with x₀ = 1, y is (m,) of 0 and 1, θ is (n + 1,)."""

import numpy as np

from mlviz.learn.run import Array


def sigmoid(z: Array) -> Array:
    """g(z) = 1/(1 + e⁻ᶻ), written with tanh so that no z overflows."""
    return np.asarray(0.5 + 0.5 * np.tanh(z / 2))


def cost_and_gradient(theta: Array, X: Array, y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """J = mean(log(1 + eᶻ) − yz) + (λ/2m)Σⱼ≥₁θⱼ² and ∇J = (1/m)[Xᵀ(g(z) − y) + λθ], z = Xθ."""
    m = len(y)
    z = X @ theta
    cost = (np.logaddexp(0, z) - y * z).sum() / m + lam / (2 * m) * theta[1:] @ theta[1:]
    gradient = X.T @ (sigmoid(z) - y) / m
    gradient[1:] += lam / m * theta[1:]
    return cost, gradient


def hessian(theta: Array, X: Array, lam: float = 0.0) -> Array:
    """(1/m)[Xᵀ diag(h(1 − h)) X + λL], where L = diag(0, 1, …, 1)."""
    h = sigmoid(X @ theta)
    penalty = np.diag(lam * (np.arange(len(theta)) > 0))
    return np.asarray(((X.T * (h * (1 - h))) @ X + penalty) / len(X))
