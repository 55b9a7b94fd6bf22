"""The degree, scaling and α that suit the data, where the user has not chosen them."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.penalties import clearing_penalty
from mlviz.models.rates import round_rate
from mlviz.models.suiting import arriving, stable
from mlviz.models.terms import Terms, highest_degree
from mlviz.models.units import decades_from_one
from mlviz.player.scene import Changes
from mlviz.scenes.drawing.penalties import LARGEST
from mlviz.scenes.regularization.settings import Settings
from mlviz.settings.common import OWN_FILE

MOST_TERMS = 90  # degree 9 on two features, 3 on six, and 2 on twelve


def degree(s: Settings, data: Dataset) -> Changes:
    """Lower the degree where it would give too many terms."""
    most = MOST_TERMS
    if s.penalised and data.n > 1:  # terms that are not regularised need examples to fix them
        most = min(most, data.train.m // 2)
    return {"degree": min(s.degree, highest_degree(data, most))}


def two_weights(s: Settings, data: Dataset) -> Changes:
    """Add x² to a single feature, so that there are two weights to draw."""
    return {"degree": 2} if data.n == 1 else {}


def scale(s: Settings, data: Dataset) -> Changes:
    """Standardise a user's table if its terms are far from 1 in size, so that one λ suits all."""
    if s.dataset == OWN_FILE and s.degree * decades_from_one(data.train.X) > 1:
        return {"scale": True}
    return {}


def lasso_penalty(s: Settings, data: Dataset) -> Changes:
    """Choose a small share of the λ that makes every weight 0, since it is in the units of y."""
    if s.dataset != OWN_FILE or s.penalty != "l1":
        return {}
    X = Terms.of(data, s.degree, s.scale)(data.train.X)
    lam = np.clip(clearing_penalty(X, data.train.y) / 50, 1e-9, LARGEST)
    return {"lam": float(f"{lam:.1g}")}


def descent(s: Settings, data: Dataset, more_steps: bool) -> Changes:
    """Choose α and scaling. Built-in data keeps them unless it diverges, as a large λ can cause."""
    model = s.descending()
    train = data.train
    if s.dataset == OWN_FILE or not stable(replace(model, lam=0), train):
        return arriving(model, train, more_steps)
    if stable(model, train):
        return {}
    return {"alpha": round_rate(replace(model, start=()).landscape(train).safe_rate(), 2)}
