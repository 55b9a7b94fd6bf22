"""Families of fitted polynomials: least squares for a number, logistic regression for two classes.

Every fit standardises by its own training rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.features import polynomial, recentring, with_bias
from mlviz.learn.numerics.learning_curve import growing_fits
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit, Learned
from mlviz.models.logistic import Logistic
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms, term_count
from mlviz.progress import tick
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, joined, narrowed
from mlviz.words import say

SIZES, CLASS_SIZES = 20, 12  # points on a learning curve
SWEPT_DEGREE, SWEPT_TERMS = 12, 45  # the degree curve stops at either, but not before degree 2
Fits = Sequence[Fit[Any]]


@dataclass(frozen=True)
class Sweep:
    """Fits along one quantity, with their errors."""

    values: Array
    fits: Fits
    train: Array
    validation: Array


def model_of(s: Settings, data: Dataset) -> Ridge | Logistic:
    return (Logistic if data.classes else Ridge)(degree=s.degree, lam=s.lam, scale=s.scale)


def single(s: Settings, study: Study) -> Fit[Any]:
    return training.fit(model_of(s, study.train), trainable(study.train), remedy())


def remedy() -> str:
    return say("Lower the degree, or use less of the data.")


def trainable(rows: Dataset) -> Dataset:
    """The rows with none held out, whichever part they came from."""
    return replace(rows, held=np.zeros(rows.m, dtype=bool))


def scores(fits: Fits, X: Array) -> Array:
    """θᵀx for each fit and each row of features: (fits, rows)."""
    if fits[0].train.classes:
        return np.array([fit.scores(X) for fit in fits])
    # Fits to the same rows, or along a learning curve, share a centre and so their terms.
    widest = max(fits, key=lambda fit: fit.learned.local.size).learned
    thetas = np.zeros((len(fits), widest.local.size))
    for theta, fit in zip(thetas, fits, strict=True):
        theta[: fit.learned.local.size] = fit.learned.local[-1]
    return np.asarray(thetas @ widest.local_terms(X).T)


def misses(said: Array, data: Dataset) -> Array:
    """Each row's squared error, or whether it is misclassified. The penalty is left out."""
    return np.asarray(1.0 * ((said >= 0) != data.y) if data.classes else (said - data.y) ** 2)


def sizes_up_to(study: Study, most: int = SIZES) -> Array:
    """From 2 rows to all those in use, densest at the start."""
    m = study.train.m
    places = np.linspace(0, 1, min(most, CLASS_SIZES) if study.train.classes else most)
    spread = np.arange(len(places)) + np.round(max(m - 1 - len(places), 0) * places**2)
    return np.unique(np.minimum(2 + spread, m)).astype(int) if m > 2 else np.arange(1, m + 1)


def over_sizes(s: Settings, study: Study, sizes: Array) -> Sweep:
    """The learning curve. The training error is on the m rows fitted."""
    model = model_of(s, study.train)
    _afford(study, [model], sizes)
    if study.train.classes:
        jobs = [(model, study.train.take(slice(m))) for m in sizes.tolist()]
        return _sweep(sizes, training.fit_each(jobs, remedy()), study)
    return _sweep(sizes, _growing(model, study.train.take(slice(sizes[-1])), sizes), study)


def _growing(model: Ridge | Logistic, train: Dataset, sizes: Array) -> Fits:
    """The last fit is the model's own. The others come from one pass over its terms, and serve
    only for their scores.
    """
    last = training.fit(model, train, remedy())
    whole: Polynomials = last.learned
    # Without a penalty, powers of x − centre give the same fit and keep their digits.
    centred = model.lam == 0 and model.degree > 1
    X = whole.local_terms(train.X) if centred else with_bias(polynomial(train.X, model.degree))
    thetas = growing_fits(X, train.y, sizes[:-1], model.lam, model.scale, tick)
    if not centred:
        thetas = thetas.reshape(-1, X.shape[1]) @ recentring(whole.centre, model.degree).T
    earlier = [
        replace(last, train=train.take(slice(m)), learned=replace(whole, local=theta[None]))
        for m, theta in zip(sizes.tolist(), thetas, strict=False)
    ]
    return [*earlier, last]


def over_setting(s: Settings, study: Study, setting: str, values: Array) -> Sweep:
    model = model_of(s, study.train)
    models = [replace(model, **{setting: value}) for value in values.tolist()]
    _afford(study, models, np.array([study.train.m]))
    fits = training.over(model, setting, values.tolist(), study.train, remedy())
    return _sweep(values, fits, study)


def _afford(study: Study, models: Sequence[Ridge | Logistic], sizes: Array) -> None:
    """Refuse at once what would be refused later: a diagnosis fits each model to every row too."""
    whole = narrowed(study.whole, study.kept)
    Terms.of(whole, max(model.degree for model in models), scale=False)
    rows = [*sizes.tolist(), study.pool.m + study.validation.m]
    training.afford(sum(model.work(m, whole.n, 2) for model in models for m in rows), remedy())


def _sweep(values: Array, fits: Fits, study: Study) -> Sweep:
    both, m = joined(study.train, study.validation), study.train.m
    errors = misses(scores(fits, both.X), both)
    own = [row[: fit.train.m].mean() for row, fit in zip(errors, fits, strict=True)]
    return Sweep(values, fits, np.array(own), errors[:, m:].mean(axis=1))


def within_limits(s: Settings, study: Study, share: float = 0.1) -> bool:
    """Whether the terms are allowed, and a fit to every row takes at most `share` of the work."""
    whole = narrowed(study.whole, study.kept)
    try:
        Terms.of(whole, s.degree, scale=False)
    except InputError:
        return False
    return training.work_of(model_of(s, whole), whole) <= share * training.MOST_WORK


def degrees_for(s: Settings, study: Study) -> Array:
    """From 1 to the highest degree worth sweeping, and at least to the chosen one."""
    for highest in range(SWEPT_DEGREE, s.degree, -1):
        worth = highest == 2 or term_count(study.train.n, highest) <= SWEPT_TERMS
        if worth and within_limits(s.model_copy(update={"degree": highest}), study, 0.2):
            return np.arange(1, highest + 1)
    return np.arange(1, s.degree + 1)


@dataclass(frozen=True)
class OfSomeFeatures:
    """What was learned from some of the features, taking rows that have them all."""

    learned: Learned
    kept: list[int]

    def scores(self, X: Array, records: Array) -> Array:
        return self.learned.scores(X[:, self.kept], records)

    def working(self, x: Array) -> Sequence[str]:
        return self.learned.working(x[self.kept])


def on_all_features(study: Study, fit: Fit[Any]) -> Fit[Any]:
    if len(study.kept) == study.whole.n:
        return fit
    train = study.whole.take(study.order[0][: fit.train.m])
    return replace(fit, train=train, learned=OfSomeFeatures(fit.learned, study.kept))


def result_of(study: Study, fit: Fit[Any]) -> dict[str, Any]:
    """The numbers of one fit to all the training rows in use."""
    result: dict[str, Any] = {
        "theta": fit.learned.own[-1],
        "cost": float(fit.costs[-1]),
        "stop": fit.stop,
        "rows": study.train.m,
        "train_error": fit.error(study.train),
        "validation_error": fit.error(study.validation),
    }
    if study.whole.test:
        result["test_error"] = fit.error(study.test)
    return result | ({"accuracy": 1 - result["train_error"]} if study.train.classes else {})
