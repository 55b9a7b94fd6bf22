"""Least squares in exact rational arithmetic, as an oracle."""

from fractions import Fraction

import numpy as np

from mlviz.learn.features import monomials


def rational(array):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(array, dtype=float))


def exact_terms(X, degree):
    """The bias and every product of features, with no rounding."""
    X = rational(X)
    columns = [(), *monomials(X.shape[1], degree)]
    return np.array([[Fraction(1) * row[list(c)].prod() for c in columns] for row in X])


def exact_theta(X, y, lam=0, penalised=None):
    """(XᵀX + λL)⁺Xᵀy. A ridge of 1e-300 on every θⱼ picks out the shortest of equal fits."""
    X = X if X.dtype == object else rational(X)
    width = X.shape[1]
    diagonal = np.arange(width) > 0 if penalised is None else penalised
    table = np.column_stack([X.T @ X, X.T @ rational(y)])
    for j in range(width):
        table[j, j] += Fraction(lam) * int(diagonal[j])
    return _eliminate(table.copy()) or _eliminate(
        table + np.eye(width, width + 1, dtype=int).astype(object) * Fraction(1, 2**1000)
    )


def _eliminate(table):
    for j in range(len(table)):
        if table[j, j] == 0:
            return None
        table[j] /= table[j, j]
        for i in range(len(table)):
            if i != j:
                table[i, j:] -= table[i, j] * table[j, j:]
    return list(table[:, -1])


def floats(values):
    return np.array([float(value) for value in values])
