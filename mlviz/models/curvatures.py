"""BFGS's estimate B of the inverse Hessian, beside the true one, as ellipses on a Cost's map."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser


@dataclass(frozen=True)
class Ellipses:
    """For each frame, the 2 x 2 matrices that stretch the unit circle into each ellipse.

    They are NaN where J is flat or curves down in some direction, so that it has no ellipse.
    """

    true: Array  # into dᵀHd = 1
    estimated: Array  # into dᵀB⁻¹d = 1
    relative: Array  # into the estimated one, in units in which the true one is the unit circle

    @property
    def radii(self) -> Array:
        """The shorter and the longer semi-axis of the relative ellipse."""
        return _eigen(self.relative)[0]

    def take(self, frames: Array) -> "Ellipses":
        """Return the ellipses of some of the frames."""
        return Ellipses(self.true[frames], self.estimated[frames], self.relative[frames])


def ellipses_of(bfgs: Optimiser, J: Cost, run: Run, shown: Array) -> Ellipses:
    """Find the ellipses at the steps shown. Of more than two θⱼ, they are ellipsoids' shadows."""
    on_the_map = np.ix_(J.pair, J.pair)
    wanted = set(shown.tolist())
    steps = [step for t, step in enumerate(bfgs.retrace(J, run)) if t in wanted]
    B = np.array([np.asarray(step.inverse_hessian)[on_the_map] for step in steps])
    H_inverse = np.array([_power(J.hessian(step.theta), -1)[on_the_map] for step in steps])
    to_circle = _power(H_inverse, -0.5)
    return Ellipses(_power(H_inverse, 0.5), _power(B, 0.5), _power(to_circle @ B @ to_circle, 0.5))


def _eigen(matrices: Array) -> tuple[Array, Array]:
    """Return eigenvalues and eigenvectors. The values are NaN unless all are clearly positive."""
    values, vectors = np.linalg.eigh(np.nan_to_num(matrices))
    positive = values[..., :1] > 1e-14 * values[..., -1:]
    return np.where(positive, values, np.nan), vectors


def _power(matrices: Array, power: float) -> Array:
    """Raise symmetric matrices to a power."""
    values, vectors = _eigen(matrices)
    return np.asarray((vectors * values[..., None, :] ** power) @ vectors.mT)
