"""Calling code that a user wrote, so that its failures are told with their line."""

import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlviz.errors import InputError
from mlviz.words import say

NOT_THEIRS = (
    str(Path(__file__).parent),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)
LONGEST_MESSAGE = 400


class CodeError(InputError):
    """A fault in the user's own code, or in the estimator that they gave."""


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn an exception in the block into a CodeError. `name` says whose code is called."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        fault = f"{type(error).__name__}: {error}"[:LONGEST_MESSAGE]
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if _is_theirs(frame.filename)]
        if not theirs:
            raise CodeError(say("{name} raised {fault}", name=name, fault=fault)) from error
        message = say(
            "Line {line} of {file}, `{code}`, raised {fault}",
            line=theirs[-1].lineno,
            file=Path(theirs[-1].filename).name,
            code=(theirs[-1].line or theirs[-1].name)[:120],
            fault=fault,
        )
        raise CodeError(message) from error


def name_of(function: Callable[..., Any]) -> str:
    """Name a function by where it is written, such as "<lambda> (line 7 of loop.py)"."""
    code = getattr(function, "__code__", None)
    if code is None or not _is_theirs(code.co_filename):
        return type(getattr(function, "__self__", function)).__name__
    return say(
        "{name} (line {line} of {file})",
        name=code.co_name,
        line=code.co_firstlineno,
        file=Path(code.co_filename).name,
    )


def _is_theirs(file: str) -> bool:
    return not file.startswith(NOT_THEIRS) and not file.endswith((".pyx", ".pxi"))
