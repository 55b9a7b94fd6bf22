"""Each visitor's files, under the secret that their browser made, for as long as a tab is open."""

import gc
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mlviz.errors import InputError
from mlviz.live.visitor import Visitor
from mlviz.words import say

GRACE = 120.0  # seconds after the last tab closes, so that a reload loses nothing
MOST_VISITORS = 1000
MOST_TABS = 20


@dataclass
class _Stay:
    visitor: Visitor = field(default_factory=Visitor)
    tabs: int = 0
    timer: threading.Timer | None = None


_stays: dict[str, _Stay] = {}
_lock = threading.Lock()


def visitor_of(token: str) -> Visitor:
    """Return the visitor who holds this token."""
    with present(token) as visitor:
        return visitor


@contextmanager
def present(token: str) -> Iterator[Visitor]:
    """Keep the visitor's files for the length of the block, and a while after."""
    if not re.fullmatch("[0-9a-f]{32,64}", token):
        raise InputError(say("The visitor's secret must be 32 to 64 hexadecimal digits."))
    with _lock:
        stay = _stays.get(token) or _Stay()
        if stay.tabs >= MOST_TABS or (token not in _stays and len(_stays) >= MOST_VISITORS):
            raise InputError(say("The server has too many connections. Try again shortly."))
        _stays[token] = stay
        stay.tabs += 1
        if stay.timer:
            stay.timer.cancel()
    try:
        yield stay.visitor
    finally:
        with _lock:
            stay.tabs -= 1
            if not stay.tabs:
                stay.timer = threading.Timer(GRACE, _end, [token, stay])
                stay.timer.daemon = True
                stay.timer.start()


def _end(token: str, stay: _Stay) -> None:
    """Free a visitor's files, unless they have come back."""
    with _lock:
        if stay.tabs or _stays.get(token) is not stay:
            return
        del _stays[token]
    had_files = bool(stay.visitor.files)
    stay.visitor.forget()
    if had_files:
        gc.collect()  # a DataFrame's parts refer to each other
