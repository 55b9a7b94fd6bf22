"""A timeline over λ: which values to try, and an axis with a place for λ = 0."""

from collections.abc import Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.scene import Axis
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import num

LARGEST = 1e9
MOST_PATH_TERMS = 300  # a path is some 40 fits, so it takes fewer terms than one fit does


def penalties(X: Array, lam: float, low: float, high: float, per_decade: Sequence[float]) -> Array:
    """0, `lam`, and round values from `low` to `high` times the λ that would halve a lone weight.

    That λ is the sum of squares of a typical centred column of X.
    """
    spreads = len(X) * X[:, 1:].var(axis=0)
    typical = np.median(spreads[spreads > 0]) if spreads.any() else 1.0
    decade = 10.0 ** np.round(np.log10(np.clip(typical, 1e-30, LARGEST / high)))
    stops = by_ratio(0.999 * low * decade, 1.001 * high * decade, per_decade)
    return np.unique([0, lam, *stops])


def penalty_axis(lams: Array) -> tuple[Axis, Array]:
    """A log axis, and the place on it of each λ. Zero stands a little apart, on the left."""
    low, high = np.log10(np.maximum(lams[lams > 0][[0, -1]], 1e-100))
    gap = max(1, int(np.ceil((high - low) / 5)))
    zero = 10.0 ** (low - gap)
    decades = range(int(np.ceil(low - 1e-9)), int(high + 1e-9) + 1)
    ticks = [(10.0**k, num(10.0**k)) for k in decades if k % gap == 0]
    places = np.where(lams > 0, np.maximum(lams, 1e-100), zero)
    ends = places[0] / 10 ** (gap / 5), places[-1] * 10 ** (gap / 5)
    return Axis("λ", ends, log=True, ticks=[(zero, "0")] * bool(lams[0] == 0) + ticks), places
