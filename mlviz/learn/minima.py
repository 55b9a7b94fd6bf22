"""Finding the low places of a function of x and y about which nothing is known.

Grids of several sizes propose places, all of them walk downhill at once, and each end is then
examined. It is a search and no proof: a well much narrower than a grid's cells can be missed.
"""

from dataclasses import dataclass

import numpy as np

from mlviz.learn import autodiff
from mlviz.learn.autodiff import Function
from mlviz.learn.run import Array, Tick, quietly

GRIDS = {5.0: 24, 0.1: 2, 60.0: 4, 3000.0: 2}  # half-width -> how many places it proposes
SIDE = 41
NEAR, FAR = 8.0, 1e7  # minima this near are shown together; a walk this far has run away
MOST_ROUNDS = 80
LENGTHS = 4.0 ** -np.arange(10)
ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
RING = np.array([np.cos(ANGLES), np.sin(ANGLES)])


@dataclass(frozen=True)
class Findings:
    minima: Array  # (k, 2), the deepest first; there may be none
    lower: Array | None  # a place below them all that is no minimum: J has no lowest point
    level: bool = False  # the deepest is one of many equally low places that touch


def heights(J: Function, places: Array) -> Array:
    """J at places (2, …), with ∞ wherever it is undefined."""
    return np.asarray(np.fmin(J(*places) + 0 * places[0], np.inf))


def grid(middle: Array, reach: Array | float, side: int = SIDE) -> Array:
    """Places (2, side, side) over a rectangle."""
    steps = np.linspace(-1, 1, side)
    unit = np.array(np.meshgrid(steps, steps))
    return np.asarray(middle[:, None, None] + np.reshape(reach, (-1, 1, 1)) * unit)


def search(J: Function, tick: Tick = quietly) -> Findings | None:
    """None if J is defined nowhere on the grids."""
    starts = np.hstack([_proposals(J, reach, most) for reach, most in GRIDS.items()])
    if not starts.size:
        return None
    ends = _walk_down(J, starts, tick)
    depths, sizes = heights(J, ends), np.hypot(*ends)
    strict, level = _examine(J, ends, depths)
    kept = strict | level
    far_out = grid(np.zeros(2), 1e5).reshape(2, -1)
    seen = np.hstack([ends, far_out])
    # Far from 0 the terms of a formula are large, and so is the rounding in their sum.
    surely = heights(J, seen) + 1e-13 * (seen**2).sum(axis=0)
    least = depths[kept].min(initial=np.inf)
    lower = None
    if not kept.any() or surely.min() < least - 1e-6 * (1 + abs(least)):
        lower, kept = seen[:, surely.argmin()], kept & (sizes < NEAR)
    rank = np.round(depths / (np.abs(depths[kept]).max(initial=0) + 1e-3), 9)
    order = [k for k in np.lexsort((-ends[1], -ends[0], sizes.round(6), rank)) if kept[k]]
    distinct = order[:1]
    for k in order[1:]:
        apart = np.hypot(*(ends[:, distinct] - ends[:, [k]]))
        beside = apart[0] < 1.5 * NEAR and not (level[order[0]] and rank[k] == rank[order[0]])
        if strict[k] and beside and apart.min() > 1e-3:
            distinct.append(k)
    return Findings(ends[:, distinct].T, lower, bool(order and level[order[0]]))


def _proposals(J: Function, reach: float, most: int) -> Array:
    """The lowest few of a grid's places that no neighbour is below. Ties go to those nearest 0."""
    places = grid(np.zeros(2), reach)
    z = heights(J, places)
    walled = np.pad(z, 1, constant_values=np.inf)
    around = [walled[i : i + SIDE, j : j + SIDE] for i in range(3) for j in range(3)]
    low = (z <= np.min(around, axis=0)) & (z < np.inf)
    return np.asarray(places[:, low][:, np.lexsort((np.hypot(*places[:, low]), z[low]))[:most]])


