"""A linear SVM with one more feature: the squared distance from the mean."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.projection import widest_direction
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.mapped import with_feature_map
from mlviz.models.svm import LAST, SVM


@dataclass(frozen=True)
class LiftedSVM:
    """The SVM after the lift, as a model of the data itself."""

    c: float
    scale: bool

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of two linear SVMs."""
        return 2 * SVM(budget=0).work(m, n + 1, k)

    def fit(self, train: Dataset) -> Fit[Any]:
        """Fit a linear SVM to the lifted examples."""
        lift = Lift.of(SVM(c=self.c, budget=0), train, self.scale)
        return with_feature_map(lift.lifted, lift.feature_map, train)


@dataclass(frozen=True)
class Lift:
    """The SVMs before and after the lift. The second is the plane b + wᵀz + v·‖z‖² = 0.

    z is x measured from the training mean, and standardised if scaling is on.
    """

    scaler: Scaler
    flat: Fit[Any]  # on z
    lifted: Fit[Any]  # on φ(z) = (z, ‖z‖²)

    @staticmethod
    def of(model: SVM, train: Dataset, scale: bool) -> "Lift":
        """Fit the SVM twice: to the examples as they are, and to the lifted ones."""
        scaler = Scaler(train.X.mean(axis=0), fit_scaler(train.X, scale).deviation)
        flat = replace(train, X=scaler(train.X))
        lifted = replace(train, X=kernels.lift(flat.X), features=(*train.features, "height"))
        return Lift(scaler, *training.fit_each([(model, flat), (model, lifted)]))

    def feature_map(self, X: Array) -> Array:
        """Scale examples, and add their height as a feature."""
        return kernels.lift(self.scaler(X))

    def heights(self, X: Array) -> Array:
        """Return the feature that the lift adds."""
        return self.feature_map(X)[:, -1]

    def plane_heights(self, X: Array) -> Array:
        """Give the height of the plane over each example, or NaN if it has none."""
        theta = self._theta
        if theta[-1] == 0:
            return np.full(len(X), np.nan)
        return np.asarray(-(theta[0] + self.scaler(X) @ theta[1:-1]) / theta[-1])

    def floor_directions(self, X: Array) -> Array:
        """Give two unit vectors for z, (2, n): along w, and where X varies most besides.

        The plane's height depends on the first alone. So over these two directions it is still a
        plane, and every example is on its true side of it.
        """
        Z = self.scaler(X)
        w = self._theta[1:-1]
        first = w / np.linalg.norm(w) if w.any() else widest_direction(Z)
        second = widest_direction(Z - np.outer(Z @ first, first))
        second -= (second @ first) * first  # what rounding has left
        return np.array([first, second])

    @property
    def _theta(self) -> Array:
        return np.asarray(self.lifted.learned.thetas(LAST)[0])
