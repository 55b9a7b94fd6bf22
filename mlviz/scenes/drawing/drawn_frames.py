"""The frames to draw for a view that has no `Frames`, as it shows no model of data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlviz.models import in_sight
from mlviz.player.scene import Timeline

T = TypeVar("T")


class DrawnFrames:
    """All the frames of a timeline or, just after a change, only those that are needed at once."""

    def __init__(self, whole: Timeline) -> None:
        self.whole = whole
        rest = len(whole.values) - 1 if whole.rest is None else whole.rest
        self.indices = in_sight.frames_to_draw(np.array(whole.values), rest)
        self.rest = int(np.searchsorted(self.indices, rest))

    def pick(self, values: Sequence[T]) -> list[T]:
        """From a value for each frame of the whole timeline, pick those of the drawn frames."""
        return [values[frame] for frame in self.indices]

    @property
    def timeline(self) -> Timeline:
        """The scene's `timeline`."""
        values = self.pick(self.whole.values)
        labels = self.pick(self.whole.labels)
        rest = None if self.whole.rest is None else self.rest
        return replace(self.whole, values=values, labels=labels, rest=rest)

    @property
    def whole_timeline(self) -> Timeline | None:
        """The scene's `whole_timeline`, which it has only while frames are left out."""
        return self.whole if len(self.indices) < len(self.whole.values) else None
