"""Judging a classifier. Labels are class indices; of two classes, 1 is positive.

A ratio with nothing to divide by is undefined, and is returned as nan.
"""

import numpy as np

from mlviz.learn.run import Array


def log_odds(h: Array | float) -> Array:
    """Return the score θᵀx at which the sigmoid is h, with ±1e100 for ±∞.

    A threshold is applied to scores, because a probability close to 1 rounds to 1.
    """
    with np.errstate(divide="ignore"):
        return np.asarray(np.clip(np.log(h) - np.log(1 - np.asarray(h)), -1e100, 1e100))


def confusion(y: Array, predicted: Array, K: int = 2) -> Array:
    """Return the confusion matrix, counts[actual, predicted]: [[TN, FP], [FN, TP]] if K = 2."""
    cells = K * y.astype(int) + predicted
    return np.bincount(cells, minlength=K * K).reshape(K, K)


def confusions(y: Array, scores: Array, thresholds: Array) -> Array:
    """Return the confusion matrix of "predict 1 when score ≥ t" for each threshold t: (T, 2, 2).

    Sorting each class's scores once makes every count a binary search.
    """
    negatives = np.sort(scores[y == 0])
    positives = np.sort(scores[y == 1])
    tn = negatives.searchsorted(thresholds)
    fn = positives.searchsorted(thresholds)
    fp = len(negatives) - tn
    tp = len(positives) - fn
    return np.column_stack([tn, fp, fn, tp]).reshape(-1, 2, 2)


def accuracy(counts: Array) -> Array:
    """Return the share of examples that are classified rightly: (..., K, K) -> (...)."""
    right = np.trace(counts, axis1=-2, axis2=-1)
    return _ratio(right, counts.sum(axis=(-2, -1)))


def precision(counts: Array, k: int = 1) -> Array:
    """Return P = TP/(TP + FP): of the examples predicted to be in class k, the share that are."""
    return _ratio(counts[..., k, k], counts[..., :, k].sum(axis=-1))


def recall(counts: Array, k: int = 1) -> Array:
    """Return R = TP/(TP + FN): of the examples in class k, the share that were found."""
    return _ratio(counts[..., k, k], counts[..., k, :].sum(axis=-1))


def f1(counts: Array, k: int = 1) -> Array:
    """Return F₁ = 2PR/(P + R), written 2TP/(2TP + FP + FN) so that finding nothing scores 0."""
    predicted = counts[..., :, k].sum(axis=-1)  # TP + FP
    actual = counts[..., k, :].sum(axis=-1)  # TP + FN
    return _ratio(2 * counts[..., k, k], predicted + actual)


def best_f1(counts: Array) -> int:
    """Return the index of the first confusion matrix with the highest F₁."""
    return int(np.nan_to_num(f1(counts)).argmax())


def precision_for_f1(score: Array, recall: Array) -> Array:
    """Return the precision that gives this F₁ score at this recall: P = F₁R/(2R − F₁)."""
    return _ratio(score * recall, 2 * recall - score)


def false_positive_rate(counts: Array) -> Array:
    """Return FP/(FP + TN): the share of negatives that raise a false alarm."""
    return _ratio(counts[..., 0, 1], counts[..., 0, :].sum(axis=-1))


def curve(y: Array, scores: Array) -> tuple[Array, Array]:
    """Return every threshold that matters, falling from ∞, and the confusion matrix at each.

    Precision against recall along it is the PR curve; recall against the false positive rate
    is the ROC curve.
    """
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    return thresholds, confusions(y, scores, thresholds)


def average_precision(counts: Array) -> float:
    """Return the area under the PR curve's steps, Σ(Rₜ − Rₜ₋₁)Pₜ, for the counts of `curve`."""
    return float(np.diff(recall(counts)) @ precision(counts[1:]))


def roc_area(counts: Array) -> float:
    """Return the area under the ROC curve: the probability that a positive outscores a negative."""
    return float(np.trapezoid(recall(counts), false_positive_rate(counts)))


def _ratio(part: Array, whole: Array) -> Array:
    return np.asarray(part / np.where(whole == 0, np.nan, whole))
