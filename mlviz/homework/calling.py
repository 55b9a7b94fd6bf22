"""Calling a student's function in the shapes that it may expect, and explaining a failure."""

import inspect
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from mlviz.homework.assignment import Assignment
from mlviz.homework.printed import flattened
from mlviz.learn.run import Array
from mlviz.words import say, sentences

MOST_BROADCAST = 3000  # rows, past which a column less a flat array, m × m, is not risked


class Failure(Exception):
    """The function gave no answer that can be marked."""

    def __init__(self, slip: str, message: str) -> None:
        super().__init__(message)
        self.slip = slip


@dataclass(frozen=True)
class Caller:
    function: Callable[..., Any]
    part: str  # "cost" or "gradient"
    a: Assignment
    theta_shape: tuple[int, ...] = (-1,)
    column_y: bool = False
    by_columns: bool = False
    signed: bool = False  # y is −1 and +1, as in the student's own file

    def __call__(self, theta: Array, lam: float, rows: Array | slice = slice(None)) -> Array:
        """It gets copies, which it may change."""
        a = self.a
        theta = (theta[a.by_columns] if self.by_columns else theta).reshape(self.theta_shape)
        y = 2 * a.y[rows] - 1 if self.signed else a.y[rows]
        arguments = (
            theta.copy(),
            a.X[rows].copy(),
            (y[:, None] if self.column_y else y).copy(),
            lam,
        )
        try:
            with warnings.catch_warnings(action="ignore"):
                answer = self.function(*arguments[: _argument_count(self.function)])
        except Exception as error:
            raise Failure("exception", _raised(error, arguments)) from None
        numbers = self._numbers(answer)
        if numbers is None:
            raise Failure("wrong-shape", self._misshapen(answer, arguments))
        if self.by_columns and self.part == "gradient" and not _is_matrices(answer):
            return numbers[np.argsort(a.by_columns)]
        return numbers

    @property
    def notes(self) -> tuple[str, ...]:
        notes = {
            say("Your function needs θ as a column."): self.theta_shape == (-1, 1),
            say("Your function needs θ as a row."): self.theta_shape == (1, -1),
            say("Your function needs y as a column."): self.column_y,
            say("Your weights are unrolled column by column."): self.by_columns,
            say("Your function needs labels of −1 and +1."): self.signed,
        }
        return tuple(note for note, holds in notes.items() if holds)

    def _numbers(self, answer: Any) -> Array | None:
        """The answer, or the fitting half of a (cost, gradient) pair."""
        size = 1 if self.part == "cost" else self.a.width
        halves = answer if isinstance(answer, tuple | list) and len(answer) == 2 else ()
        try:
            for numbers in map(flattened, [answer, *halves]):
                whole = flattened(answer).size
                if numbers.size == size and whole in (size, self.a.width + 1):
                    return numbers
        except (TypeError, ValueError):
            pass
        return None

    def _misshapen(self, answer: Any, arguments: tuple[Any, ...]) -> str:
        shape = getattr(answer, "shape", None)
        given = say("It returned a {kind}.", kind=type(answer).__name__)
        if answer is None:
            given = say("It returned nothing: is there a return?")
        elif shape is not None:
            given = say("It returned an array of shape {shape}.", shape=tuple(shape))
        wanted = say("A cost is one number.")
        if self.part == "gradient":
            wanted = say("A gradient has one number for each of θ's {n:,}.", n=self.a.width)
        spread = shape is not None and self.a.m in shape and len(shape) == 2 and min(shape) > 1
        hint = say("A column less a flat array makes a table: give both one shape.") * spread
        return sentences(given, wanted, hint, _return_line(self.function, arguments))


def callers(function: Callable[..., Any], part: str, a: Assignment) -> Iterator[Caller]:
    """The documented shapes first."""
    one_output, classes = a.y.ndim == 1, a.data.classes if a.data else ()
    shapes = [((-1,), False), ((-1, 1), one_output)]
    if a.m <= MOST_BROADCAST:
        shapes += [((-1,), one_output), ((-1, 1), False), ((1, -1), one_output)]
    signed = {name.lstrip("+") for name in classes} == {"-1", "1"} and not a.is_perceptron
    layouts, labels = (False, True)[: 1 + a.is_network], (False, True)[: 1 + signed]
    for sign, columns, (theta, y) in product(labels, layouts, dict.fromkeys(shapes)):
        yield Caller(function, part, a, theta, y, columns, sign)


def _is_matrices(answer: Any) -> bool:
    return isinstance(answer, list | tuple) and all(np.ndim(part) == 2 for part in answer)


def _argument_count(function: Callable[..., Any]) -> int:
    """A function with no place for λ is not given one."""
    try:
        inspect.signature(function).bind(*range(4))
    except TypeError:
        return 3
    return 4


def _raised(error: Exception, arguments: tuple[Any, ...]) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    theta, X, y, _ = arguments
    return sentences(
        say(
            "It raised {kind}: {text}.",
            kind=type(error).__name__,
            text=str(error)[:300].strip(". "),
        ),
        _line(theirs[-1].filename, theirs[-1].lineno or 0) if theirs else "",
        say(
            "It was called with (theta, X, y, lam), of shapes {theta}, {X} and {y}.",
            theta=theta.shape,
            X=X.shape,
            y=y.shape,
        ),
    )


def _return_line(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """Call it once more, and see where it returns."""
    returns: list[tuple[str, int]] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return":
            returns.append((frame.f_code.co_filename, frame.f_lineno))

    count, before = _argument_count(function), sys.getprofile()
    sys.setprofile(watch)
    try:
        function(*arguments[:count])
    except Exception:
        return ""
    finally:
        sys.setprofile(before)
    return _line(*returns[-1]) if returns else ""


def _line(file: str, number: int) -> str:
    code, name = linecache.getline(file, number).strip()[:120], Path(file).name
    if not code:
        return say("See line {number} of {file}.", number=number, file=name)
    return say("See line {number} of {file}: “{code}”.", number=number, file=name, code=code)
