"""While a point or slider is held only one frame is seen, so a costly scene may skip the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array


@dataclass
class Sight:
    place: float | None  # on the timeline; None means that every frame is wanted
    skipped: bool = False  # whether the scene left frames out


_sight: ContextVar[Sight | None] = ContextVar("sight", default=None)


@contextmanager
def seen_at(place: float | None) -> Iterator[Sight]:
    """Scenes built in the block need only the frames for this place on the timeline."""
    token = _sight.set(sight := Sight(place))
    try:
        yield sight
    finally:
        _sight.reset(token)


def needed(places: Array, spare: int = 0) -> Array:
    """All of a timeline's places, or only the one in sight, the last and `spare` more."""
    if (sight := _sight.get()) is None or sight.place is None:
        return places
    sight.skipped = True
    spread = np.linspace(len(places) - 1, 0, 1 + spare).astype(int)
    seen = np.abs(places - min(sight.place, places[-1])).argmin()
    return np.asarray(places[np.union1d(spread, seen)])
