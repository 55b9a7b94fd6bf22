"""The plane in which the classes are drawn, and the way from a place in it to a whole example."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.learn.projection import ScorePlane, score_plane
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words import say


@dataclass(frozen=True)
class Window:
    """The data's own plane or, with many features, the one in which the scores differ most."""

    plane: Plane
    projection: ScorePlane | None

    @staticmethod
    def of(s: Settings, frames: Frames) -> "Window":
        """Choose the plane for these frames."""
        data = frames.data
        if s.axes != "along" or data.n <= 2:
            return Window(Plane(data, equal=False), None)
        projection = score_plane(data.X, class_weights(frames)[-1], ~data.held)
        places = projection.place(data.X)
        names = (say("main direction of the scores"), say("second direction"))
        ranges = np.column_stack([places.min(axis=0), places.max(axis=0)])
        extent = np.vstack([ranges, data.extent[-1]])
        flat = replace(data, X=places, features=names, extent=extent)
        return Window(Plane(flat, equal=False), projection)

    def weights(self, thetas: Array) -> Array:
        """Turn weights on the data's features into weights on the plane's."""
        if self.projection is None:
            return thetas
        return np.asarray(thetas @ self.projection.lift.T)

    def place_of(self, X: Array) -> tuple[Array, Array]:
        """Return where examples are drawn in the projection, across and up."""
        assert self.projection
        across, up = self.projection.place(X).T
        return across, up

    def row_at(self, x: float, y: float) -> list[float]:
        """Return the features at a place. In a projection, they are those of a typical example."""
        features = self.plane.inputs_at(np.array([x]), np.array([y]))[0]
        if self.projection:
            features = np.append(1, features) @ self.projection.lift[:, 1:]
        return [float(value) for value in features]


def weights_of(frames: Frames) -> Array:
    """Return every classifier's weights in the data's units: (frames, classifiers, n + 1)."""
    assert frames.thetas is not None  # each base classifier of this page is linear
    return frames.thetas


def class_weights(frames: Frames) -> Array:
    """Return the weights of each class's score, or for one-vs-one of its sum of scores."""
    return np.asarray(frames.fit.learned.tally(weights_of(frames)).confidence)