def _walk_down(J: Function, places: Array, tick: Tick) -> Array:
    """Each round tries many lengths along Newton's direction, and takes the lowest place.

    Four compass directions, which turn from round to round, get past saddles. At a kink the
    gradient jumps, and the way on is across that jump.
    """
    places, depths = places.copy(), heights(J, places)
    strides, moving = 0.05 * (1 + np.hypot(*places)), np.arange(len(depths))
    for done in range(MOST_ROUNDS):
        tick(done / MOST_ROUNDS)
        here = places[:, moving]
        nudges = 1e-3 * strides[moving] * RING[:, 3, None, None] * [[0], [1], [-1]]
        slope, ahead, behind = autodiff.gradient(J, here[:, None] + nudges)[1].swapaxes(0, 1)
        jump = (ahead - behind) / np.hypot(*(ahead - behind))
        kink = np.array([-jump[1], jump[0]])[:, None] * [[1], [-1]] * strides[moving]
        (a, b), (_, c) = autodiff.hessian(J, here)
        a, c = a + 1e-12 * np.abs(a + c), c + 1e-12 * np.abs(a + c)  # a trough has no inverse
        newton = np.array([b * slope[1] - c * slope[0], b * slope[0] - a * slope[1]])
        compass = RING[:, 5 * done % 8 :: 8, None] * strides[moving]
        ways = np.concatenate([(newton / (a * c - b * b))[:, None], compass, kink], axis=1)
        moves = (ways[:, :, None] * LENGTHS[:, None]).reshape(2, -1, len(moving))
        tried = heights(J, here[:, None] + moves)
        best, each = tried.argmin(axis=0), np.arange(len(moving))
        better = tried[best, each] < depths[moving] - 1e-15 * np.abs(depths[moving])
        move = np.where(better, moves[:, best, each], 0)
        places[:, moving] += move
        depths[moving] = np.where(better, tried[best, each], depths[moving])
        strides[moving] = np.where(better, 8 * np.hypot(*move), strides[moving] / 1e4)
        sizes = 1 + np.hypot(*places[:, moving])
        moving = moving[(strides[moving] > 1e-12 * sizes) & (sizes < FAR)]
        if not moving.size:
            break
    return places


def _examine(J: Function, ends: Array, depths: Array) -> tuple[Array, Array]:
    """Which ends are single minima, and which lie on a level floor.

    The others are on the edge of where J is defined, in a pit with no bottom, or on a slope that
    flattens without end.
    """
    sizes = 1 + np.hypot(*ends)
    blur = 1e-14 * np.abs(depths)

    def rise(ways: Array, far: Array) -> Array:
        return np.asarray(heights(J, ends[:, None] + ways * far) - depths)

    step = 1e-3 * np.sqrt(sizes)
    round_about, close = (rise(RING[:, :, None], far) for far in (step, 1e-6 * step))
    steepest = round_about.max(axis=0)
    low = (round_about >= -blur).all(axis=0) & (steepest < np.inf) & (sizes < FAR)
    low &= close.max(axis=0) <= 0.3 * steepest + blur
    (a, b), (_, c) = np.nan_to_num(autodiff.hessian(J, ends))
    angle = np.arctan2(2 * b, a - c) / 2 + np.pi / 2  # of the direction that curves least
    flattest = np.array([np.cos(angle), np.sin(angle)])[:, None] * [[1], [-1]]
    gentlest = np.minimum(rise(flattest, step).min(axis=0), round_about.min(axis=0))
    strict = (gentlest > blur + 1e-20 * steepest) & ~_floor_bends(J, ends, depths, flattest[:, 0])
    walled = rise(flattest, sizes) > blur + 1e-9 * steepest
    level = (sizes < 3) | ((walled[0] == walled[1]) & (steepest > blur) & (sizes < 100))
    return low & strict, low & ~strict & level


def _floor_bends(J: Function, ends: Array, depths: Array, along: Array) -> Array:
    """Whether a short way `along`, and then some Newton steps across, J is as low again."""
    across, place = np.array([-along[1], along[0]]), ends + 0.02 * along
    first = heights(J, place) - depths
    for _ in range(3):
        slope = (autodiff.gradient(J, place)[1] * across).sum(axis=0)
        bend = np.einsum("ik,ijk,jk->k", across, autodiff.hessian(J, place), across)
        place = place - across * slope / bend
    return np.asarray(heights(J, place) - depths < 1e-6 * first)
