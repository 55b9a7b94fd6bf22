"""Is the data linearly separable, and by what margin? X has x₀ = 1, and y is −1 or +1.

Some w has every y·wᵀx > 0 exactly when the origin is outside the convex hull of the vectors y·x,
and the widest margin ρ is the distance from the origin to that hull.
"""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.numerics.hull import ROUNDING, nearest_in_hull
from mlviz.learn.run import Array, Tick, quietly

SURE = 5.0  # an example with y·θᵀx above this costs next to nothing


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
    """Prove that the data is linearly separable or that it is not. None: rounding hides which."""
    scaler = fit_scaler(X[:, 1:])  # units change the margin, but not whether there is one
    scaled_yx = y[:, None] * with_bias(scaler(X[:, 1:]))
    corners, shares = nearest_in_hull(scaled_yx, tick)
    nearest = shares @ scaled_yx[corners]
    if np.abs(nearest).max() < ROUNDING:
        rows = np.sort(corners[shares > ROUNDING])
        # A far outlier makes the other points look like one, so these must overlap on their own.
        if len(rows) == len(y) or isinstance(separate(X[rows], y[rows]), Overlap):
            return Overlap(rows)
        return None
    widest_when_scaled = scaler.to_own_units(_normal(scaled_yx[corners]))
    yx = y[:, None] * X
    corners, _ = nearest_in_hull(yx, tick)
    return widest(X, y, widest_when_scaled, _normal(yx[corners]))


def widest(X: Array, y: Array, *candidates: Array) -> Separator | None:
    """Return the candidate w with the widest margin, or None if none separates the data."""
    separators = []
    for w in candidates:
        if not w.any():
            continue
        unit = w / np.linalg.norm(w)
        margin = float((y * (X @ unit)).min())
        if margin > 0:
            separators.append(Separator(unit, margin))
    return max(separators, key=lambda separator: separator.margin, default=None)


def grows_without_end(theta: Array, yx: Array) -> bool:
    """Say whether θ shows a direction that helps some examples y·x and harms none.

    Then no θ is the best. That direction is θ itself if it separates the classes. If some examples
    lie on the only boundary that does, it is the part of θ that leaves their margins as they are.
    """
    margins = yx @ theta
    if (margins > 0).all():
        return True
    unsure = ~(margins > SURE)
    if unsure.all():
        return False
    sizes = np.abs(yx[unsure]).max(axis=0)
    units = np.where(sizes > 0, sizes, 1)
    needed_by_unsure = np.linalg.lstsq(yx[unsure] / units, margins[unsure], rcond=1e-13)[0] / units
    gains = yx @ (theta - needed_by_unsure)
    return bool(gains.max() > 1 and gains.min() > -1e-9)


def _normal(corners: Array) -> Array:
    """Return the shortest w that scores 1 on each corner."""
    return np.asarray(np.linalg.lstsq(corners, np.ones(len(corners)))[0])
