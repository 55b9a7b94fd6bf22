"""Which metrics suit a task, and a finished fit's score in one of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.guests.estimators import Trained
from mlviz.models.metrics import roc_area_of

FOR_CLASSES = ("accuracy", "f1", "precision", "recall", "roc_auc", "log_loss")
FOR_NUMBERS = ("mse", "r2")


def metrics_for(data: Dataset) -> tuple[str, ...]:
    """Return the metrics that suit the data, the usual one first."""
    return FOR_CLASSES if data.classes else FOR_NUMBERS


def checked_metric(chosen: str, suitable: Sequence[str], usual: str = "") -> str:
    """Return the chosen metric if it is suitable. With no choice, take the usual or the first."""
    if not chosen:
        return usual or suitable[0]
    if chosen not in suitable:
        raise refusals.wrong_metric(chosen, tuple(suitable))
    return chosen


def check_probabilities(fit: Fit[Any], metric: str) -> None:
    """Refuse the log loss of a model that gives no probabilities."""
    if metric == "log_loss" and fit.probability is None:
        raise refusals.no_probabilities(metric)


def frames_of(fits: Sequence[Fit[Any]], data: Dataset, rest: int = 0) -> Frames:
    """Make a frame for the end of each fit, numbered from 1."""
    records = np.array([len(fit.steps) - 1 for fit in fits])
    return Frames(data, fits, records, np.arange(1, len(fits) + 1), rest, "cell")


def scores_of(fits: Sequence[Fit[Any]], metric: str, parts: Sequence[Dataset]) -> list[Array]:
    """Score fits to one training set on each of some sets of examples."""
    if isinstance(fits[0].learned, Trained) and metric in ("log_loss", "roc_auc"):
        return [np.array([_of_estimator(fit, metric, part) for fit in fits]) for part in parts]
    check_probabilities(fits[0], metric)
    frames = frames_of(fits, parts[0])
    return [frames.measure(metric, part) for part in parts]


def standard_errors_of(frames: Frames, metric: str, examples: Dataset) -> Array:
    """Return s/√m over the m examples, for a metric that is their mean. For any other, give 0."""
    m = examples.m
    if m < 2:
        return np.zeros(len(frames))
    if metric in ("accuracy", "error"):
        share = frames.measure(metric, examples)
        return np.asarray(np.sqrt(share * (1 - share) / (m - 1)))
    is_ours = not isinstance(frames.fit.learned, Trained)
    if metric == "mse" or (metric == "log_loss" and is_ours):
        return np.asarray(frames.measure(f"{metric}_deviation", examples) / np.sqrt(m))
    return np.zeros(len(frames))


def _of_estimator(fit: Fit[Trained], metric: str, examples: Dataset) -> float:
    """Score a user's estimator by its own probabilities, which its pictures only approximate."""
    if metric == "roc_auc" and fit.learned.method == "decision_function":
        return roc_area_of(fit.scores(examples.X), examples.y)
    probabilities = fit.learned.probabilities(examples.X)
    if probabilities is None:
        raise refusals.no_probabilities(metric)
    if metric == "roc_auc":
        is_binary = len(examples.classes) == 2
        return roc_area_of(probabilities[:, 1] if is_binary else probabilities, examples.y)
    of_true_class = probabilities[np.arange(examples.m), examples.y]
    return float(-np.log(np.maximum(of_true_class, np.finfo(float).eps)).mean())
