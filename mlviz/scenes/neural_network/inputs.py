"""The inputs that can be switched on: terms in the first two features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.words.numbers import subscript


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


@dataclass(frozen=True)
class Inputs:
    """The chosen terms that the data has features for, then every feature after the second."""

    terms: list[Term]
    labels: list[str]
    note: str

    @staticmethod
    def of(names: tuple[str, ...], n: int) -> "Inputs":
        terms = [TERMS[name] for name in names if TERMS[name].needs <= n]
        labels = [term.label for term in terms] + [f"x{subscript(j + 1)}" for j in range(2, n)]
        if not labels:
            raise InputError("inputs: switch on at least one input that this data has, such as x₁.")
        lacking = len(terms) < len(names) and names != PLAIN
        return Inputs(terms, labels, "The data has no x₂." * lacking)

    def __call__(self, X: Array) -> Array:
        """(m, n) -> (m, inputs), stored input by input."""
        return np.vstack([*(term.of(X) for term in self.terms), X[:, 2:].T]).T
