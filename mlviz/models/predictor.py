"""`scene.model`: a Fit with scikit-learn's names, in the data's own terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit


@dataclass(frozen=True, repr=False)
class Predictor:
    """Rows are a DataFrame, or lists with a value for each feature in its own units.

    As in scikit-learn, a method that does not apply is absent, so `hasattr` tells.
    """

    fit: Fit[Any]

    def predict(self, rows: Any) -> Array:
        train = self.fit.train
        said = self.fit.predict(train.inputs(rows))
        return train.labels(said) if train.classes else said

    @property
    def classes_(self) -> Array:
        """The labels in the order of the columns of `predict_proba`."""
        if not self.fit.train.classes:
            raise AttributeError("A regression has no classes.")
        return self.fit.train.labels(np.arange(len(self.fit.train.classes)))

    @property
    def decision_function(self) -> Callable[[Any], Array]:
        if not self.fit.train.classes:
            raise AttributeError("A regression has no decision_function.")
        return self._scores

    @property
    def predict_proba(self) -> Callable[[Any], Array]:
        if (probability := self.fit.probability) is None:
            raise AttributeError("This model gives no probabilities.")
        return lambda rows: probability(self._scores(rows))

    def _scores(self, rows: Any) -> Array:
        return self.fit.scores(self.fit.train.inputs(rows))

    def __repr__(self) -> str:
        return f"<{self.fit.model} fitted to {self.fit.train.m:,} rows>"
