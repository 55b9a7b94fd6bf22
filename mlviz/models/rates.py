"""Round learning rates, and those at which gradient descent is stable on a Cost."""

from dataclasses import replace

import numpy as np

from mlviz.learn.minima import grid
from mlviz.learn.run import Array
from mlviz.models.objective import Cost

WIDEST_MAP = np.array([1.22, 1])  # times a Cost's reach


def round_rate(rate: float, digits: int = 1) -> float:
    """Round to so many significant digits, within the range of the setting."""
    return float(f"{np.clip(rate, 1e-30, 1e6):.{digits}g}")


def curvatures_at(J: Cost, theta: Array) -> Array:
    """Return the eigenvalues of the Hessian at θ, the smallest first."""
    return np.asarray(np.linalg.eigvalsh(np.nan_to_num(J.hessian(theta))))


def safe_rate(J: Cost, stride: float = 0.1) -> float:
    """Return about 1 over the largest curvature at the start, at a minimum or at θ = 0.

    A formula may have no curvature, or a kink, so its first step is also kept to `stride` of the
    way from the middle of the map to its edge.
    """
    if not J.found:
        places = [J.start, J.minima[0], np.zeros_like(J.start)]
    elif J.endless:
        places = [J.start]
    else:
        places = [J.start, J.minima[0] + 0.02 * J.reach * [1, 0.6]]  # beside any kink
    largest = max(np.abs(curvatures_at(J, theta)).max() for theta in places)
    if J.found:
        _, gradient = J.f(J.start)
        largest = max(largest, np.hypot(*gradient) / J.reach.min() / stride) or 1
    return round_rate(1 / largest)


def safe_everywhere(J: Cost) -> float:
    """Return a rate that is safe from each corner of the map."""
    corners = J.on_the_map(*grid(J.middle, J.reach * WIDEST_MAP, 2)).T
    starts = [corner for corner in corners if J.is_defined_at(corner)] or [J.start]
    return min(safe_rate(replace(J, start=start), 0.5) for start in starts)


def steps_to_converge(J: Cost, alpha: float) -> float:
    """Estimate the steps needed where the curvature c is smallest: each goes αc of the way."""
    curvatures = curvatures_at(J, J.minima[0])
    curved = curvatures[curvatures > 1e-12 * curvatures[-1]]
    return float(5 / (alpha * curved.min())) if curved.size else 0.0
