"""Calling a student's function with arrays in the shapes that it was written for."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from mlviz.homework import failures
from mlviz.homework.assignment import EVERY_EXAMPLE, Assignment, Batch
from mlviz.homework.signature import Signature
from mlviz.learn.run import Array
from mlviz.words import later, say

MOST_BROADCAST = 3000  # examples, past which a column less a flat array, m × m, is not risked

FLAT = (-1,)
COLUMN = (-1, 1)
ROW = (1, -1)


@dataclass(frozen=True)
class Convention:
    """The shapes that a function expects. The mathematics is the same in all of them."""

    note: str = ""
    theta: tuple[int, ...] = FLAT
    y: tuple[int, ...] = FLAT
    _: KW_ONLY
    matrices: bool = False  # np.matrix, for which * is the matrix product
    adds_ones: bool = False  # the function puts in x₀ = 1 itself
    examples_in_columns: bool = False
    one_feature: bool = False  # x is flat, and w is one number
    column_major: bool = False  # each Θ is unrolled column by column
    signed_labels: bool = False  # y is −1 and +1, as in the student's own file


_COLUMNS = Convention(later("Your function takes θ and y as columns."), COLUMN, COLUMN)
_ONE_FEATURE = Convention(later("Your function takes one feature."), one_feature=True)
_MATRIX_NOTE = later("Your function takes np.matrix arguments.")
_LESS_COMMON = (
    Convention(later("Your function takes y as a column."), FLAT, COLUMN),
    Convention(later("Your function takes θ as a column."), COLUMN, FLAT),
    Convention(later("Your function takes θ as a row, and y as a column."), ROW, COLUMN),
    Convention(_MATRIX_NOTE, ROW, COLUMN, matrices=True),
    Convention(_MATRIX_NOTE, COLUMN, COLUMN, matrices=True),
    Convention(
        later("Your function takes one example a column."), COLUMN, ROW, examples_in_columns=True
    ),
    Convention(later("Your function adds the column of ones itself."), adds_ones=True),
    Convention(
        later("Your function adds the column of ones itself."), COLUMN, COLUMN, adds_ones=True
    ),
)


@dataclass(frozen=True)
class Call:
    """What one call came to."""

    answer: Any
    changed: tuple[str, ...]  # the roles of the arguments that it changed in place


@dataclass(frozen=True)
class Caller:
    function: Callable[..., Any]
    signature: Signature
    assignment: Assignment
    convention: Convention

    @property
    def takes_bias_apart(self) -> bool:
        """Whether the function has an argument b beside its weights."""
        return "b" in self.signature.roles

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what the function is given that differs from the usual."""
        notes = []
        if self.takes_bias_apart:
            notes.append(say("Your function takes b apart, so its X has no column of ones."))
        if self.convention.note:
            notes.append(say(self.convention.note))
        if self.convention.column_major:
            notes.append(say("Your weights are unrolled column by column."))
        if self.convention.signed_labels:
            notes.append(say("Your function needs labels of −1 and +1."))
        return tuple(notes)

    def __call__(self, theta: Array, lam: float, batch: Batch = EVERY_EXAMPLE) -> Call:
        """Call the function with copies, and see whether it changes them."""
        originals = self.arguments(theta, lam, batch)
        given = self.arguments(theta, lam, batch)
        try:
            answer = self.call_with(given)
        except (Exception, SystemExit) as error:
            raise failures.raised(error, originals) from None
        changed = [
            role
            for role in given
            if not np.array_equal(np.ravel(given[role]), np.ravel(originals[role]), equal_nan=True)
        ]
        return Call(answer, tuple(changed))

    def call_with(self, arguments: dict[str, Any]) -> Any:
        """Call the student's function, with each argument in the place that it expects."""
        positional = [arguments[role] for role in self.signature.positional]
        keywords = {name: arguments[role] for name, role in self.signature.keywords}
        with warnings.catch_warnings(action="ignore"):
            return self.function(*positional, **keywords)

    def arguments(self, theta: Array, lam: float, batch: Batch = EVERY_EXAMPLE) -> dict[str, Any]:
        """Return a new value for each of the function's roles."""
        sizes = self.assignment.shape.sizes
        y = self._labels(batch)
        arguments = {
            **self._parameters(theta.copy()),
            "X": self._features(batch),
            "y": y,
            "lam": lam,
            "m": len(self.assignment.Y[batch]),
            "input_layer_size": sizes[0],
            "hidden_layer_size": sizes[1],
            "num_labels": sizes[-1],
        }
        missing = [role for role in self.signature.roles if role not in arguments]
        if missing:
            raise failures.too_many_parameters(self.assignment.parameter_count)
        chosen = {role: arguments[role] for role in self.signature.roles}
        if self.convention.matrices:
            with warnings.catch_warnings(action="ignore"):  # NumPy discourages np.matrix
                for role in chosen.keys() & {"theta", "X", "y"}:
                    chosen[role] = np.matrix(chosen[role])
        return chosen

    def _parameters(self, theta: Array) -> dict[str, Any]:
        assignment = self.assignment
        parameters: dict[str, Any] = {}
        if self.takes_bias_apart:
            parameters["b"] = float(theta[0])
            theta = theta[1:]
        if self.signature.numbered:
            pieces = assignment.shape.matrices(theta) if assignment.is_network else theta.tolist()
            return parameters | dict(zip(self.signature.numbered, pieces, strict=False))
        if self.convention.column_major:
            theta = theta[assignment.column_major]
        if self.convention.one_feature and self.takes_bias_apart:
            return parameters | {"theta": float(theta[0])}
        return parameters | {"theta": theta.reshape(self.convention.theta)}

    def _features(self, batch: Batch) -> Array:
        X = self.assignment.X[batch]
        if self.convention.one_feature:
            return X[:, 1].copy()
        if self.takes_bias_apart or self.convention.adds_ones:
            X = X[:, 1:]
        if self.convention.examples_in_columns:
            X = X.T
        return X.copy()

    def _labels(self, batch: Batch) -> Array:
        y = self.assignment.y[batch].copy()
        if self.convention.signed_labels:
            y = 2 * y - 1
        if y.ndim == 1:
            return y.reshape(self.convention.y)
        return y.T if self.convention.examples_in_columns else y


def callers(
    function: Callable[..., Any], signature: Signature, assignment: Assignment
) -> Iterator[Caller]:
    """Yield a caller for each convention, the documented one first."""
    conventions = [Convention(), _COLUMNS]
    if assignment.parameter_count == 2:
        conventions.append(_ONE_FEATURE)
    if assignment.m <= MOST_BROADCAST:
        conventions += _LESS_COMMON
    else:
        conventions += [each for each in _LESS_COMMON if FLAT not in (each.theta, each.y)]
    if assignment.is_network:
        conventions += [replace(each, column_major=True) for each in conventions]
    labels = {name.lstrip("+") for name in assignment.classes}
    if labels == {"-1", "1"} and not assignment.has_signed_labels:
        conventions += [replace(each, signed_labels=True) for each in conventions]
    for convention in conventions:
        yield Caller(function, signature, assignment, convention)
