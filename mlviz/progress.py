"""How a long run tells whoever is waiting how far it is, and lets them abandon it."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from mlviz.learn.run import Tick, quietly

T = TypeVar("T")
R = TypeVar("R")
PATIENCE = 2.0  # seconds before work in Python prints its progress

_watcher: ContextVar[Tick] = ContextVar("watcher", default=quietly)

Preview = Callable[[], Any]
"""Makes a Scene of the work so far. It is called only if someone is waiting to see it."""

_previews: ContextVar[list[Preview] | None] = ContextVar("previews", default=None)


def tick(done: float) -> None:
    """Report progress. Every loop that may take long calls this at least every 20 ms."""
    _watcher.get()(done)


@contextmanager
def watched_by(watcher: Tick) -> Iterator[None]:
    """Report progress to this watcher within the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def offer_preview(preview: Preview) -> None:
    """Let whoever is waiting see the work so far. It replaces any earlier offer."""
    offered = _previews.get()
    if offered is not None:
        offered[:] = [preview]


@contextmanager
def taking_previews(offered: list[Preview]) -> Iterator[None]:
    """Within the block, keep the latest preview in this list."""
    token = _previews.set(offered)
    try:
        yield
    finally:
        _previews.reset(token)


@contextmanager
def printed_progress() -> Iterator[None]:
    """Show on one line of standard error how far the work is, once it has taken a while."""
    due = time.monotonic() + PATIENCE
    has_printed = False

    def report(done: float) -> None:
        nonlocal due, has_printed
        if time.monotonic() > due:
            print(f"\rmlviz: {min(done, 1):4.0%}", end="", file=sys.stderr, flush=True)
            due = time.monotonic() + PATIENCE / 4
            has_printed = True

    try:
        with watched_by(report):
            yield
    finally:
        if has_printed:
            print("\r" + " " * 12 + "\r", end="", file=sys.stderr, flush=True)


def part(index: int, count: int) -> Tick:
    """Make the Tick for job `index` of `count` equal ones."""
    return lambda done: tick((index + done) / count)


def in_turn(jobs: Sequence[T], do: Callable[[T], R]) -> list[R]:
    """Do each job, with the progress that it reports squeezed into its share of the whole."""
    outside = _watcher.get()
    results: list[R] = []
    with watched_by(lambda done: outside((len(results) + done) / len(jobs))):
        for job in jobs:
            tick(0)
            results.append(do(job))
    return results
