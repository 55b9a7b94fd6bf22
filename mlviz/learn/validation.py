"""Honest estimates of error: the examples are split, and a model is judged on those it never saw.

Every example has a sort key, and the sets are cut in the order of the keys. Random keys shuffle the
examples, and the row numbers as keys keep the file's order. The split is stratified: each stratum
(a class, or all of a regression's examples) is cut by itself, so every set has the same mix.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlviz.learn.run import Array

TRAIN, VALIDATION, TEST = range(3)


def queues(strata: Array, keys: Array) -> Iterator[Array]:
    """List the examples of each stratum, in the order of their keys."""
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        yield members[np.argsort(keys[members])]


def split(strata: Array, keys: Array, shares: Sequence[float]) -> Array:
    """Give each example's set: set i + 1 takes `shares[i]` of each stratum, and TRAIN the rest.

    The last set takes the highest keys. Every set gets at least one example of each stratum, so a
    stratum needs more examples than there are shares.
    """
    parts = np.full(len(strata), TRAIN)
    for queue in queues(strata, keys):
        end = len(queue)
        for part in range(len(shares), TRAIN, -1):
            set_aside = round(sum(shares[part - 1 :]) * len(queue))
            start = len(queue) - set_aside
            start = max(start, part)  # leave an example for each earlier set
            start = min(start, end - 1)  # and take at least one
            parts[queue[start:end]] = part
            end = start
    return parts


def k_fold(strata: Array, keys: Array, k: int) -> Array:
    """Deal the examples like cards into folds 0 to k − 1. A fit to the others is judged on each."""
    order = np.concatenate(list(queues(strata, keys)))
    folds = np.empty(len(strata), dtype=int)
    folds[order] = np.arange(len(strata)) % k
    return folds


def interleave(strata: Array, keys: Array) -> Array:
    """Order the examples so that they open with one of each stratum, and then keep their mix."""
    progress = np.empty(len(strata))
    for queue in queues(strata, keys):
        progress[queue] = np.arange(len(queue)) / len(queue)
    return np.argsort(progress, kind="stable")


def bias_and_variance(predictions: Array, truth: Array) -> tuple[float, float]:
    """Split the mean squared error of R refits, (R, m), into bias² and variance.

    The average h̄ of only R refits has a variance of its own, which would be mistaken for bias:

    variance = Σ(h − h̄)²/(R − 1),   bias² = (h̄ − f)² − variance/R.
    """
    R = len(predictions)
    average = predictions.mean(axis=0)
    variance = ((predictions - average) ** 2).mean() * R / max(R - 1, 1)
    bias_squared = ((average - truth) ** 2).mean() - variance / R
    return float(bias_squared), float(variance)


def standard_error_of_bias(predictions: Array, truth: Array) -> float:
    """Give the standard error of bias², which is the mean product of two refits' errors."""
    R = len(predictions)
    errors = predictions - truth
    mean_of_the_others = (errors.sum(axis=0) - errors) / (R - 1)
    products = (errors * mean_of_the_others).mean(axis=1)
    return float(2 * products.std() / np.sqrt(R))
