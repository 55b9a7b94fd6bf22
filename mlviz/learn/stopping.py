"""When to stop: telling a minimum from a cost that only looks flat, and spotting divergence."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mlviz.learn.run import Array, Objective

BLOW_UP = 1e8  # a run is ended at once when its cost is this many times its start
GROWN = 100  # and has diverged if it ends this many times above it
NEAR = 1e-3  # how far θⱼ may be from its best value, relatively, at a minimum
SUSPECTS = 3  # how many θⱼ are held to that


def blown_up(costs: Sequence[float]) -> bool:
    """Tell whether a finished run ended far above its start, whatever the units of the cost."""
    first_two = max(map(abs, costs[:2]))
    size_at_start = min(1 + abs(costs[0]), first_two)
    return size_at_start > 0 and costs[-1] > GROWN * size_at_start


def only_rounding_left(f: Objective, theta: Array, gradient: Array) -> bool:
    """Tell whether each ∂J/∂θⱼ is no more than the last few digits of θ could account for.

    In very large units, floating point holds no θ at which ‖∇J‖ is below the tolerance.
    """
    nudge = 1e-13 * theta
    nearby = [f(theta + d)[1] for d in (nudge, np.copysign(nudge, gradient))]
    return bool((np.abs(gradient) <= np.abs(nearby - gradient).max(axis=0)).all())


def arrival_test(
    f: Objective, start: Array, first_gradient: Array
) -> Callable[[Array, float, Array], bool]:
    """Make the test of whether a run from `start`, now with a small ‖∇J‖, is at a minimum.

    A feature in tiny units makes ∂J/∂θⱼ tiny everywhere, however far θⱼ has to go. So each θⱼ
    whose slope was small from the start must also have little left of Newton's step, J′/J″.
    """
    first = np.abs(first_gradient)
    faint = first < 0.01 * max(1, first.max())
    flat_at: list[Array] = []  # the θ that is being tested

    @cache
    def curvature(j: int) -> float:
        return max(abs(_second_derivative(f, theta, j)) for theta in (start, flat_at[0]))

    def arrived(theta: Array, cost: float, gradient: Array) -> bool:
        slopes = np.abs(gradient)
        suspects = np.flatnonzero(faint & (slopes > 0))
        if not len(suspects):
            return True
        flat_at[:] = [theta]
        least_fallen = np.argsort(first[suspects] / slopes[suspects])[:SUSPECTS]
        size = min(1.0, max(np.abs(start).max(), np.abs(theta).max()))
        for j in suspects[least_fallen].tolist():
            step_is_small = slopes[j] <= NEAR * max(size, abs(theta[j])) * curvature(j)
            gain_is_small = slopes[j] ** 2 <= 1e-12 * abs(cost) * curvature(j)
            if not (step_is_small or gain_is_small):
                return False
        return True

    return arrived


def _second_derivative(f: Objective, theta: Array, j: int) -> float:
    """Estimate ∂²J/∂θⱼ² from the slopes on either side of θ."""
    nudge = np.zeros(len(theta))
    nudge[j] = 0.01 * max(1.0, abs(theta[j]))
    return float((f(theta + nudge)[1][j] - f(theta - nudge)[1][j]) / (2 * nudge[j]))
