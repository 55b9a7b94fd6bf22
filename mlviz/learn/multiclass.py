"""K classes from two-class classifiers.

`sides` is (classifiers, K): +1 for the class that a classifier calls positive, −1 for those that
it calls negative, and 0 for those that it never sees.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array


def one_vs_all(K: int) -> Array:
    """Return the sides of K classifiers, each of one class against all the rest."""
    return np.where(np.eye(K), 1, -1)


def one_vs_one(K: int) -> Array:
    """Return the sides of K(K − 1)/2 classifiers, one for each pair of classes."""
    unit = np.eye(K, dtype=int)
    return np.array([unit[a] - unit[b] for a, b in combinations(range(K), 2)])


class Tally(NamedTuple):
    """What the classifiers say of each class at each point. Both are (..., K, points)."""

    votes: Array
    confidence: Array


def tally_all(scores: Array) -> Tally:
    """Give a class a vote if its own classifier says yes. Scores are (..., K, points)."""
    return Tally(votes=scores > 0, confidence=scores)


def tally_pairs(scores: Array, sides: Array) -> Tally:
    """Give each pair's vote to its winner. Its score counts for one class and against the other."""
    is_first = (sides.T > 0).astype(scores.dtype)
    is_second = (sides.T < 0).astype(scores.dtype)
    votes = is_first @ (scores > 0) + is_second @ (scores < 0)
    confidence = (is_first - is_second) @ scores
    return Tally(votes, confidence)


def decide(tally: Tally) -> tuple[Array, Array]:
    """Return the class with most votes, and whether confidence had to break a tie.

    For one-vs-all that is simply the class with the highest output.
    """
    leaders = tally.votes == tally.votes.max(axis=-2, keepdims=True)
    winner = np.where(leaders, tally.confidence, -np.inf).argmax(axis=-2)
    tied = leaders.sum(axis=-2) > 1
    return winner, tied
