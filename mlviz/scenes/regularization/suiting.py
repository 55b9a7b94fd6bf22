"""The degree, scaling and α that suit the data, where the user has not chosen them."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.rates import round_rate
from mlviz.models.suiting import arriving, stable
from mlviz.models.terms import Terms
from mlviz.player.scene import Changes
from mlviz.scenes.drawing.penalties import LARGEST, clearing_penalty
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


def lasso_penalty(s: Settings, data: Dataset) -> Changes:
    """The lasso's λ is in the units of y. This one is a small share of what clears every weight."""
    if s.dataset != OWN_FILE or s.penalty != "l1":
        return {}
    X = Terms.of(data, s.degree, s.scale)(data.train.X)
    lam = np.clip(clearing_penalty(X, data.train.y) / 50, 1e-9, LARGEST)
    return {"lam": float(f"{lam:.1g}")}


def descent(s: Settings, data: Dataset, more_steps: bool) -> Changes:
    """A built-in example is left alone unless it diverges, as a large λ alone can make it do."""
    model, train = s.descending(), data.train
    if s.dataset == OWN_FILE or not stable(replace(model, lam=0), train):
        return arriving(model, train, more_steps)
    if stable(model, train):
        return {}
    return {"alpha": round_rate(replace(model, start=()).landscape(train).safe_rate(), 2)}
