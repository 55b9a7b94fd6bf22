"""The plane in which many classes are drawn, and the way from it back to whole rows."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass.training import Training
from mlviz.words import say


@dataclass(frozen=True)
class Window:
    plane: Plane
    lift: Array  # the plane's own row, with x₀ = 1, times this is the data's

    @staticmethod
    def of(t: Training, data: Dataset) -> "Window":
        if not along.wanted(t.s.axes, data):
            return Window(Plane(data, equal=False), np.eye(data.n + 1))
        places = _places(t, data)
        names = (say("main direction of the weights"), say("second direction"))
        extent = np.vstack([np.column_stack([places.min(0), places.max(0)]), data.extent[-1]])
        flat = replace(data, X=places, features=names, extent=extent)
        train = data.train
        lift = np.linalg.lstsq(with_bias(flat.train.X), with_bias(train.X))[0]
        return Window(Plane(flat, equal=False), lift)

    def row_at(self, x: float, y: float) -> list[float]:
        """For a plane along the weights, the typical row at that place."""
        own = with_bias(self.plane.inputs_at(np.array([x]), np.array([y])))[0]
        return [float(value) for value in (own @ self.lift)[1:]]


def _places(t: Training, data: Dataset) -> Array:
    """The two directions in which the classes' scores differ most, each of deviation 1.

    Two classes give only one, so the features themselves join in, faintly, to give the other.
    """
    scores = t.tally(t.weights[-1] @ with_bias(data.X).T).confidence.T
    scores -= scores.mean(axis=1, keepdims=True)
    faint = 1e-4 * fit_scaler(data.X[:, :20])(data.X[:, :20])
    columns = np.column_stack([scores / (scores.std() or 1), faint])
    columns -= columns[~data.held].mean(axis=0)
    ways = np.linalg.eigh(columns.T @ columns)[1][:, :-3:-1]
    places = columns @ (ways * np.where((ways * np.arange(len(ways))[:, None]).sum(0) < 0, -1, 1))
    return np.asarray(places / np.where(places.std(axis=0) > 0, places.std(axis=0), 1))
