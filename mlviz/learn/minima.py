"""Finding the local minima of a function of x and y about which nothing is known.

Grids of several sizes propose places, all of them walk downhill at once, and each end is then
examined. It is a search and no proof: a well much narrower than a grid's cells can be missed.

Places are columns (x, y), so an array of them has the shape (2, …).
"""

from dataclasses import dataclass

import numpy as np

from mlviz.learn import autodiff
from mlviz.learn.autodiff import Function
from mlviz.learn.run import Array, Tick, quietly

GRIDS = {5.0: 24, 0.1: 2, 60.0: 4, 3000.0: 2}  # half-width -> how many places it proposes
SIDE = 41
NEAR = 8.0  # minima this near are shown together
FAR = 1e7  # a walk that gets this far has run away
MOST_ROUNDS = 80
LENGTHS = 4.0 ** -np.arange(10)
ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
RING = np.array([np.cos(ANGLES), np.sin(ANGLES)])
BOTH_WAYS = np.array([[1], [-1]])


@dataclass(frozen=True)
class Findings:
    minima: Array  # (k, 2), the deepest first; there may be none
    lower: Array | None  # a place below them all that is no minimum: J has no lowest point
    level: bool = False  # the deepest is one of many equally low places that touch


def heights(J: Function, places: Array) -> Array:
    """Return J at the places, with ∞ wherever it is undefined."""
    return np.asarray(np.fmin(J(*places) + 0 * places[0], np.inf))


def grid(middle: Array, reach: Array | float, side: int = SIDE) -> Array:
    """Spread places (2, side, side) over a rectangle with these half-widths."""
    steps = np.linspace(-1, 1, side)
    unit = np.array(np.meshgrid(steps, steps))
    return np.asarray(middle[:, None, None] + np.reshape(reach, (-1, 1, 1)) * unit)


def search(J: Function, tick: Tick = quietly) -> Findings | None:
    """Find the minima of J. Return None if it is defined nowhere on the grids."""
    starts = np.hstack([_proposals(J, reach, most) for reach, most in GRIDS.items()])
    if not starts.size:
        return None
    ends = _walk_down(J, starts, tick)
    depths = heights(J, ends)
    distances = np.hypot(*ends)
    strict, level = _examine(J, ends, depths)
    is_minimum = strict | level

    lower = _place_below(J, ends, depths[is_minimum])
    if lower is not None:
        is_minimum &= distances < NEAR

    # The deepest first. Of equally deep ones, the nearest to 0 comes first.
    rank = np.round(depths / (np.abs(depths[is_minimum]).max(initial=0) + 1e-3), 9)
    order = np.lexsort((-ends[1], -ends[0], distances.round(6), rank))
    order = order[is_minimum[order]]
    if not order.size:
        return Findings(np.empty((0, 2)), lower)

    deepest = order[0]
    distinct = [deepest]
    for k in order[1:]:
        apart = np.hypot(*(ends[:, distinct] - ends[:, [k]]))
        on_the_same_floor = level[deepest] and rank[k] == rank[deepest]
        if strict[k] and not on_the_same_floor and apart[0] < 1.5 * NEAR and apart.min() > 1e-3:
            distinct.append(k)
    return Findings(ends[:, distinct].T, lower, bool(level[deepest]))


def _place_below(J: Function, ends: Array, depths_of_minima: Array) -> Array | None:
    """Return the lowest place seen, here or far out, if it is clearly below every minimum."""
    far_out = grid(np.zeros(2), 1e5).reshape(2, -1)
    seen = np.hstack([ends, far_out])
    # Far from 0 the terms of a formula are large, and so is the rounding in their sum.
    at_most = heights(J, seen) + 1e-13 * (seen**2).sum(axis=0)
    if depths_of_minima.size:
        least = depths_of_minima.min()
        if at_most.min() >= least - 1e-6 * (1 + abs(least)):
            return None
    return np.asarray(seen[:, at_most.argmin()])


def _proposals(J: Function, reach: float, most: int) -> Array:
    """Pick the lowest few of a grid's places that no neighbour is below, nearest to 0 first."""
    places = grid(np.zeros(2), reach)
    z = heights(J, places)
    walled = np.pad(z, 1, constant_values=np.inf)
    neighbours = [walled[i : i + SIDE, j : j + SIDE] for i, j in np.ndindex(3, 3)]
    is_low = (z <= np.min(neighbours, axis=0)) & (z < np.inf)
    low_places = places[:, is_low]
    order = np.lexsort((np.hypot(*low_places), z[is_low]))
    return np.asarray(low_places[:, order[:most]])


