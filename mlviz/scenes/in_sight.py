"""While a point is dragged, only one frame is seen, so a costly scene may skip the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from mlviz.learn.run import Array

_seen: ContextVar[float | None] = ContextVar("seen", default=None)


@contextmanager
def seen_at(place: float | None) -> Iterator[None]:
    """Scenes built in the block are drafts for this place on the timeline; None means whole."""
    token = _seen.set(place)
    try:
        yield
    finally:
        _seen.reset(token)


def needed(places: Array, spare: int = 0) -> Array:
    """All of a timeline's places or, in a draft, the one in sight, the last and `spare` more."""
    if (seen := _seen.get()) is None:
        return places
    spread = np.linspace(len(places) - 1, 0, 1 + spare).astype(int)
    return np.asarray(places[np.union1d(spread, np.abs(places - seen).argmin())])
