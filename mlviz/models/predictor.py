"""`scene.model`: a Fit with scikit-learn's names, in the data's own terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.learn.run import Array
from mlviz.models.contract import Fit


@dataclass(frozen=True, repr=False)
class Predictor:
    """A trained model that scikit-learn's scorers and displays accept.

    Examples are a DataFrame, or lists with a value for each feature in its own units. As in
    scikit-learn, a method that does not apply is absent, so `hasattr` tells.
    """

    trained: Fit[Any]

    def predict(self, X: Any) -> Array:
        """Predict numbers, the data's own labels, or the numbers of clusters."""
        if not self.trained.predicts:
            raise AttributeError("This model predicts nothing. Use its transform.")
        train = self.trained.train
        predictions = self.trained.predict(train.inputs(X))
        return train.labels(predictions) if self._is_classifier else predictions

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy, or for regression R²."""
        actual = np.ravel(y)
        if self._is_classifier:
            return float(np.mean(self.predict(X) == actual))
        return float(1 - np.mean((self.predict(X) - actual) ** 2) / np.var(actual))

    def fit(self, X: Any, y: Any = None) -> None:
        """Refuse: the scene has fitted this model already."""
        raise refusals.already_fitted()

    @property
    def n_features_in_(self) -> int:
        """The number of columns that `predict` takes."""
        return len(self.trained.train.columns)

    @property
    def classes_(self) -> Array:
        """The labels, sorted. The columns of `predict_proba` are in this order."""
        if not self._is_classifier:
            raise AttributeError("Only a classifier has classes_.")
        return self.trained.train.labels(self._order)

    @property
    def decision_function(self) -> Callable[[Any], Array]:
        """Gives the scores. Of two classes, one above 0 speaks for `classes_[1]`."""
        if not self._is_classifier:
            raise AttributeError("Only a classifier has a decision_function.")

        def decision_function(X: Any) -> Array:
            scores = self._scores(X) - self.trained.threshold
            if scores.ndim == 2:
                return np.asarray(scores[:, self._order])
            if len(self._order) > 2:  # the scores are indices of classes
                return np.asarray(scores[:, None] == self._order, dtype=float)
            return scores if self._order[1] == 1 else -scores

        return decision_function

    @property
    def predict_proba(self) -> Callable[[Any], Array]:
        """Gives the probability of each class."""
        probability = self.trained.probability
        if probability is None:
            raise AttributeError("This model gives no probabilities.")

        def predict_proba(X: Any) -> Array:
            return np.asarray(probability(self._scores(X))[:, self._order])

        return predict_proba

    @property
    def transform(self) -> Callable[[Any], Array]:
        """Gives the examples in the model's own coordinates, such as principal components."""
        learned = self.trained.learned
        if not hasattr(learned, "transform"):
            raise AttributeError("This model has no transform.")
        return lambda X: learned.transform(self.trained.train.inputs(X))

    def __sklearn_tags__(self) -> Any:
        """Describe the model to scikit-learn, which alone calls this and so is installed."""
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        if not self.trained.predicts:
            return Tags(None, TargetTags(required=False))
        if self.trained.clusters:
            return Tags("clusterer", TargetTags(required=False))
        if self._is_classifier:
            return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<{self.trained.model} fitted to {self.trained.train.m:,} examples>"

    @property
    def _is_classifier(self) -> bool:
        fit = self.trained
        return fit.predicts and bool(fit.train.classes) and not fit.clusters

    @property
    def _order(self) -> Array:
        """The indices of the classes, in the order of their sorted labels."""
        train = self.trained.train
        return np.argsort(train.labels(np.arange(len(train.classes))))

    def _scores(self, X: Any) -> Array:
        return self.trained.scores(self.trained.train.inputs(X))
