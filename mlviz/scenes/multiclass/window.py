"""The plane in which the classes are drawn, and the way from a place in it to a whole example."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.projection import score_plane
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words import say


@dataclass(frozen=True)
class Window:
    """The data's own plane or, with many features, the one in which the scores differ most."""

    plane: Plane
    lift: Array | None  # for that projection: (1, x, y) times this is an example with its x₀ = 1

    @staticmethod
    def of(s: Settings, frames: Frames) -> "Window":
        data = frames.data
        if s.axes != "along" or data.n <= 2:
            return Window(Plane(data, equal=False), None)
        scores = class_weights(frames)[-1] @ with_bias(data.X).T
        places, lift = score_plane(data.X, scores.T, ~data.held)
        names = (say("main direction of the scores"), say("second direction"))
        ranges = np.column_stack([places.min(axis=0), places.max(axis=0)])
        extent = np.vstack([ranges, data.extent[-1]])
        flat = replace(data, X=places, features=names, extent=extent)
        return Window(Plane(flat, equal=False), lift)

    def weights(self, thetas: Array) -> Array:
        """Turn weights on the data's features into weights on the plane's."""
        return thetas if self.lift is None else np.asarray(thetas @ self.lift.T)

    def row_at(self, x: float, y: float) -> list[float]:
        """Return the features at a place. In a projection, they are those of a typical example."""
        features = self.plane.inputs_at(np.array([x]), np.array([y]))[0]
        if self.lift is not None:
            features = np.append(1, features) @ self.lift[:, 1:]
        return [float(value) for value in features]


def weights_of(frames: Frames) -> Array:
    """Return every classifier's weights in the data's units: (frames, classifiers, n + 1)."""
    assert frames.thetas is not None  # each base classifier of this page is linear
    return frames.thetas


def class_weights(frames: Frames) -> Array:
    """Return the weights of each class's score, or for one-vs-one of its sum of scores."""
    return np.asarray(frames.fit.learned.tally(weights_of(frames)).confidence)
