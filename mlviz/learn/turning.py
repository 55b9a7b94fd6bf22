"""A unit vector w = (cos a, sin a) that turns in a plane, and its errors at each angle a.

X is (m, 2), with no column of ones, and y is (m,) of −1 and +1. Angles are in radians.
"""

import numpy as np

from mlviz.learn.run import Array, Tick, quietly

FULL_TURN = 2 * np.pi


def angle_from(w: Array, x: Array) -> Array:
    """Return the angle a from w to each row x. The score wᵀx = ‖w‖‖x‖·cos a changes sign at 90°."""
    left_of_w = [-w[1], w[0]]
    return np.asarray(np.arctan2(x @ left_of_w, x @ w))


def turning_points(X: Array, y: Array) -> Array:
    """Return the angle at which each example becomes a mistake. Half a turn later it is right."""
    direction = np.arctan2(y * X[:, 1], y * X[:, 0])
    return np.asarray((direction + np.pi / 2) % FULL_TURN)


def mistakes_by_angle(X: Array, y: Array, angles: Array) -> Array:
    """Count the mistakes of w at each angle from 0 to 2π.

    An example is wrong for the half turn that faces away from y·x. One at the origin always is.
    """
    at_origin = ~X.any(axis=1)
    starts = np.sort(turning_points(X[~at_origin], y[~at_origin]))
    starts = np.concatenate([starts - FULL_TURN, starts])  # a half turn may begin before 0
    begun = starts.searchsorted(angles, "right")
    ended = starts.searchsorted(angles - np.pi)
    return np.asarray(begun - ended + at_origin.sum())


def jumps(X: Array, y: Array) -> Array:
    """Return the angles at which the boundary crosses an example, in rising order."""
    first = turning_points(X, y) % np.pi
    return np.unique([first, first + np.pi])


def log_loss_by_angle(
    X: Array, y: Array, angles: Array, tick: Tick = quietly
) -> tuple[Array, Array]:
    """Return the mean of log(1 + e^(−y·wᵀx)) at each angle, and its slope as w turns."""
    losses = []
    slopes = []
    for angle in angles.tolist():
        margins = y * (X @ [np.cos(angle), np.sin(angle)])
        margin_slopes = y * (X @ [-np.sin(angle), np.cos(angle)])
        loss = np.logaddexp(0, -margins)
        loss_per_margin = np.expm1(-loss)  # this is −g(−margin), for the sigmoid g
        losses.append(loss.sum())
        slopes.append(loss_per_margin @ margin_slopes)
        tick(len(losses) / len(angles))
    return np.array(losses) / len(y), np.array(slopes) / len(y)
