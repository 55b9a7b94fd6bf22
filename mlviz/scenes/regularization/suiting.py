"""The degree, scaling and α that suit the data, where the user has not chosen them."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.suiting import arriving, stable
from mlviz.player.scene import Changes
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import highest_degree
from mlviz.settings.common import OWN_FILE

MOST_TERMS = 90  # degree 9 on two features, 3 on six, and 2 on twelve


def degree(s: Settings, data: Dataset) -> Changes:
    """Products of several features that pay no penalty need rows to fix them."""
    most = min(MOST_TERMS, data.train.m // 2) if s.penalised and data.n > 1 else MOST_TERMS
    return {"degree": min(s.degree, highest_degree(data, most))}


def two_weights(s: Settings, data: Dataset) -> Changes:
    return {"degree": 2} if data.n == 1 else {}


def scale(s: Settings, data: Dataset) -> Changes:
    """One λ means nothing to terms whose sizes are decades apart, or far from 1."""
    spreads = data.train.X.std(axis=0)
    decades = s.degree * np.abs(np.log10(spreads[spreads > 0])).max(initial=0)
    return {"scale": True} if s.dataset == OWN_FILE and decades > 1 else {}


def rate_and_scale(s: Settings, data: Dataset) -> Changes:
    if s.dataset != OWN_FILE and stable(replace(s.descending(), lam=0), data.train):
        return {}
    return arriving(s.descending(), data.train, more_steps=False)


def rate(s: Settings, data: Dataset) -> Changes:
    """A large λ from another tab sharpens the cost too."""
    return {} if stable(s.descending(), data.train) else {"alpha": 0}
