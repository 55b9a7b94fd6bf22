"""Logistic regression. X is (m, n + 1) with x₀ = 1, y is (m,) of 0 and 1, θ is (n + 1,).

λ is one number, or one for each of θ₁ … θₙ.
"""

from collections.abc import Callable

import numpy as np

from mlviz.learn.run import Array, Tick, quietly


def sigmoid(z: Array) -> Array:
    """Return g(z) = 1/(1 + e⁻ᶻ), written with tanh so that no z overflows."""
    return np.asarray(0.5 + 0.5 * np.tanh(z / 2))


def cost_and_gradient(
    theta: Array, X: Array, y: Array, lam: float | Array = 0.0
) -> tuple[float, Array]:
    """Return the cost J and its gradient, where z = Xθ and θ₀ is not regularised.

    J = mean(log(1 + eᶻ) − yz) + (λ/2m)Σⱼ≥₁θⱼ², and ∇J = (1/m)[Xᵀ(g(z) − y) + λθ].
    """
    m = len(y)
    z = X @ theta
    log_loss = (np.logaddexp(0, z) - y * z).sum() / m
    penalty = lam / (2 * m) * theta[1:] @ theta[1:]
    gradient = X.T @ (sigmoid(z) - y) / m
    gradient[1:] += lam / m * theta[1:]
    return log_loss + penalty, gradient


def hessian(theta: Array, X: Array, lam: float | Array = 0.0) -> Array:
    """Return the Hessian (1/m)[Xᵀ diag(h(1 − h)) X + λL], where L = diag(0, 1, …, 1)."""
    h = sigmoid(X @ theta)
    H = (X.T * (h * (1 - h))) @ X
    H[1:, 1:] += lam * np.eye(len(H) - 1)
    return np.asarray(H / len(X))


def label_costs(z: Array, y: Array) -> Array:
    """Return each example's log loss for y of 0 and 1: −y·log h − (1 − y)·log(1 − h).

    That equals log(1 + eᶻ) − yz, in which no logarithm of 0 is taken.
    """
    return np.asarray(np.logaddexp(0, z) - y * z)


def margin_costs(z: Array, y: Array) -> Array:
    """Return each example's log loss for y of −1 and +1: log(1 + e^(−yz))."""
    return np.asarray(np.logaddexp(0, -y * z))


def label_slopes(z: Array, y: Array) -> Array:
    """Return d/dz of the log loss: h − y."""
    return np.asarray(sigmoid(z) - y)


def squared_errors(z: Array, y: Array) -> Array:
    """Return ½(h − y)²: linear regression's cost, put on a sigmoid. It is not convex in θ."""
    return np.asarray((sigmoid(z) - y) ** 2 / 2)


def squared_error_slopes(z: Array, y: Array) -> Array:
    """Return d/dz of ½(h − y)². The factor h(1 − h) makes it vanish on a confident mistake."""
    h = sigmoid(z)
    return np.asarray((h - y) * h * (1 - h))


def descend_from(
    starts: Array,
    X: Array,
    y: Array,
    slopes: Callable[[Array, Array], Array],
    alpha: float,
    lam: float,
    steps: int,
    tick: Tick = quietly,
) -> Array:
    """Run gradient descent from every row of `starts` at once: (steps + 1, starts, n + 1)."""
    rate = alpha / len(y)
    decay = np.full(X.shape[1], 1 - rate * lam)
    decay[0] = 1  # θ₀ is not regularised
    scaled_X = rate * X
    thetas = starts
    path = [thetas]
    for t in range(steps):
        z = thetas.dot(X.T)
        thetas = thetas * decay - slopes(z, y).dot(scaled_X)
        path.append(thetas)
        if t % 16 == 0:
            tick(t / steps)
    return np.array(path)


def separates(theta: Array, X: Array, y: Array) -> bool:
    """Say whether every example is strictly on its own side. With λ = 0, 2θ then beats θ."""
    return bool(((2 * y - 1) * (X @ theta) > 0).all())
