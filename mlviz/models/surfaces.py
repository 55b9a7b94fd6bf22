"""Costs that need no data: three test functions and a typed formula, each with a map and start."""

from functools import cache, partial

import numpy as np

from mlviz import refusals
from mlviz.learn import autodiff, surfaces
from mlviz.learn.autodiff import Function
from mlviz.learn.minima import NEAR, grid, heights, search
from mlviz.learn.run import Array
from mlviz.models.objective import Cost, to_the_bottom
from mlviz.progress import tick

MOST_MINIMA = 6  # of a formula: one for each colour
USUAL_START = np.array([-0.7, 0.45])  # from the middle, in half-widths: on no line of symmetry


def valley_cost(ratio: float) -> Cost:
    """Make the cost function of a straight valley, with its start and its map."""
    f = partial(surfaces.valley, ratio=ratio)
    return Cost(
        f=f,
        hessian=partial(surfaces.valley_hessian, ratio=ratio),
        survey=f,
        minima=np.zeros((1, 2)),
        start=np.array([-4.5, 0.8]),
        middle=np.array([-1.6, -0.5]),
        reach=np.array([3.6, 2.5]),
    )


def rosenbrock_cost() -> Cost:
    """Make Rosenbrock's curved valley, with its start and its map."""
    return Cost(
        f=surfaces.rosenbrock,
        hessian=surfaces.rosenbrock_hessian,
        survey=surfaces.rosenbrock,
        minima=np.ones((1, 2)),
        start=np.array([-1.2, 1]),
        middle=np.array([-0.1, 0.5]),
        reach=np.array([1.5, 1.05]),
    )


@cache
def wells_cost() -> Cost:
    """Make the cost function with four local minima, with its start and its map."""
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    runs = [to_the_bottom(surfaces.wells, surfaces.wells_hessian, at, 1e-12) for at in corners]
    runs.sort(key=lambda run: run.costs[-1])
    return Cost(
        f=surfaces.wells,
        hessian=surfaces.wells_hessian,
        survey=surfaces.wells,
        minima=np.array([run.thetas[-1] for run in runs]),
        start=np.array([0.2, 1.6]),
        middle=np.zeros(2),
        reach=np.array([1.8, 1.75]),
    )


def formula_cost(J: Function, size: int) -> Cost:
    """Search a formula of `size` tokens for its minima, and choose its map and its start."""
    found = search(J, tick)
    if not found:
        raise refusals.formula_undefined()
    marked = found.minima[:MOST_MINIMA]
    middle, reach = _window(J, marked, found.lower)
    f = partial(autodiff.gradient, J)
    return Cost(
        f=f,
        hessian=partial(autodiff.hessian, J),
        survey=f,
        minima=marked if len(marked) else middle[None],
        start=_start_in(J, marked, middle, reach),
        middle=middle,
        reach=reach,
        extra_work=600.0 * size,
        endless=not len(marked),
        found=found,
    )


def _window(J: Function, minima: Array, lower: Array | None) -> tuple[Array, Array]:
    """Return the middle and the half-widths of a map that holds the minima and 0.

    While most of it is a level plain, or undefined, it closes in on the lowest place.
    """
    if not len(minima) and lower is not None:
        defined_near_0 = np.isfinite(heights(J, grid(np.zeros(2), 2))).any()
        if np.abs(lower).max() < NEAR or not defined_near_0:
            minima = lower[None]
        else:
            minima = np.zeros((1, 2))
    in_sight = np.vstack([minima, [0, 0]])
    middle = (in_sight.min(axis=0) + in_sight.max(axis=0)) / 2
    reach = max(0.75 * np.ptp(in_sight, axis=0).max(), 2.0)

    least = heights(J, minima[:1].T)[0]
    for _ in range(12):
        z = heights(J, grid(middle, reach, 15))
        defined = z[z < np.inf]
        if defined.size > z.size / 5:
            is_plain = defined.max() - np.median(defined) < 1e-3 * (defined.max() - least)
            if not is_plain or lower is not None:
                break
        middle = (middle + 3 * minima[0]) / 4
        reach = reach / 2

    places = grid(middle, reach, 15)
    defined = places[:, heights(J, places) < np.inf]
    if defined.size > 20:
        middle = (defined.min(axis=1) + defined.max(axis=1)) / 2
        reach = min(reach, 0.7 * np.ptp(defined, axis=1).max())
    return middle, np.full(2, reach)


def _start_in(J: Function, minima: Array, middle: Array, reach: Array) -> Array:
    """Pick the round place nearest the usual start where J has a slope and no minimum is close."""
    digits = 1 - int(np.floor(np.log10(reach.min())))
    places = np.round(grid(middle, 0.9 * reach, 20).reshape(2, -1), digits)
    costs, gradients = autodiff.gradient(J, places)
    steepness = np.hypot(*gradients)
    usable = np.isfinite(costs + steepness**2)
    if not usable.any():
        raise refusals.formula_too_steep()
    sloping = usable & (steepness >= 0.01 * np.median(steepness[usable])) & (steepness > 0)
    from_usual = np.hypot(*((places.T - middle) / reach - USUAL_START).T)
    from_minima = np.hypot(*(places[:, None] - minima.T[..., None]))
    close_to_a_minimum = (from_minima < 0.55 * reach.min()).any(axis=0)
    best_first = np.lexsort((from_usual, close_to_a_minimum, ~sloping, ~usable))
    return np.asarray(places[:, best_first[0]])
