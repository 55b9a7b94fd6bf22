"""The numbers of a history, and which of them are θ, J and the step."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mlviz.errors import InputError, refuse_over
from mlviz.homework.rounding import FULL, last_place, rounding_unit, significant_digits
from mlviz.learn.run import Array
from mlviz.words import later, say

MOST_NUMBERS = 4e6

# What a column, or a number in a log, is called. The first that fits the whole name counts.
_KINDS = {
    "step": r"steps?|it|itr|iters?|iterations?|epochs?|updates?|round|t|i|k"
    r"|.*(迭代|步数|轮次)(次数)?",
    "bias": r"b|bias|intercept|.*(偏置|截距).*",
    "theta": r"(thetas?|θ|w|weights?|beta|coefs?|params?|parameters|slope)(_? ?\d+|_hist\w*)?"
    r"|.*(参数|权重|斜率).*",
    "training error": r"(train(ing)?[_ ])?(error|mse)",
    "validation error": r"(val|validation|cv|heldout)[_ ](error|mse)",
    "cost": r"(train(ing)?[_ ])?(j|cost|loss|e_?in)(_hist\w*)?|.*(代价|损失|成本).*",
    "other": r"|index|unnamed.*|alpha|α|eta|lr|rate|lam|lambda|λ|time|acc|norm|x|y|d[wb]|dj\w*"
    r"|.*(grad|cost|loss|error|mse|mistake|accuracy|梯度|学习率|准确率).*",
}
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def plain_letters(text: str) -> str:
    """Return the text in lower case, with θ₁ as θ1."""
    return text.lower().translate(_SUBSCRIPTS)


def kind_of(name: str) -> str:
    """Return what a name stands for: a key of _KINDS, or "unknown"."""
    for kind, pattern in _KINDS.items():
        if re.fullmatch(pattern, name):
            return kind
    return "unknown"


@dataclass(frozen=True)
class History:
    """One row for each printed step: θ, or J alone."""

    rows: Array
    labels: Array  # the student's own number for each row
    _: KW_ONLY
    is_cost: bool = False
    counts_epochs: bool = False  # the student calls each row an epoch
    note: str = ""  # how it was taken from the printout

    @cached_property
    def digits(self) -> Array:
        """The number of significant digits that were printed."""
        return significant_digits(self.rows)

    @cached_property
    def loose_unit(self) -> Array:
        """The last place of each number, if each row may have a format of its own."""
        unit = rounding_unit(self.rows)
        if self.digits.max() < FULL:
            unit[1:] = np.maximum(unit, last_place(self.rows, self.digits, axis=1))[1:]
        return unit

    @cached_property
    def unit(self) -> Array:
        """The last place of each number. NumPy chooses a format a row, but not so short a one."""
        is_long = self.digits.max(axis=1, keepdims=True) >= 3
        return np.where(is_long & (not self.is_cost), self.loose_unit, rounding_unit(self.rows))

    @property
    def is_double_precision(self) -> bool:
        """Whether it has more digits than single precision could give."""
        return bool(self.digits.max() > 10)


@dataclass(frozen=True)
class Printout:
    """A history as it was handed in. Without names, its columns depend on how long θ is."""

    numbers: Array
    holds: Literal["theta", "cost", "unnamed"] = "unnamed"
    _: KW_ONLY
    labels: Array | None = None  # of the steps
    counts_epochs: bool = False
    names_give_order: bool = False  # as θ0, θ1 or w, b do
    errors: Mapping[str, Array] = field(default_factory=dict)  # columns, by their kind
    closing: Array | None = None  # the θ of a line such as "Final theta"

    def histories(self, width: int) -> list[History]:
        """List the ways to take it as a history of `width` parameters, the plainest first."""
        labels = np.arange(len(self.numbers)) if self.labels is None else self.labels
        columns = self.numbers.shape[1]
        histories = []
        if columns == width:
            histories.append(History(self.numbers, labels))
        if columns == 1 and self.holds != "theta":
            histories.append(History(self.numbers, labels, is_cost=True))
        if self.holds != "cost" and self.labels is None and not self.names_give_order:
            histories += self._other_layouts(width)
        return [replace(each, counts_epochs=self.counts_epochs) for each in histories]

    def _other_layouts(self, width: int) -> Iterator[History]:
        numbers = self.numbers
        count, columns = numbers.shape
        is_numbered = count > 1 and counts_steps(numbers[:, 0])
        if is_numbered and columns - width in (1, 2):
            yield History(numbers[:, 1 : 1 + width], numbers[:, 0].astype(int))
        if is_numbered and columns == 2 and self.holds == "unnamed":
            yield History(numbers[:, 1:], numbers[:, 0].astype(int), is_cost=True)
        if columns == width + 1 and not (numbers[:, -1] < 0).any():
            note = say("The last column was taken for the cost, and left out.")
            yield History(numbers[:, :-1], np.arange(count), note=note)
        if columns == 1 and count % width == 0:
            note = say("Every {n:,} lines were taken for one θ.", n=width)
            yield History(numbers.reshape(-1, width), np.arange(count // width), note=note)
        elif count == width != columns and not is_numbered:
            note = say("Each column was taken for one step.")
            yield History(numbers.T, np.arange(columns), note=note)


def counts_steps(column: Array) -> bool:
    """Return whether a column is of rising whole numbers."""
    is_whole = (column == np.round(column)) & (column >= 0) & (column < 2**31)
    return bool(is_whole.all() and (np.diff(column) > 0).all())


def printout_of_rows(rows: Sequence[Array]) -> Printout:
    """Return rows of numbers as a printout, or refuse them."""
    if not rows or not len(rows[0]):
        raise InputError(say("The history has no numbers. Give one θ a row, from step 0."))
    refuse_over(
        len(rows) * len(rows[0]),
        MOST_NUMBERS,
        later("Too large: {n} numbers in the history, and the limit is {most}."),
        say("Give fewer steps."),
    )
    for k, row in enumerate(rows):
        if len(row) != len(rows[0]):
            message = say(
                "The rows of the history differ in length: row 0 has {first}, and row {row} has "
                "{other}.",
                first=len(rows[0]),
                row=k,
                other=len(row),
            )
            raise InputError(message)
    return Printout(np.array(rows))


def printout_of_columns(rows: Sequence[Array], names: Sequence[str]) -> Printout:
    """Return a printout whose columns are told apart by their names."""
    numbers = printout_of_rows(rows).numbers
    names = [plain_letters(name).strip() for name in names]
    if "lam" in names and "step" not in names:
        raise InputError(say("This table has a row for each λ. A history has one for each step."))
    columns: dict[str, list[int]] = {kind: [] for kind in (*_KINDS, "unknown")}
    for k, name in enumerate(names):
        columns[kind_of(name)].append(k)
    steps = [numbers[:, k].astype(int) for k in columns["step"] if counts_steps(numbers[:, k])]
    labels = steps[0] if steps else np.arange(len(numbers))
    printout = Printout(numbers, labels=labels, counts_epochs="epoch" in names)
    weights = _in_order(columns["theta"], names) or columns["unknown"]
    if not weights and not columns["bias"]:
        costs = columns["cost"] + columns["training error"]
        if not costs:
            raise InputError(say("The history has no column of θ, and none of the cost."))
        return replace(printout, numbers=numbers[:, costs[:1]], holds="cost")
    errors = {
        kind: numbers[:, columns[kind][0]]
        for kind in ("training error", "validation error")
        if columns[kind]
    }
    theta_names = {names[k] for k in columns["bias"] + columns["theta"]}
    return replace(
        printout,
        numbers=numbers[:, columns["bias"] + weights],
        holds="theta" if theta_names else "unnamed",
        names_give_order=len(theta_names) > 1,
        errors=errors,
    )


def _in_order(columns: list[int], names: list[str]) -> list[int]:
    """Sort the columns of θ by subscript. If both θ₀ and w₀ are there, the later name counts."""
    if not columns:
        return []
    stem = names[columns[-1]].rstrip("0123456789")
    of_stem = [k for k in columns if names[k].rstrip("0123456789") == stem]
    return sorted(of_stem, key=lambda k: _subscript(names[k]))


def _subscript(name: str) -> int:
    number = re.search(r"\d+", name)
    return int(number[0]) if number else 0