def _walk_down(J: Function, places: Array, tick: Tick) -> Array:
    """Move every place downhill. Each round tries many lengths in several directions."""
    places = places.copy()
    depths = heights(J, places)
    strides = 0.05 * (1 + np.hypot(*places))
    moving = np.arange(len(depths))
    for rounds in range(MOST_ROUNDS):
        tick(rounds / MOST_ROUNDS)
        here = places[:, moving]
        directions = _directions(J, here, strides[moving], rounds)
        moves = (directions[:, :, None] * LENGTHS[:, None]).reshape(2, -1, len(moving))
        tried = heights(J, here[:, None] + moves)
        lowest = tried.min(axis=0)
        best_moves = moves[:, tried.argmin(axis=0), np.arange(len(moving))]

        better = lowest < depths[moving] - 1e-15 * np.abs(depths[moving])
        move = np.where(better, best_moves, 0)
        places[:, moving] += move
        depths[moving] = np.where(better, lowest, depths[moving])
        strides[moving] = np.where(better, 8 * np.hypot(*move), strides[moving] / 1e4)

        sizes = 1 + np.hypot(*places[:, moving])
        moving = moving[(strides[moving] > 1e-12 * sizes) & (sizes < FAR)]
        if not moving.size:
            break
    return places


def _directions(J: Function, here: Array, strides: Array, rounds: int) -> Array:
    """Return the directions worth trying from each place: (2, directions, places).

    Newton's is best on a smooth J. Four compass directions, which turn from round to round, get
    past saddles. At a kink the gradient jumps, and the way on is at a right angle to that jump.
    """
    nudges = 1e-3 * strides * RING[:, 3, None, None] * [[0], [1], [-1]]
    _, gradients = autodiff.gradient(J, here[:, None] + nudges)
    slope, ahead, behind = gradients.swapaxes(0, 1)
    jump = (ahead - behind) / np.hypot(*(ahead - behind))
    along_kink = np.array([-jump[1], jump[0]])[:, None] * BOTH_WAYS * strides

    (a, b), (_, c) = autodiff.hessian(J, here)
    damping = 1e-12 * np.abs(a + c)  # the Hessian of a trough has no inverse
    a = a + damping
    c = c + damping
    newton = np.array([b * slope[1] - c * slope[0], b * slope[0] - a * slope[1]]) / (a * c - b * b)

    compass = RING[:, 5 * rounds % 8 :: 8, None] * strides
    return np.concatenate([newton[:, None], compass, along_kink], axis=1)


def _examine(J: Function, ends: Array, depths: Array) -> tuple[Array, Array]:
    """Tell which ends are single minima, and which lie on a level floor.

    The others are on the edge of where J is defined, in a pit with no bottom, or on a slope that
    flattens without end.
    """
    sizes = 1 + np.hypot(*ends)
    rounding = 1e-14 * np.abs(depths)
    step = 1e-3 * np.sqrt(sizes)

    def rise(directions: Array, distance: Array) -> Array:
        return np.asarray(heights(J, ends[:, None] + directions * distance) - depths)

    all_round = rise(RING[:, :, None], step)
    steepest = all_round.max(axis=0)
    has_a_bottom = rise(RING[:, :, None], 1e-6 * step).max(axis=0) <= 0.3 * steepest + rounding
    low = (all_round >= -rounding).all(axis=0) & (steepest < np.inf) & (sizes < FAR) & has_a_bottom

    (a, b), (_, c) = np.nan_to_num(autodiff.hessian(J, ends))
    angle = np.arctan2(2 * b, a - c) / 2 + np.pi / 2  # of the direction that curves least
    flattest = np.array([np.cos(angle), np.sin(angle)])[:, None] * BOTH_WAYS
    gentlest = np.minimum(rise(flattest, step).min(axis=0), all_round.min(axis=0))
    rises_every_way = gentlest > rounding + 1e-20 * steepest
    strict = rises_every_way & ~_floor_bends(J, ends, depths, flattest[:, 0])

    # A slope that flattens without end has a wall at one end only.
    walled = rise(flattest, sizes) > rounding + 1e-9 * steepest
    level = (sizes < 3) | ((walled[0] == walled[1]) & (steepest > rounding) & (sizes < 100))
    return low & strict, low & ~strict & level


def _floor_bends(J: Function, ends: Array, depths: Array, along: Array) -> Array:
    """Tell whether a short way `along`, and then some Newton steps across, J is as low again."""
    across = np.array([-along[1], along[0]])
    place = ends + 0.02 * along
    first_rise = heights(J, place) - depths
    for _ in range(3):
        slope = (autodiff.gradient(J, place)[1] * across).sum(axis=0)
        curvature = np.einsum("ik,ijk,jk->k", across, autodiff.hessian(J, place), across)
        place = place - across * slope / curvature
    return np.asarray(heights(J, place) - depths < 1e-6 * first_rise)
