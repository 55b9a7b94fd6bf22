"""Drafts. After a change, the frame in sight is computed and sent first, and the others follow.

`Frames` asks here which frames to keep, so no page needs to know of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array

ROUGH_VALUES = 5  # spread over a timeline of costly fits, while a control is held


@dataclass
class Sight:
    """What the user is looking at."""

    place: float | None  # on the timeline; None is where it rests
    held: bool = False  # a slider or point is still moving, so curves may be coarse
    skipped: bool = False  # set once a frame is left out


_sight: ContextVar[Sight | None] = ContextVar("sight", default=None)


@contextmanager
def drafting(sight: Sight | None) -> Iterator[None]:
    """Build drafts for this sight within the block, or whole scenes if it is None."""
    token = _sight.set(sight)
    try:
        yield
    finally:
        _sight.reset(token)


def frames_to_draw(places: Array, rest: int) -> Array:
    """Return the indices of all frames or, in a draft, of the one in sight and the landmarks.

    The first, the resting and the last frame are kept because axes are fitted to them.
    """
    sight = _sight.get()
    if sight is None:
        return np.arange(len(places))
    kept = np.unique([0, rest, len(places) - 1, _frame_seen(sight, places, rest)])
    if len(kept) < len(places):
        sight.skipped = True
    return kept


def values_to_fit(places: Array, rest: int, few: int = ROUGH_VALUES) -> Array:
    """Return the indices of all of a setting's values or, under a held control, of a few."""
    sight = _sight.get()
    if sight is None or not sight.held:
        return np.arange(len(places))
    spread = np.linspace(0, len(places) - 1, few).astype(int)
    return np.union1d(spread, frames_to_draw(places, rest))


def put_off_while_held() -> bool:
    """Say whether a control is still moving. If so, what the caller skips makes this a draft."""
    sight = _sight.get()
    if sight is None or not sight.held:
        return False
    sight.skipped = True
    return True


def _frame_seen(sight: Sight, places: Array, rest: int) -> int:
    if sight.place is None:
        return rest
    return int(np.abs(places - sight.place).argmin())
