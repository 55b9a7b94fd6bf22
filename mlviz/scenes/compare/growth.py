"""What the two views over the size of the training set share."""

from collections.abc import Mapping

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.growth import Growth, grow
from mlviz.player.scene import Axis, Timeline
from mlviz.scenes.compare.rivals import Rival, need_validation_set
from mlviz.scenes.compare.settings import Settings
from mlviz.scenes.drawing.plane import Plane
from mlviz.settings.common import OWN_FILE
from mlviz.words import say


def growth_of(
    s: Settings, rivals: Mapping[str, Rival], data: Dataset, rests_near: int | None = None
) -> Growth:
    """Train the rivals at each size. Nothing that a visitor loaded or drew is remembered."""
    need_validation_set(data)
    models = {key: rival.model for key, rival in rivals.items()}
    remember = s.dataset != OWN_FILE and not s.edits
    return grow(models, data, s.seed, remember, rests_near)


def size_timeline(frames: Frames, rest: int | None = None) -> Timeline:
    """Label each frame with the size of its training set."""
    sizes = frames.places.tolist()
    labels = [say("{m:,} of {all:,} examples", m=m, all=sizes[-1]) for m in sizes]
    return Timeline("rows", sizes, labels, rest)


def size_axis(sizes: Array) -> Axis:
    """Make a logarithmic axis for the sizes of the training set."""
    every_other = sizes[::-2][::-1]
    ticks = [(float(m), f"{m:,}") for m in every_other]
    return Axis(say("training examples"), (0.9 * sizes[0], 1.12 * sizes[-1]), log=True, ticks=ticks)


def has_joined(growth: Growth, frames: Frames, plane: Plane) -> Array:
    """Mark the drawn examples that are in use at each frame. Validation examples always are."""
    return np.asarray(growth.joins[plane.drawn] < frames.places[:, None])
