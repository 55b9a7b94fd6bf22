"""Multiply-adds needed to fit a linear regression on m rows and n features, so p = n + 1."""

import numpy as np

from mlviz.learn.run import Array


def normal_equation_work(m: int, n: Array) -> Array:
    """Count the operations of solving the normal equation.

    Half of the symmetric XᵀX, then Xᵀy, then a Cholesky factorisation and two solves.
    """
    p = np.asarray(n, dtype=float) + 1
    return np.asarray(m * p * (p + 1) / 2 + m * p + p**3 / 6 + p**2)


def descent_work(m: int, n: Array, steps: int) -> Array:
    """Count the operations of gradient descent.

    Each step takes two products, Xθ and Xᵀ(Xθ − y), and updates θ.
    """
    p = np.asarray(n, dtype=float) + 1
    return np.asarray(steps * (2 * m * p + p))


def break_even(m: int, steps: int) -> int:
    """Find the fewest features for which descent is less work. Both counts share a factor p."""
    a = 1 / 6
    b = m / 2 + 1
    c = 1.5 * m - steps * (2 * m + 1)
    p = 2 * c / (-b - np.sqrt(b**2 - 4 * a * c))
    return max(1, int(p))
