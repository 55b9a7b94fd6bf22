"""Explaining why a student's function gave no answer that can be marked."""

import sys
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

import numpy as np

from mlviz.user_code import pointer_to, where_raised
from mlviz.words import say, sentences


class Failure(Exception):
    """The slip "exception" or "wrong-shape", with its explanation."""

    def __init__(self, slip: str, message: str) -> None:
        super().__init__(message)
        self.slip = slip


def raised(error: BaseException, arguments: Mapping[str, Any]) -> Failure:
    """Explain an exception, with the student's own line that raised it."""
    text = str(error)[:300].strip(". ")
    what = say("It raised {kind}.", kind=type(error).__name__)
    if text:
        what = say("It raised {kind}: {text}.", kind=type(error).__name__, text=text)
    where = where_raised(error)
    shapes = ", ".join(
        f"{role} {np.shape(value)}" if np.ndim(value) else role for role, value in arguments.items()
    )
    how = say("It was called with {arguments}.", arguments=shapes)
    return Failure("exception", sentences(what, where, how))


def too_many_parameters(count: int) -> Failure:
    """Explain that a function names pieces of θ that the model does not have."""
    message = say("It takes more parts of θ than this model has. θ has {n:,} numbers.", n=count)
    return Failure("wrong-shape", message)


def misshapen(answer: Any, wanted: str, m: int, call_again: Callable[[], Any]) -> Failure:
    """Explain an answer of the wrong size. `wanted` says what the right size is."""
    shape = getattr(answer, "shape", None)
    hint = ""
    if answer is None:
        given = say("It returned nothing: is there a return?")
    elif shape is None:
        given = say("It returned a {kind}.", kind=type(answer).__name__)
    else:
        given = say("It returned an array of shape {shape}.", shape=tuple(shape))
        if len(shape) == 2 and m in shape and min(shape) > 1:
            hint = say("A column less a flat array makes a table: give both one shape.")
    return Failure("wrong-shape", sentences(given, wanted, hint, _return_line(call_again)))


def _return_line(call: Callable[[], Any]) -> str:
    """Make the call, and say at which of the student's lines it returns."""
    returns: list[tuple[str, int]] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if event == "return" and package not in ("mlviz", "numpy", "warnings", "_py_warnings"):
            returns.append((frame.f_code.co_filename, frame.f_lineno))

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        call()
    except (Exception, SystemExit):
        return ""
    finally:
        sys.setprofile(before)
    return pointer_to(*returns[-1]) if returns else ""
