"""Honest estimates of error: rows are dealt into parts, and a model is judged on rows it never saw.

Every row draws a lot, and the parts are cut in the order of the lots. Random lots shuffle; the
row numbers as lots keep the file's order. Each stratum (a class, or all of a regression's rows) is
cut by itself, so that every part has the same mix of classes.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlviz.learn.run import Array

TRAIN, VALIDATION, TEST = range(3)


def queues(strata: Array, lots: Array) -> Iterator[Array]:
    """The row numbers of each stratum, in the order of their lots."""
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        yield members[np.argsort(lots[members])]


def split(strata: Array, lots: Array, shares: Sequence[float]) -> Array:
    """Each row's part, (m,): part i + 1 takes `shares[i]` of each stratum, and TRAIN the rest.

    The last part takes the highest lots. Every part gets at least one row of each stratum, so a
    stratum needs more rows than there are shares.
    """
    parts = np.full(len(strata), TRAIN)
    for queue in queues(strata, lots):
        end = len(queue)
        for part in range(len(shares), TRAIN, -1):
            aside = round(sum(shares[part - 1 :]) * len(queue))
            start = min(max(len(queue) - aside, part), end - 1)
            parts[queue[start:end]] = part
            end = start
    return parts


def k_fold(strata: Array, lots: Array, k: int) -> Array:
    """Each row's fold, 0 to k − 1, dealt like cards. Fold f is judged by a fit to the others."""
    folds = np.empty(len(strata), dtype=int)
    folds[np.concatenate(list(queues(strata, lots)))] = np.arange(len(strata)) % k
    return folds


def interleave(strata: Array, lots: Array) -> Array:
    """An order of the rows that opens with one of each stratum, and then keeps their mix."""
    place = np.empty(len(strata))
    for queue in queues(strata, lots):
        place[queue] = np.arange(len(queue)) / len(queue)
    return np.argsort(place, kind="stable")


def bias_and_variance(predictions: Array, truth: Array) -> tuple[float, float]:
    """Split the mean squared error of R refits, (R, m), into bias² and variance.

    The average h̄ of a few refits still wobbles, by variance/R. That is no bias, so it is taken off:

    variance = Σ(h − h̄)²/(R − 1),   bias² = (h̄ − f)² − variance/R.
    """
    R, average = len(predictions), predictions.mean(axis=0)
    variance = ((predictions - average) ** 2).mean() * R / max(R - 1, 1)
    return float(((average - truth) ** 2).mean() - variance / R), float(variance)
