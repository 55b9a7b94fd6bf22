"""Any estimator or pipeline that follows scikit-learn's protocol, as a model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, highest
from mlviz.models.frames import thin
from mlviz.models.guests import outputs
from mlviz.models.sigmoid import class_probabilities
from mlviz.progress import tick
from mlviz.user_code import explained

MOST_RECORDS = 101
FEW_EPOCHS = 200  # a higher `max_iter` is only a limit, so `fit` is asked how many it needs
PARTS = 20  # into which the training set is cut, for a `partial_fit` that takes no epochs
LEAST_PROBABILITY = 1e-4  # so that a probability of 0 or 1 has finite log odds
MOST_CLUSTERS = 26
NOISE = -1  # the cluster of an example that is in none

Presenter = Callable[[Array], Any]
"""Examples -> what the estimator expects, such as a DataFrame."""


def kind_of(estimator: Any) -> str:
    """Return "classifier", "regressor" or "clusterer", or "" if the estimator does not say."""
    if hasattr(estimator, "__sklearn_tags__"):
        with explained(type(estimator).__name__):
            kind = estimator.__sklearn_tags__().estimator_type
    else:
        kind = getattr(estimator, "_estimator_type", None)
    if kind == "density_estimator" and hasattr(estimator, "predict"):
        return "clusterer"
    if kind not in (None, "classifier", "regressor", "clusterer"):
        raise refusals.cannot_animate(estimator)
    if kind is None and not hasattr(estimator, "predict"):  # a stack has none until it is fitted
        raise refusals.cannot_animate(estimator)
    return kind or ""


def parts_of(estimator: Any) -> list[Any]:
    """List the estimator and all those inside it, such as a pipeline's steps."""
    parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
    parts = [estimator, *(value for value in parameters.values() if hasattr(value, "fit"))]
    if _is_frozen(estimator):
        parts += parts_of(estimator.estimator)
    return parts


def takes_gaps(estimator: Any) -> bool:
    """Say whether the estimator deals with missing values, itself or by an imputer inside it."""
    parts = parts_of(estimator)
    if any(hasattr(part, "missing_values") for part in parts):
        return True
    if len(parts) > 1 or not hasattr(estimator, "__sklearn_tags__"):
        return False
    with explained(type(estimator).__name__):
        return bool(estimator.__sklearn_tags__().input_tags.allow_nan)


def is_fitted_afresh(estimator: Any) -> bool:
    """Say whether the estimator has learned something already, which its copy will not know."""
    return hasattr(_last_step(estimator), "n_features_in_") and not _is_frozen(estimator)


