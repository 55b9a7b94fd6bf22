"""The metrics by which a model is judged. None of them includes a penalty."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit

Metric = Callable[[Sequence[Fit[Any]], Array, Array], Array]
"""(each frame's fit, each frame's scores, y) -> a value a frame."""


def predictions_from(fits: Sequence[Fit[Any]], scores: Array) -> Array:
    """Turn each frame's scores into predictions: (frames, examples)."""
    return np.array([fit.decide(row) for fit, row in zip(fits, scores, strict=True)])


def accuracy(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the share of examples that are classified correctly."""
    return np.asarray(np.mean(predictions_from(fits, scores) == y, axis=1))


def mse(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the mean squared error, with no ½."""
    return np.asarray(np.mean((scores - y) ** 2, axis=1))


def error(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the share misclassified, or for regression the mean squared error."""
    if fits[0].train.classes:
        return np.asarray(np.mean(predictions_from(fits, scores) != y, axis=1))
    return mse(fits, scores, y)


def log_loss(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the mean of −log p, where p is the probability given to the true class."""
    if scores.ndim == 2:
        return binary_log_loss(scores, y)
    losses = []
    for fit, row in zip(fits, scores, strict=True):
        assert fit.probability is not None
        p = fit.probability(row)[np.arange(len(y)), y]
        losses.append(-np.log(np.maximum(p, np.finfo(float).tiny)).mean())
    return np.array(losses)


def loss(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the model's own cost J, without its penalty."""
    assert fits[0].loss is not None
    return fits[0].loss(scores, y)


def binary_log_loss(log_odds: Array, y: Array) -> Array:
    """Return the mean log loss of each row of log odds, for labels 0 and 1."""
    margins = np.where(y == 1, log_odds, -log_odds)
    losses = np.log1p(np.exp(-np.abs(margins))) + np.maximum(-margins, 0)
    return np.asarray(losses.mean(axis=-1))


def half_mse(predictions: Array, y: Array) -> Array:
    """Return (1/2m)Σ(h − y)² of each row of predictions, which is linear regression's J."""
    return np.asarray(np.mean((predictions - y) ** 2, axis=-1) / 2)


METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "error": error,
    "mse": mse,
    "log_loss": log_loss,
    "loss": loss,
}
