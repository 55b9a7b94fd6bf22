"""Linear regression. X is (m, n + 1) with x₀ = 1, y is (m,), θ is (n + 1,)."""

import numpy as np

from mlviz.learn.run import Array, Objective


def cost_and_gradient(theta: Array, X: Array, y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """J = (1/2m)[Σ(θᵀx − y)² + λΣⱼ≥₁θⱼ²] and ∇J = (1/m)[Xᵀ(Xθ − y) + λθ], θ₀ unpenalised."""
    m = len(y)
    error = X @ theta - y
    cost = (error @ error + lam * theta[1:] @ theta[1:]) / (2 * m)
    gradient = X.T @ error / m
    gradient[1:] += lam / m * theta[1:]
    return cost, gradient


def example_gradients(theta: Array, X: Array, y: Array) -> Array:
    """Return (θᵀx − y)·x for each example, one a row. Their mean is ∇J."""
    return np.asarray((X @ theta - y)[:, None] * X)


def one_at_a_time_step(f: Objective, theta: Array, alpha: float) -> Array:
    """Update each θⱼ in turn, by the slope at a θ that has already changed.

    This is a common mistake: gradient descent updates every θⱼ simultaneously.
    """
    theta = theta.copy()
    for j in range(len(theta)):
        _, gradient = f(theta)
        theta[j] -= alpha * gradient[j]
    return theta


def decay_step(
    theta: Array, slope: Array, alpha: float, lams: Array, m: int
) -> tuple[Array, Array]:
    """Take a step on the regularised cost in two parts: θⱼ := θⱼ(1 − αλ/m) − α·slopeⱼ.

    The slope is that of the error alone. `lams` has a λ for each θⱼ, and 0 for the bias.
    """
    shrunk = theta * (1 - alpha * lams / m)
    return shrunk, shrunk - alpha * slope


def normal_equation(X: Array, y: Array, lam: float = 0.0) -> Array:
    """θ = (XᵀX + λL)⁻¹Xᵀy, where L = diag(0, 1, …, 1).

    If the matrix has no inverse, many θ fit equally well, and `pinv` gives the shortest.
    """
    L = np.eye(X.shape[1])
    L[0, 0] = 0
    return np.asarray(np.linalg.pinv(X.T @ X + lam * L) @ X.T @ y)