@dataclass(frozen=True, eq=False)
class Estimator:
    """Fits a copy of `original`, which is never altered."""

    original: Any
    present: Presenter = np.copy
    parameters: Mapping[str, Any] = field(default_factory=dict)  # as for `set_params`
    in_stages: bool = True  # record each stage or epoch, where the estimator has them
    watched: Sequence[Array] = ()  # sets of examples to predict at every step, recorded or not
    method: str = ""  # of a classifier: the one that gives the scores, if that is known already

    @property
    def name(self) -> str:
        """The name of the estimator, or of a pipeline's last step."""
        last = _last_step(self.original)
        return type(last.estimator if _is_frozen(last) else last).__name__

    def with_changes(self, **changes: Any) -> Estimator:
        """Return the same estimator with other values of some parameters."""
        return replace(self, parameters={**self.parameters, **changes})

    def value_of(self, name: str) -> Any:
        """Return a parameter's value. A pipeline's are named `step__name`."""
        known = self.original.get_params() if hasattr(self.original, "get_params") else {}
        if name not in known:
            raise refusals.no_such_parameter(self.name, name, list(known))
        return self.parameters.get(name, known[name])

    def work(self, m: int, n: int, k: int) -> float:
        """Return 0, so that an estimator is never refused as too large."""
        return 0.0  # unknown; it is the user's own code, on their own machine

    def fit(self, train: Dataset) -> Fit[Trained]:
        """Fit the estimator, and keep what is needed to score each of its records."""
        is_clusterer = not self.method and kind_of(self.original) == "clusterer"
        y = train.labels(train.y) if train.classes else train.y.copy()
        with explained(self.name):
            estimator = self._copy()
            X = self.present(train.X)
            if is_clusterer:
                return self._clusters(estimator.fit(X), train)
            if self.in_stages and _learns_in_passes(estimator):
                trained = self._passes(estimator, X, y, train)
            else:
                estimator.fit(X, y)
                trained = self._stages(estimator, X, train)
        has_log_odds = trained.method == "predict_proba"
        return Fit(
            self,
            train,
            trained,
            trained.steps,
            classify=outputs.index_itself if len(train.classes) > 2 else highest,
            probability=class_probabilities if has_log_odds else None,
        )

    def _copy(self) -> Any:
        if hasattr(self.original, "__sklearn_clone__"):
            estimator = self.original.__sklearn_clone__()
        else:
            estimator = deepcopy(self.original)
        if self.parameters and _is_frozen(estimator):
            raise refusals.frozen_has_no_parameters()
        if self.parameters:
            estimator.set_params(**deepcopy(self.parameters))
        return estimator

    def _stages(self, estimator: Any, X: Any, train: Dataset) -> Trained:
        """Record the stages of an ensemble such as boosting, or else just the finished model."""
        labels = _labels_of(train)
        method = self.method or _method_of(estimator, X, labels)
        last = _last_step(estimator)
        if not (self.in_stages and hasattr(last, f"staged_{method}")):
            return Trained(estimator, self.present, labels, method)
        one_example = _through_the_front(estimator, self.present(train.X[:1]))
        count = sum(1 for _ in getattr(last, f"staged_{method}")(one_example))
        steps = _recorded_steps(count)
        at_every_step = []
        if len(steps) < count:
            for examples in self.watched:
                stages = last.staged_predict(_through_the_front(estimator, self.present(examples)))
                at_every_step.append(np.array([np.ravel(stage).copy() for stage in stages]))
        return Trained(estimator, self.present, labels, method, steps, "stage", [], at_every_step)

    def _passes(self, estimator: Any, X: Any, y: Array, train: Dataset) -> Trained:
        """Call `partial_fit` once an epoch or, with no epochs, once for each part of the data."""
        learner = _last_step(estimator)
        inputs = estimator[:-1].fit_transform(X, y) if _has_front(estimator) else X
        classes = {"classes": np.unique(y)} if train.classes else {}
        if hasattr(learner, "max_iter"):
            unit = "epoch"
            batches: list[Any] = [slice(None)] * _epochs_of(learner, inputs, y)
        else:
            unit = "part"
            order = np.random.default_rng(0).permutation(train.m)
            batches = np.array_split(order, max(1, min(PARTS, train.m // 10)))
        steps = _recorded_steps(len(batches))
        snapshots = []
        watched = self.watched if len(steps) < len(batches) else ()
        watched_inputs = [_through_the_front(estimator, self.present(each)) for each in watched]
        predictions: list[list[Array]] = [[] for _ in watched]
        for step, batch in enumerate(batches, 1):
            tick(step / len(batches))
            rows = inputs.iloc[batch] if hasattr(inputs, "iloc") else inputs[batch]
            learner.partial_fit(rows, y[batch], **classes)
            if step in steps:
                snapshots.append(deepcopy(learner))
            for examples, so_far in zip(watched_inputs, predictions, strict=True):
                so_far.append(np.ravel(learner.predict(examples)))
        labels = _labels_of(train)
        method = _method_of(estimator, X, labels)
        at_every_step = [np.array(each) for each in predictions]
        return Trained(
            estimator, self.present, labels, method, steps, unit, snapshots, at_every_step
        )

    def _clusters(self, estimator: Any, train: Dataset) -> Fit[Any]:
        learned: Trained | Members
        if hasattr(estimator, "predict"):
            found = np.unique(estimator.predict(self.present(train.X)))
            learned = Trained(estimator, self.present, np.empty(0), "predict")
            count = int(found.max()) + 1
        else:
            groups = np.asarray(_last_step(estimator).labels_).clip(min=NOISE)
            learned = Members(estimator, train.X, groups)
            count = max(int(groups.max()) + 1, 1)
        if count > MOST_CLUSTERS:
            raise refusals.too_many_clusters(count, MOST_CLUSTERS)
        return Fit(self, train, learned, classify=outputs.index_itself, clusters=count)


@dataclass(frozen=True)
class Trained:
    """A fitted estimator. Its records are its stages, or snapshots of its last step."""

    estimator: Any
    present: Presenter
    labels: Array  # of the classes, in mlviz's order; empty for numbers
    method: str  # the one that gives the scores
    steps: Array = field(default_factory=lambda: np.zeros(1, dtype=int))
    unit: str = ""  # what a step is: "stage", "epoch" or "part"
    snapshots: list[Any] = field(default_factory=list)
    # If not every step is recorded: the predictions, (steps, examples), for each watched set.
    at_every_step: list[Array] = field(default_factory=list)

    def scores(self, X: Array, records: Array) -> Array:
        """Score examples by the estimator's own method, at each of these records."""
        last = _last_step(self.estimator)
        method = getattr(last, self.method)
        with explained(type(last).__name__):
            inputs = _through_the_front(self.estimator, self.present(X))
            by_record = {
                record: _as_scores(output, len(X), method, self.method, last, self.labels)
                for record, output in self._outputs(inputs, set(records.tolist()))
            }
        return np.array([by_record[record] for record in records])

    def probabilities(self, X: Array) -> Array | None:
        """Return the estimator's own probability of each class, if it gives any."""
        if not hasattr(self.estimator, "predict_proba"):
            return None
        with explained(type(_last_step(self.estimator)).__name__):
            theirs = np.asarray(self.estimator.predict_proba(self.present(X)))
        is_same_class = np.asarray(_last_step(self.estimator).classes_)[:, None] == self.labels
        return np.asarray(theirs @ is_same_class)

    def _outputs(self, inputs: Any, records: set[int]) -> Iterator[tuple[int, Any]]:
        last = _last_step(self.estimator)
        if self.unit == "stage":
            wanted = {int(self.steps[record]): record for record in records}
            for step, output in enumerate(getattr(last, f"staged_{self.method}")(inputs), 1):
                if step in wanted:
                    yield wanted[step], output
            return
        for record in records:
            learner = self.snapshots[record] if self.snapshots else last
            yield record, getattr(learner, self.method)(inputs)


@dataclass(frozen=True)
class Members:
    """The clusters of a method, such as DBSCAN, that can place only the examples it was given."""

    estimator: Any
    X: Array
    groups: Array

    def scores(self, X: Array, records: Array) -> Array:
        """Give each example that was clustered its cluster, and any other NOISE."""
        group_of = {row.tobytes(): group for row, group in zip(self.X, self.groups, strict=True)}
        groups = [group_of.get(row.tobytes(), NOISE) for row in X]
        return np.tile(np.array(groups, dtype=float), (len(records), 1))


def _as_scores(
    output: Any, count: int, function: Any, method: str, last: Any, labels: Array
) -> Array:
    """Turn an estimator's output into scores that are class 1 from 0 up, where it predicts so."""
    if not len(labels):  # beyond its data, a regressor may decline to predict
        return outputs.checked(output, count, function, may_have_gaps=True).astype(float)
    if method == "predict":
        values = outputs.checked(output, count, function)
        return outputs.as_scores(outputs.indices_of(values, labels, function), len(labels))
    if method == "predict_proba":
        second = outputs.checked(np.asarray(output)[:, 1], count, function)
        p = second.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        scores = np.log(p / (1 - p))
    else:
        scores = outputs.checked(output, count, function).astype(float)
    scores[scores == 0] = -1e-12  # scikit-learn gives a tie to its first class
    return np.asarray(scores if last.classes_[1] == labels[1] else -scores)


def _method_of(estimator: Any, X: Any, labels: Array) -> str:
    """Choose a method that shades the plane, if it has one that agrees with its predictions."""
    if len(labels) != 2 or not hasattr(_last_step(estimator), "classes_"):
        return "predict"
    for method in ("decision_function", "predict_proba"):
        if hasattr(estimator, method):
            some = X[:200]
            function = getattr(estimator, method)
            output = function(some)
            if np.ndim(output) == 2 and method == "decision_function" and np.shape(output)[1] > 1:
                continue
            scores = _as_scores(output, len(some), function, method, _last_step(estimator), labels)
            if np.array_equal(labels[highest(scores)], estimator.predict(some)):
                return method
    return "predict"


def _labels_of(train: Dataset) -> Array:
    return train.labels(np.arange(len(train.classes))) if train.classes else np.empty(0)


def _recorded_steps(count: int) -> Array:
    """Choose which of the steps 1 … count get a record."""
    return 1 + thin(count - 1, MOST_RECORDS)


def _epochs_of(learner: Any, X: Any, y: Array) -> int:
    """Return `max_iter` or, if that is a high limit, the number of epochs that `fit` takes."""
    if learner.max_iter and learner.max_iter <= FEW_EPOCHS:
        return int(learner.max_iter)
    return int(np.max(getattr(deepcopy(learner).fit(X, y), "n_iter_", FEW_EPOCHS)))


def _is_frozen(estimator: Any) -> bool:
    """Say whether this is scikit-learn's FrozenEstimator, which no `fit` changes."""
    return type(estimator).__name__ == "FrozenEstimator"


def _learns_in_passes(estimator: Any) -> bool:
    if _is_frozen(estimator):
        return False
    learner = _last_step(estimator)
    if _is_frozen(learner):
        return False
    return hasattr(learner, "partial_fit") and not getattr(learner, "early_stopping", False)


def _last_step(estimator: Any) -> Any:
    return estimator.steps[-1][1] if _is_pipeline(estimator) else estimator


def _is_pipeline(estimator: Any) -> bool:
    return isinstance(getattr(estimator, "steps", None), list)


def _has_front(estimator: Any) -> bool:
    return _is_pipeline(estimator) and len(estimator.steps) > 1


def _through_the_front(estimator: Any, X: Any) -> Any:
    """Pass examples through all of a pipeline's steps but the last."""
    return estimator[:-1].transform(X) if _has_front(estimator) else X
