"""The values of λ, or the degrees, that a timeline runs over."""

from collections.abc import Sequence

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, over_values
from mlviz.models.lasso import Lasso
from mlviz.models.logistic import Logistic
from mlviz.models.penalties import clearing_penalty, halving_penalty
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms, highest_degree
from mlviz.scenes.drawing.penalties import penalties
from mlviz.words import say

TERMS_UNASKED = 50  # a timeline goes past the chosen degree only while the terms are this few


def sweep(
    model: Ridge | Lasso | Logistic, data: Dataset, over: str, values: Sequence[float] = ()
) -> Frames:
    """Fit the model at each λ, or at each degree: those that are given, or else some that suit."""
    remedy = say("Lower the degree, or use fewer examples.")
    return over_values(model, over, values or _suitable(model, data, over), data, remedy)


def _suitable(model: Ridge | Lasso | Logistic, data: Dataset, over: str) -> Sequence[float]:
    if over == "degree":
        return range(1, max(model.degree, highest_degree(data, TERMS_UNASKED)) + 1)
    return [float(lam) for lam in _strengths(model, data)]


def _strengths(model: Ridge | Lasso | Logistic, data: Dataset) -> Array:
    """Choose values of λ from almost no effect to almost no weights. Classifiers get fewer."""
    train = data.train
    X = Terms.of(data, model.degree, model.scale)(train.X)
    stops: Sequence[float]
    if isinstance(model, Lasso):
        typical = clearing_penalty(X, train.y)
        ratios = (1e-3, 5) if data.classes else (1e-4, 5)
        stops = (1, 2, 5) if data.classes else (1, 1.5, 2, 3, 5, 7)
    else:
        typical = halving_penalty(X)
        ratios = (1e-6, 100) if data.classes else (1e-7, 100)
        stops = (1, 3) if data.classes else (1, 2, 3, 5)
    lams = penalties(model, train, typical, ratios, stops)
    if data.classes:  # with λ = 0 there is often no optimum
        return np.asarray(lams[lams > 0])
    return lams


def widest_terms(frames: Frames) -> Terms:
    """Return the terms of the last fit, which has the most."""
    terms: Terms = frames.fits[-1].learned.terms
    return terms


def penalised_thetas(frames: Frames, scale: bool) -> Array:
    """Return θ at each frame as the penalty sees it, which is standardised if scaling is on."""
    assert frames.thetas is not None
    if not frames.data.classes:
        learned = frames.fit.learned.joined([fit.learned for fit in frames.fits])
        return np.asarray(learned.thetas)
    terms = Terms.of(frames.data.train, widest_terms(frames).degree, scale)
    return terms.scaler.to_scaled_units(frames.thetas)
