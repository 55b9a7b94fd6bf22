"""The inputs of a network that can be switched on: terms in the first two features."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array


class Term(NamedTuple):
    label: str
    needs: int  # features
    of: Callable[[Array], Array]


TERMS = {
    "x1": Term("x₁", 1, lambda X: X[:, 0]),
    "x2": Term("x₂", 2, lambda X: X[:, 1]),
    "x1sq": Term("x₁²", 1, lambda X: X[:, 0] ** 2),
    "x2sq": Term("x₂²", 2, lambda X: X[:, 1] ** 2),
    "x1x2": Term("x₁x₂", 2, lambda X: X[:, 0] * X[:, 1]),
    "sin1": Term("sin x₁", 1, lambda X: np.sin(X[:, 0])),
    "sin2": Term("sin x₂", 2, lambda X: np.sin(X[:, 1])),
}
PLAIN = ("x1", "x2")


def terms_for(names: Sequence[str], n: int) -> list[Term]:
    """Keep those of the named terms that can be made from n features."""
    return [TERMS[name] for name in names if TERMS[name].needs <= n]


def inputs_of(X: Array, terms: Sequence[Term]) -> Array:
    """Make the terms, followed by every feature after the second: (m, n) -> (m, inputs)."""
    made = [term.of(X) for term in terms]
    further = X[:, 2:].T
    return np.vstack([*made, further]).T
