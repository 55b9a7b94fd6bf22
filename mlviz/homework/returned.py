"""Finding the cost or the gradient in what a student's function returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.homework import failures
from mlviz.homework.calling import Caller
from mlviz.homework.handed_in import flattened
from mlviz.homework.marking import Part
from mlviz.learn.run import Array
from mlviz.words import say


@dataclass(frozen=True)
class Packing:
    """The order of the parts that are returned. The courses use each of them."""

    cost_last: bool = False  # (gradient, J), and not (J, gradient)
    bias_last: bool = False  # (dj_dw, dj_db), and not (dj_db, dj_dw)


def packings(caller: Caller) -> list[Packing]:
    """List the orders in which this function may return its parts."""
    orders = [Packing(), Packing(cost_last=True)]
    if caller.takes_bias_apart:
        orders += [Packing(bias_last=True), Packing(cost_last=True, bias_last=True)]
    return orders


def unpack(answer: Any, part: Part, caller: Caller, packing: Packing) -> Array | None:
    """Return the cost or the flat gradient, or None if the answer has none in that order."""
    assignment = caller.assignment
    try:
        pieces = _pieces(answer)
        sizes = [flattened(piece).size for piece in pieces]
    except (TypeError, ValueError):
        return None
    if part == "cost" and sizes == [1]:
        return flattened(pieces)
    if sum(sizes) == assignment.parameter_count + 1 and len(pieces) > 1:
        cost = flattened(pieces.pop(-1 if packing.cost_last else 0))
        if cost.size != 1:
            return None
        if part == "cost":
            return cost
    elif part == "cost" or sum(sizes) != assignment.parameter_count:
        return None
    if caller.takes_bias_apart and len(pieces) == 2:
        if packing.bias_last:
            pieces.reverse()
        if flattened(pieces[0]).size != 1:
            return None
    gradient = flattened(pieces)
    is_unrolled = len(pieces) == 1
    if caller.convention.column_major and is_unrolled:
        return np.asarray(gradient[np.argsort(assignment.column_major)])
    return gradient


def _pieces(answer: Any) -> list[Any]:
    """Return the numbers and arrays in an answer, which may be nested in tuples and dicts."""
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if not isinstance(answer, tuple | list):
        return [answer]
    if isinstance(answer, list) and len(answer) > 3 and all(np.ndim(each) == 0 for each in answer):
        return [np.array(answer, dtype=float)]
    pieces = []
    for each in answer:
        is_vector = isinstance(each, list) and all(np.ndim(number) == 0 for number in each)
        pieces += [each] if is_vector else _pieces(each)
    return pieces


def misshapen(answer: Any, part: Part, caller: Caller, theta: Array) -> failures.Failure:
    """Explain an answer that holds no cost, or no gradient."""
    assignment = caller.assignment
    wanted = say("A cost is one number.")
    if part == "gradient":
        wanted = say("A gradient has one number for each of θ's {n:,}.", n=len(theta))
    arguments = caller.arguments(theta, assignment.lam)
    return failures.misshapen(answer, wanted, assignment.m, lambda: caller.call_with(arguments))
