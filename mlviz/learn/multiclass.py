"""K classes from two-class classifiers.

`sides` is (classifiers, K): +1 for the class that a classifier calls positive, −1 for those that
it calls negative, and 0 for those that it never sees.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array


def one_vs_all(K: int) -> Array:
    """K classifiers, each of one class against all the rest."""
    return np.where(np.eye(K), 1, -1)


def one_vs_one(K: int) -> Array:
    """K(K − 1)/2 classifiers, one for each pair of classes."""
    unit = np.eye(K, dtype=int)
    return np.array([unit[a] - unit[b] for a, b in combinations(range(K), 2)])


class Tally(NamedTuple):
    """Both are (..., K, points)."""

    votes: Array
    confidence: Array


def tally_all(scores: Array) -> Tally:
    """A class has a vote if its own classifier says yes. Scores are (..., K, points)."""
    return Tally(scores > 0, scores)


def tally_pairs(scores: Array, sides: Array) -> Tally:
    """Each pair votes for its winner. Its score counts for one class and against the other."""
    net = sides.T.astype(scores.dtype)
    signs = np.sign(scores)
    return Tally((net @ signs + abs(net) @ abs(signs)) / 2, net @ scores)


def decide(tally: Tally) -> tuple[Array, Array]:
    """The class with most votes, and then most confidence; and whether the votes were tied.

    For one-vs-all that is simply the class with the highest output.
    """
    leaders = tally.votes == tally.votes.max(axis=-2, keepdims=True)
    winner = np.where(leaders, tally.confidence, -np.inf).argmax(axis=-2)
    return winner, leaders.sum(axis=-2, dtype=np.int8) > 1
