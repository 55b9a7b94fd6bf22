"""Can a line separate the data, and by how much? X has x₀ = 1, and y is −1 or +1.

Some w has every y·wᵀx > 0 exactly when the origin is outside the convex hull of the vectors y·x,
and the widest margin ρ is the distance from the origin to that hull.
"""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array, Tick, quietly

ROUNDING = 1e-14
SURE = 5.0  # a row with y·θᵀx above this costs next to nothing


@dataclass(frozen=True)
class Separator:
    """A unit vector w* with y·w*ᵀx ≥ margin > 0 for every example."""

    w: Array
    margin: float


@dataclass(frozen=True)
class Overlap:
    """Examples that no line gets all right: the hulls of their two classes meet."""

    rows: Array


def separate(X: Array, y: Array, tick: Tick = quietly) -> Separator | Overlap | None:
    """A proof one way or the other, or None if rounding hides the answer."""
    scaler = fit_scaler(X[:, 1:])  # units change the margin, but not whether there is one
    yx = y[:, None] * with_bias(scaler(X[:, 1:]))
    corners, shares = _nearest_in_hull(yx, tick)
    if np.abs(shares @ yx[corners]).max() < ROUNDING:
        rows = np.sort(corners[shares > ROUNDING])
        # A far outlier makes the other points look like one, so these must overlap on their own.
        sure = len(rows) == len(y) or isinstance(separate(X[rows], y[rows]), Overlap)
        return Overlap(rows) if sure else None
    scaled = scaler.to_own_units(_normal(yx[corners]))
    yx = y[:, None] * X
    return widest(X, y, scaled, _normal(yx[_nearest_in_hull(yx, tick)[0]]))


def widest(X: Array, y: Array, *candidates: Array) -> Separator | None:
    """The candidate w with the widest margin, as measured on every example; None if all fail."""
    units = [w / np.linalg.norm(w) for w in candidates if w.any()]
    found = [Separator(w, float((y * (X @ w)).min())) for w in units]
    return max((each for each in found if each.margin > 0), key=lambda s: s.margin, default=None)


def grows_without_end(theta: Array, yx: Array) -> bool:
    """Whether θ shows a direction that helps some rows y·x and harms none: then no θ is the best.

    That is θ itself if it separates the classes. If some rows lie on the only boundary that does,
    it is the part of θ that those rows do not feel.
    """
    margins = yx @ theta
    if (margins > 0).all():
        return True
    if not (sure := margins > SURE).any():
        return False
    sizes = np.abs(yx[~sure]).max(axis=0)
    units = np.where(sizes > 0, sizes, 1)
    felt = np.linalg.lstsq(yx[~sure] / units, margins[~sure], rcond=1e-13)[0] / units
    gains = yx @ (theta - felt)
    return bool(gains.max() > 1 and gains.min() > -1e-9)


def _normal(corners: Array) -> Array:
    """The shortest w that scores 1 on each corner."""
    return np.asarray(np.linalg.lstsq(corners, np.ones(len(corners)))[0])


def _nearest_in_hull(points: Array, tick: Tick) -> tuple[Array, Array]:
    """Wolfe's method: rows and shares of the mixture of `points` that is nearest the origin."""
    points = points / np.abs(points).max()
    corners, shares = np.array([0]), np.array([1.0])
    rounds = 10 * points.shape[1] + 20
    for done in range(rounds):
        nearest = shares @ points[corners]
        scores = points @ nearest
        if scores.min() >= (1 - 1e-10) * nearest @ nearest or scores.argmin() in corners:
            break
        if np.abs(nearest).max() < ROUNDING / 10:
            break
        corners, shares = np.append(corners, scores.argmin()), np.append(shares, 0)
        while ((target := _nearest_in_plane(points[corners])) < 0).any():
            # Walk towards the target until a share reaches zero, and drop that corner.
            room = np.divide(shares, shares - target, out=shares + np.inf, where=target < 0)
            kept = np.arange(len(shares)) != room.argmin()
            corners, shares = corners[kept], (shares + room.min() * (target - shares))[kept]
        shares = target
        tick(done / rounds)
    return corners, shares


def _nearest_in_plane(corners: Array) -> Array:
    """Shares that sum to 1, of either sign, whose mixture of the corners is nearest the origin."""
    others = np.linalg.lstsq((corners[1:] - corners[0]).T, -corners[0])[0]
    return np.append(1 - others.sum(), others)
