"""Scores for the models that predict by each class's share of a vote: neighbours and trees."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.contract import Finding, Fit, Learned, Model, highest_or_first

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


def voting_fit(
    model: Model, train: Dataset, learned: Learned, findings: Iterable[Finding] = (), **more: Any
) -> Fit[Any]:
    """Make the Fit of a model whose scores come from `scores_of`. The first class wins a tie."""
    return Fit(
        model,
        train,
        learned,
        findings=frozenset(findings),
        classify=highest_or_first,
        probability=shares_of,
        **more,
    )
