"""Scores for the models that predict by each class's share of a vote: neighbours and trees."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.contract import Finding, Fit, Learned, Model

LEAST_SHARE = 1e-12  # keeps the log odds of a unanimous vote finite
DIGITS = 12  # shares that agree to these are tied


def scores_of(shares: Array) -> Array:
    """Turn shares, (..., K), into scores: the log odds for two classes, and else the shares."""
    shares = shares.round(DIGITS)
    if shares.shape[-1] != 2:
        return shares
    return np.asarray(np.log((shares[..., 1] + LEAST_SHARE) / (shares[..., 0] + LEAST_SHARE)))


def shares_of(scores: Array) -> Array:
    """Turn one record's scores back into shares: (examples, K)."""
    if scores.ndim == 2:
        return scores
    return np.column_stack([sigmoid(-scores), sigmoid(scores)]).round(DIGITS - 1)


def most_votes(scores: Array) -> Array:
    """Return the class with the largest share. A tie goes to the first class."""
    if scores.ndim == 1:
        return (scores > 0).astype(int)
    return np.asarray(scores.argmax(axis=1))


def voting_fit(
    model: Model, train: Dataset, learned: Learned, findings: Iterable[Finding] = (), **more: Any
) -> Fit[Any]:
    """Make the Fit of a model whose scores come from `scores_of`."""
    return Fit(
        model,
        train,
        learned,
        findings=frozenset(findings),
        classify=most_votes,
        probability=shares_of,
        **more,
    )
