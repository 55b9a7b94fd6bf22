"""The space of a network's last hidden layer, flattened to a plane at each record."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.network import with_bias_unit
from mlviz.learn.projection import widest_direction
from mlviz.learn.run import Array
from mlviz.models.network_weights import Weights
from mlviz.progress import tick

LARGEST = 1e100  # a diverged run is cut off here, so that squares stay finite


@dataclass(frozen=True)
class HiddenPlane:
    """A plane in the last hidden layer, stretched so that the examples lie from −1 to 1."""

    Theta: Array  # the output layer's weights
    directions: Array  # two perpendicular unit vectors, (2, units)
    middle: Array  # of the examples along each, (2, 1)
    half_width: Array
    places: Array  # (2, rows)

    def scores_at(self, places: Array) -> Array:
        """Compute the output's z at places in the plane: (2, count) -> (outputs, count)."""
        a = self.directions.T @ (self.middle + self.half_width * places)
        return np.asarray(self.Theta @ with_bias_unit(a))


def planes_decide(units: int, classes: int) -> bool:
    """Tell whether a place in the plane settles the class, whatever the other directions hold."""
    return classes <= 3 or units <= 2


def hidden_planes(learned: Weights, records: Array, X: Array, examples: int) -> list[HiddenPlane]:
    """Place the rows of X at each record. The first `examples` of them choose the plane.

    Each plane is turned to be as like the last one as it can, so that the picture moves smoothly.
    """
    inputs = learned.wired.feed(X)
    last_Theta, last_a = _output_layer(learned, -1, inputs[:, :examples])
    last_directions = _final_directions(last_Theta[:, 1:], last_a)
    planes = []
    for record in records:
        tick(1.0)
        Theta, a = _output_layer(learned, record, inputs)
        directions = _directions_like(last_directions, Theta[:, 1:])
        places = directions @ a
        low = places[:, :examples].min(axis=1, keepdims=True)
        high = places[:, :examples].max(axis=1, keepdims=True)
        middle = (low + high) / 2
        half_width = np.where(high - low > 1e-6, (high - low) / 2, 1)
        stretched = (places - middle) / half_width
        planes.append(HiddenPlane(Theta, directions, middle, half_width, stretched))
    return planes


def _output_layer(learned: Weights, record: int, inputs: Array) -> tuple[Array, Array]:
    """Give the output layer's weights, and what it is fed without the bias unit."""
    network = learned.wired.shape
    theta = learned.thetas[record]
    layers, _ = network.forward(theta.astype(inputs.dtype), inputs)
    return _finite(network.matrices(theta)[-1]), _finite(layers[-1][1:].astype(float))


def _finite(values: Array) -> Array:
    if np.isfinite(values).all():
        return values.clip(-LARGEST, LARGEST)
    return np.asarray(np.nan_to_num(values).clip(-LARGEST, LARGEST))


def _final_directions(W: Array, a: Array) -> Array:
    """Choose the plane for the output weights W.

    With one output, it holds W and the widest spread of the examples across W. With several, it
    holds most of the differences between their weights.
    """
    outputs, units = W.shape
    if units == 1:
        return np.array([[1.0], [0.0]])
    if outputs > 1:
        return _plane_of_differences(W)
    along = _along(W)
    centred = a.T - a.mean(axis=1)
    across = widest_direction(_unit(centred - np.outer(centred @ along, along)))
    return np.array([along, across])


def _directions_like(final: Array, W: Array) -> Array:
    """Choose the plane for earlier output weights W, turned to match the final one."""
    outputs, units = W.shape
    if units == 1:
        return final
    if outputs > 1:
        plane = _plane_of_differences(W)
        U, _, Vt = np.linalg.svd(final @ plane.T)  # the best rotation is UVᵀ (Procrustes)
        return np.asarray(U @ Vt @ plane)
    along = _along(W)
    across = final[1] - (final[1] @ along) * along
    return np.array([along, _unit(across)])


def _plane_of_differences(W: Array) -> Array:
    _, _, Vt = np.linalg.svd(W - W.mean(axis=0), full_matrices=False)
    return np.asarray(Vt[:2])


def _along(W: Array) -> Array:
    """Give the direction of one output's weights, or the diagonal if they are all 0."""
    return _unit(W[0] if W.any() else np.ones(W.shape[1]))


def _unit(values: Array) -> Array:
    return np.asarray(values / (np.linalg.norm(values) or 1))
