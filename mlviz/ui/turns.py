"""Sharing one Python process among a class: one run at a time, the least demanding first."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

SLICE = 0.04  # seconds that a run may go on while others wait
LONGEST_HOLD = 0.15  # after which a run that cannot pause no longer keeps the others waiting
LONGEST_DELAY = 0.5  # by which a busy visitor is put back in the queue

_changed = threading.Condition()
_waiting: dict[int, float] = {}  # thread -> its place in the queue
_running: dict[int, float] = {}  # thread -> when its turn began

if sys.version_info < (3, 12):
    # Python 3.11 has one lock for a cached property of all of a class's instances, which later
    # versions drop. A run that gave way while it held that lock would stop everyone else's.
    no_lock = property(lambda self: nullcontext(), lambda self, lock: None)
    cached_property.lock = no_lock  # type: ignore[attr-defined]


@contextmanager
def turn(delay: float) -> Iterator[Callable[[], None]]:
    """Run the block in turn, as if it had come `delay` seconds later.

    The block calls the function given now and then, which lets others go first.
    """
    thread = threading.get_ident()
    began = time.monotonic()

    def give_way() -> None:
        if _waiting and time.monotonic() - _running[thread] > SLICE:
            _leave(thread)
            _enter(thread, time.monotonic() - began)

    _enter(thread, delay)
    try:
        yield give_way
    finally:
        _leave(thread)


def _enter(thread: int, delay: float) -> None:
    with _changed:
        _waiting[thread] = time.monotonic() + min(delay, LONGEST_DELAY)
        while min(_waiting, key=_waiting.__getitem__) != thread or _held() > 0:
            _changed.wait(_held() or LONGEST_HOLD)
        del _waiting[thread]
        _running[thread] = time.monotonic()


def _held() -> float:
    """Give the seconds for which the newest run may still keep the others waiting."""
    if not _running:
        return 0
    return max(0, max(_running.values()) + LONGEST_HOLD - time.monotonic())


def _leave(thread: int) -> None:
    with _changed:
        del _running[thread]
        _changed.notify_all()
