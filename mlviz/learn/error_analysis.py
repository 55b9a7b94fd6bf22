"""Error analysis for two classes: which mistakes are the worst, and what misled the model.

Labels are 0 and 1, and a score is higher for class 1.
"""

from collections.abc import Callable

import numpy as np

from mlviz.learn.run import Array, Tick, quietly


def worst_first(y: Array, scores: Array, threshold: float) -> Array:
    """Return the indices of the misclassified examples, the most confident mistake first."""
    wrong = np.flatnonzero((scores >= threshold) != y)
    margins = (2 * y[wrong] - 1) * scores[wrong]
    return wrong[np.argsort(margins, kind="stable")]


def class_means(X: Array, y: Array) -> Array:
    """Return the mean example of each of the two classes, (2, n)."""
    return np.array([X[y == k].mean(axis=0) for k in (0, 1)])


def misleading_features(
    score: Callable[[Array], Array], X: Array, y: Array, means: Array, tick: Tick = quietly
) -> Array:
    """Return, for each example, the feature that leads its score furthest astray.

    Each feature in turn is set to its mean in the example's class, and the example is scored again.
    """
    one_at_a_time = np.eye(X.shape[1], dtype=bool)
    features = []
    for x, label in zip(X, y, strict=True):
        mended = np.where(one_at_a_time, means[label], x)
        margins = (2 * label - 1) * score(mended)
        features.append(margins.argmax())
        tick(len(features) / len(X))
    return np.array(features, dtype=int)
