"""Calling code that a user wrote, so that its failures are told with their line."""

import linecache
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlviz.errors import InputError
from mlviz.words import say, sentences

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
        fault = f"{type(error).__name__}: {_shortened(str(error))}"
        where = where_raised(error)
        raise CodeError(
            sentences(where, say("{name} raised {fault}", name=name, fault=fault))
        ) from error


def where_raised(error: BaseException) -> str:
    """Point to the last line of the user's own that an exception passed, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_theirs(frame.filename):
            return pointer_to(frame.filename, frame.lineno or 0)
    return ""


def pointer_to(file: str, number: int) -> str:
    """Name a line of a file, and quote it if it can be read."""
    name = Path(file).name
    code = linecache.getline(file, number).strip()[:120]
    if not code:
        return say("See line {number} of {file}.", number=number, file=name)
    return say("See line {number} of {file}: “{code}”.", number=number, file=name, code=code)


def _shortened(message: str) -> str:
    """Keep both ends of a long message, since one that quotes a traceback ends with the cause."""
    text = " ".join(message.split())
    if len(text) <= LONGEST_MESSAGE:
        return text
    return f"{text[: LONGEST_MESSAGE // 2]} … {text[-LONGEST_MESSAGE // 2 :]}"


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
