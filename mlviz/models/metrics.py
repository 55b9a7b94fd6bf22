"""The metrics by which a model is judged. None of them includes a penalty."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlviz.learn import metrics as formulas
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
    return np.asarray(_log_losses(fits, scores, y).mean(axis=1))


def _log_losses(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return −log p for each frame and each example."""
    if scores.ndim == 2:
        return binary_log_loss(scores[..., None], y[:, None])
    losses = []
    for fit, row in zip(fits, scores, strict=True):
        assert fit.probability is not None
        p = fit.probability(row)[np.arange(len(y)), y]
        losses.append(-np.log(np.maximum(p, np.finfo(float).tiny)))
    return np.array(losses)


def mse_deviation(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the standard deviation of the examples' squared errors."""
    return np.asarray(np.std((scores - y) ** 2, axis=1, ddof=1))


def log_loss_deviation(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the standard deviation of the examples' log losses."""
    return np.asarray(_log_losses(fits, scores, y).std(axis=1, ddof=1))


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


def r2(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return R², the share of the variance of y that the model explains."""
    errors = mse(fits, scores, y)
    if np.ptp(y) == 0:  # there is no variance, so only a perfect fit gets any credit
        return np.asarray(errors == 0, dtype=float)
    return np.asarray(1 - errors / y.var())


def precision(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the share of the examples predicted to be positive that are."""
    return _from_confusion(formulas.precision, fits, scores, y)


def recall(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the share of the positive examples that are found."""
    return _from_confusion(formulas.recall, fits, scores, y)


def f1(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return F₁, the harmonic mean of precision and recall."""
    return _from_confusion(formulas.f1, fits, scores, y)


def roc_auc(fits: Sequence[Fit[Any]], scores: Array, y: Array) -> Array:
    """Return the area under the ROC curve. Several classes are ranked by their probabilities."""
    areas = []
    for fit, row in zip(fits, scores, strict=True):
        if row.ndim == 2 and fit.probability:
            row = fit.probability(row)
        areas.append(roc_area_of(row, y))
    return np.array(areas)


def roc_area_of(scores: Array, y: Array) -> float:
    """Return one model's ROC area. With a score for each class, it is the mean of one-vs-all."""
    if scores.ndim == 2:
        return float(np.mean([roc_area_of(scores[:, k], y == k) for k in np.unique(y)]))
    _, counts = formulas.curve(y, scores)
    return formulas.roc_area(counts)


def _from_confusion(
    formula: Callable[[Array, int], Array], fits: Sequence[Fit[Any]], scores: Array, y: Array
) -> Array:
    """Apply a formula to the positive class, or average it over several. 0/0 counts as 0."""
    K = len(fits[0].train.classes)
    values = []
    for predicted in predictions_from(fits, scores):
        counts = formulas.confusion(y, predicted, K)
        judged = [1] if K == 2 else np.union1d(y, predicted)
        values.append(np.nan_to_num([formula(counts, k) for k in judged]).mean())
    return np.array(values)


METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "error": error,
    "f1": f1,
    "precision": precision,
    "recall": recall,
    "roc_auc": roc_auc,
    "log_loss": log_loss,
    "log_loss_deviation": log_loss_deviation,
    "mse": mse,
    "mse_deviation": mse_deviation,
    "r2": r2,
    "loss": loss,
}
SHARES = ("accuracy", "f1", "precision", "recall", "roc_auc")  # from 0 to 1
MORE_IS_BETTER = (*SHARES, "r2")
