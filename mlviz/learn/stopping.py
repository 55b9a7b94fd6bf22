"""Telling a minimum from ground that only looks flat, and a blow-up from a plain ending."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mlviz.learn.run import Array, Objective

BLOW_UP = 1e8  # a run is ended at once when its cost is this many times its start
GROWN = 100  # and has diverged if it ends this many times above it
NEAR = 1e-3  # how far θⱼ may be from its best value, relatively, at a minimum
SUSPECTS = 3  # how many θⱼ are held to that


def blown_up(costs: Sequence[float]) -> bool:
    """Whether a finished run ended far above its start, whatever the units of the cost."""
    first_two = max(map(abs, costs[:2]))
    return costs[-1] > GROWN * min(1 + abs(costs[0]), first_two) > 0


def only_rounding_left(f: Objective, theta: Array, gradient: Array) -> bool:
    """Whether each ∂J/∂θⱼ is no more than the last few digits of θ could account for.

    In very large units, floating point holds no θ at which ‖∇J‖ is below the tolerance.
    """
    nudge = 1e-13 * theta
    nearby = [f(theta + d)[1] for d in (nudge, np.copysign(nudge, gradient))]
    return bool((np.abs(gradient) <= np.abs(nearby - gradient).max(axis=0)).all())


def arrival_test(
    f: Objective, start: Array, first_gradient: Array
) -> Callable[[Array, float, Array], bool]:
    """For a run from `start`: whether (θ, J, ∇J), with a small ‖∇J‖, is really at a minimum.

    A feature in tiny units makes ∂J/∂θⱼ tiny everywhere, however far θⱼ has to go. So each θⱼ
    whose slope was small from the start must also have little left of Newton's step, J′/J″.
    """
    first = np.abs(first_gradient)
    faint = first < 0.01 * max(1, first.max())
    flat_at: list[Array] = []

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
        return all(
            slopes[j] <= NEAR * max(size, abs(theta[j])) * curvature(j)
            or slopes[j] ** 2 <= 1e-12 * abs(cost) * curvature(j)  # J would hardly show the step
            for j in suspects[least_fallen].tolist()
        )

    return arrived


def _second_derivative(f: Objective, theta: Array, j: int) -> float:
    nudge = np.zeros(len(theta))
    nudge[j] = 0.01 * max(1.0, abs(theta[j]))
    return float((f(theta + nudge)[1][j] - f(theta - nudge)[1][j]) / (2 * nudge[j]))
