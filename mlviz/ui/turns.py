"""Sharing one Python process among a class: a long run gives way to everyone's short ones."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 0.2  # seconds, so that a long run still advances in a busy room

_short: set[int] = set()  # the threads of reruns that have not yet proved long
_changed = threading.Condition()


@contextmanager
def rerun() -> Iterator[None]:
    _short.add(threading.get_ident())
    try:
        yield
    finally:
        _leave()


def give_way() -> None:
    """Called now and then by a long run: wait while any short one is under way."""
    _leave()
    with _changed:
        _changed.wait_for(lambda: not _short, LONGEST_WAIT)


def _leave() -> None:
    with _changed:
        _short.discard(threading.get_ident())
        _changed.notify_all()
