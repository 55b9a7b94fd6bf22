"""Judging a classifier. Labels are class indices; of two classes, 1 is positive.

A ratio with nothing to divide by is undefined, and is returned as nan.
"""

import numpy as np

from mlviz.learn.run import Array


def confusion(y: Array, predicted: Array, K: int = 2) -> Array:
    """counts[actual, predicted], shape (K, K). For two classes: [[TN, FP], [FN, TP]]."""
    return np.bincount(K * y.astype(int) + predicted, minlength=K * K).reshape(K, K)


def confusions(y: Array, scores: Array, thresholds: Array) -> Array:
    """The confusion matrix of "predict 1 when score ≥ t" for each threshold t: (T, 2, 2).

    Sorting each class's scores once makes every count a binary search.
    """
    classes = [np.sort(scores[y == k]) for k in (0, 1)]
    below = np.column_stack([np.searchsorted(own, thresholds) for own in classes])
    return np.stack([below, np.array([len(own) for own in classes]) - below], axis=-1)


def accuracy(counts: Array) -> Array:
    """The share of examples on the diagonal: (..., K, K) -> (...)."""
    return _ratio(np.trace(counts, axis1=-2, axis2=-1), counts.sum(axis=(-2, -1)))


def precision(counts: Array, k: int = 1) -> Array:
    """P = TP/(TP + FP): of the examples predicted to be in class k, the share that are."""
    return _ratio(counts[..., k, k], counts[..., :, k].sum(axis=-1))


def recall(counts: Array, k: int = 1) -> Array:
    """R = TP/(TP + FN): of the examples in class k, the share that were found."""
    return _ratio(counts[..., k, k], counts[..., k, :].sum(axis=-1))


def f1(counts: Array, k: int = 1) -> Array:
    """F₁ = 2PR/(P + R), written 2TP/(2TP + FP + FN) so that finding nothing scores 0."""
    return _ratio(2 * counts[..., k, k], (counts[..., :, k] + counts[..., k, :]).sum(axis=-1))


def false_positive_rate(counts: Array) -> Array:
    """FP/(FP + TN): the share of negatives that raise a false alarm."""
    return _ratio(counts[..., 0, 1], counts[..., 0, :].sum(axis=-1))


def curve(y: Array, scores: Array) -> tuple[Array, Array]:
    """Every threshold that matters, falling from ∞ (always "no"), and the confusions at each.

    Precision against recall along it is the PR curve; recall against the false positive rate
    is the ROC curve.
    """
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    return thresholds, confusions(y, scores, thresholds)


def average_precision(counts: Array) -> float:
    """The area under the steps of the PR curve, Σ(Rₜ − Rₜ₋₁)Pₜ, from the confusions of `curve`."""
    return float(np.diff(recall(counts)) @ precision(counts[1:]))


def roc_area(counts: Array) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative."""
    return float(np.trapezoid(recall(counts), false_positive_rate(counts)))


def _ratio(part: Array, whole: Array) -> Array:
    return np.asarray(part / np.where(whole == 0, np.nan, whole))
