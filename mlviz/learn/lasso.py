"""The lasso. X is (m, n + 1) with x₀ = 1, y is (m,), θ is (n + 1,).

J = (1/2m)Σ(θᵀx − y)² + (λ/m)Σⱼ≥₁|θⱼ|
"""

import numpy as np

from mlviz.learn.run import Array


def soft_threshold(value: float, by: float) -> float:
    """Move towards 0 by `by`, and stop there. This is what makes weights exactly zero."""
    return float(np.sign(value) * max(abs(value) - by, 0))


def coordinate_descent(X: Array, y: Array, lam: float, rounds: int = 1000) -> Array:
    """Set each θⱼ in turn to its best value with the others held, and go round again."""
    theta = np.zeros(X.shape[1])
    for _ in range(rounds):
        for j, column in enumerate(X.T):
            theta[j] = 0
            correlation = column @ (y - X @ theta)
            threshold = lam if j > 0 else 0  # the bias is not regularised
            theta[j] = soft_threshold(correlation, threshold) / (column @ column)
    return theta
