"""Linear regression. X is (m, n + 1) with x₀ = 1, y is (m,), θ is (n + 1,)."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array


def cost_and_gradient(theta: Array, X: Array, y: Array, lam: float = 0.0) -> tuple[float, Array]:
    """J = (1/2m)[Σ(θᵀx − y)² + λΣⱼ≥₁θⱼ²] and ∇J = (1/m)[Xᵀ(Xθ − y) + λθ], θ₀ unpenalised."""
    m = len(y)
    error = X @ theta - y
    cost = (error @ error + lam * theta[1:] @ theta[1:]) / (2 * m)
    gradient = X.T @ error / m
    gradient[1:] += lam / m * theta[1:]
    return cost, gradient


@dataclass(frozen=True)
class Bowl:
    """The same cost, with the m rows folded into a small triangle: J = ½‖Rθ − target‖².

    One QR factorisation makes every later evaluation independent of m, with no loss of digits.
    """

    R: Array
    target: Array

    def __call__(self, theta: Array) -> tuple[float, Array]:
        error = self.R.dot(theta) - self.target
        return error.dot(error) / 2, error.dot(self.R)

    def costs(self, thetas: Array) -> Array:
        """J at many θ at once: (..., n + 1) -> (...)."""
        return np.asarray(((thetas @ self.R.T - self.target) ** 2).sum(axis=-1) / 2)

    @property
    def hessian(self) -> Array:
        """(XᵀX + λL)/m, where L = diag(0, 1, …, 1)."""
        return np.asarray(self.R.T @ self.R)

    @property
    def stable_rate(self) -> float:
        """Batch descent converges exactly when α < 2/λmax(Hessian)."""
        return float(2 / np.linalg.norm(self.R, 2) ** 2)


def fold(X: Array, y: Array, lam: float = 0.0) -> Bowl:
    """Build the Bowl of a training set. The penalty enters as n extra rows, √λ·θⱼ ≈ 0."""
    n = X.shape[1] - 1
    rows = np.vstack([np.column_stack([X, y]), np.sqrt(lam) * np.eye(n, n + 2, 1)])
    triangle = np.linalg.qr(rows, mode="r") / np.sqrt(len(y))
    return Bowl(triangle[:, :-1], triangle[:, -1])


def least_squares(X: Array, y: Array) -> Array:
    """A θ of least unpenalised cost, solved on standardised columns to keep its digits."""
    scaler = fit_scaler(X[:, 1:])
    return scaler.to_own_units(np.linalg.lstsq(with_bias(scaler(X[:, 1:])), y)[0])
