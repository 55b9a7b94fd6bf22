"""The point of a convex hull that is nearest the origin, by Wolfe's method."""

import numpy as np

from mlviz.learn.run import Array, Tick

ROUNDING = 1e-14


def nearest_in_hull(points: Array, tick: Tick) -> tuple[Array, Array]:
    """Return the rows of `points` whose mixture is nearest the origin, and each one's share."""
    points = points / np.abs(points).max()
    corners = np.array([0])
    shares = np.array([1.0])
    rounds = 10 * points.shape[1] + 20
    for done in range(rounds):
        nearest = shares @ points[corners]
        scores = points @ nearest
        newcomer = scores.argmin()
        none_is_nearer = scores[newcomer] >= (1 - 1e-10) * nearest @ nearest
        at_origin = np.abs(nearest).max() < ROUNDING / 10
        if none_is_nearer or at_origin or newcomer in corners:
            break
        corners, shares = _settle(points, np.append(corners, newcomer), np.append(shares, 0))
        tick(done / rounds)
    return corners, shares


def _settle(points: Array, corners: Array, shares: Array) -> tuple[Array, Array]:
    """Move to the best mixture of these corners, dropping each whose share falls to zero."""
    target = _nearest_in_plane(points[corners])
    while (target < 0).any():
        room = np.divide(shares, shares - target, out=shares + np.inf, where=target < 0)
        shares = np.delete(shares + room.min() * (target - shares), room.argmin())
        corners = np.delete(corners, room.argmin())
        target = _nearest_in_plane(points[corners])
    return corners, target


def _nearest_in_plane(corners: Array) -> Array:
    """Return the shares, of either sign and with sum 1, whose mixture is nearest the origin."""
    others = np.linalg.lstsq((corners[1:] - corners[0]).T, -corners[0])[0]
    return np.append(1 - others.sum(), others)
