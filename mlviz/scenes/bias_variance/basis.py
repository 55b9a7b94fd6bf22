"""The polynomial terms that a family of fits shares."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import recentring
from mlviz.learn.run import Array
from mlviz.scenes.bias_variance.study import Study
from mlviz.scenes.fitting.fits import centre_of
from mlviz.scenes.fitting.terms import Terms


@dataclass(frozen=True)
class Basis:
    """Terms of x − centre. Without a penalty the centre changes no fit, and it keeps digits."""

    terms: Terms
    centre: Array

    @staticmethod
    def of(study: Study, degree: int, scale: bool, penalised: bool) -> "Basis":
        """Scaled by the training rows in use, and within the limits on the whole dataset."""
        whole, train = study.whole, study.train
        centre = np.zeros(train.n) if penalised or degree == 1 else centre_of(train)
        others = whole.X[~np.isin(whole.rows, train.rows), : train.n]
        everything = Dataset.of(np.vstack([train.X, others]) - centre, whole.y, train.features)
        marked = replace(everything, held=np.arange(whole.m) >= train.m)
        return Basis(Terms.of(marked, degree, scale), centre)

    def __call__(self, X: Array) -> Array:
        return self.terms(X - self.centre)

    def to_own_units(self, theta: Array) -> Array:
        """θ as trained -> θ of the raw terms of x."""
        local = self.terms.to_own_units(theta)
        return recentring(-self.centre, self.terms.degree) @ local if self.centre.any() else local
