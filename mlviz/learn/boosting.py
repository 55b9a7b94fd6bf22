"""AdaBoost: a weighted vote of stumps, each trained on what the others got wrong. y is ±1."""

import math
from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array, Tick, quietly
from mlviz.learn.tree import TIE, first_best, midpoints


@dataclass(frozen=True)
class Stump:
    """A tree of one split. It predicts `sign` above the threshold, and −`sign` elsewhere."""

    feature: int
    threshold: float
    sign: int

    def predict(self, X: Array) -> Array:
        return np.where(X[:, self.feature] > self.threshold, self.sign, -self.sign)


@dataclass(frozen=True)
class Round:
    """A stump, its weighted error ε, and its weight α in the vote."""

    stump: Stump
    error: float
    alpha: float


def sort_features(X: Array) -> tuple[Array, Array]:
    """Sort each feature once. Return its order, and the threshold just below each example.

    The first threshold is −∞, and between equal values there is none, which is written NaN.
    """
    order = np.argsort(X.T, axis=1)
    values = np.take_along_axis(X.T, order, axis=1)
    lower = np.insert(values[:, :-1], 0, -np.inf, axis=1)
    return order, np.where(lower < values, midpoints(lower, values), np.nan)


def best_stump(order: Array, thresholds: Array, y: Array, weights: Array) -> Stump:
    """Find the stump of least weighted error: on a tie, the first feature and lowest threshold."""
    signed = (weights * y)[order]
    below = signed.cumsum(axis=1) - signed
    edges = weights @ y - 2 * below  # 1 − 2ε, for the stumps that predict +1 above
    strengths = np.abs(edges)
    strengths[np.isnan(thresholds)] = -1
    feature, place = divmod(first_best(strengths), len(y))
    sign = 1 if edges[feature, place] >= 0 else -1
    return Stump(feature, float(thresholds[feature, place]), sign)


def adaboost(X: Array, y: Array, rounds: int, tick: Tick = quietly) -> list[Round]:
    """Run AdaBoost. It stops early if a stump is perfect, or if none beats a coin."""
    order, thresholds = sort_features(X)
    weights = np.full(len(y), 1 / len(y))
    ensemble: list[Round] = []
    for t in range(rounds):
        tick(t / rounds)
        stump = best_stump(order, thresholds, y, weights)
        is_wrong = stump.predict(X) != y
        error = float(weights @ is_wrong)
        if error >= 0.5 - TIE:
            break
        if error == 0:  # α would be infinite, and any α that outvotes the others predicts the same
            ensemble.append(Round(stump, error, 1 + sum(each.alpha for each in ensemble)))
            break
        alpha = 0.5 * math.log((1 - error) / error)
        ensemble.append(Round(stump, error, alpha))
        weights = weights * np.where(is_wrong, math.exp(alpha), math.exp(-alpha))
        weights /= weights.sum()
    return ensemble


def margins(scores: Array, y: Array, alpha_sums: Array) -> Array:
    """Return y·F(x)/Σα, which is 1 if every stump is right and below 0 if the vote is wrong."""
    return np.asarray(y * scores / alpha_sums)
