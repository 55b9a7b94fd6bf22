"""Learning curves and validation curves: a series of fits, with their errors.

Every fit scales the features by its own training examples alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.diagnosis import Estimate, mean_squared_error, share_misclassified
from mlviz.learn.features import fit_scaler, polynomial, recentring, with_bias
from mlviz.learn.numerics.learning_curve import growing_fits
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.diagnosis.study import Study
from mlviz.models.frames import Frames, of_fits, over_values
from mlviz.models.polynomials import Polynomials
from mlviz.models.terms import Terms, term_count
from mlviz.progress import tick

MOST_CLASSIFIERS = 12  # on a learning curve, as each is a fit of its own
HIGHEST_DEGREE = 12  # a curve over the degree stops here,
MOST_TERMS = 45  # or at this many terms, but not before degree 2
Fits = Sequence[Fit[Any]]


@dataclass(frozen=True)
class ErrorCurves:
    """A fit for each of some values, with its training and validation errors."""

    values: Array
    fits: Fits
    training: Sequence[Estimate]
    validation: Sequence[Estimate]

    @staticmethod
    def of(frames: Frames, study: Study) -> "ErrorCurves":
        """Measure each fit. Its training error is on the examples that it was fitted to."""
        fits = frames.fits
        estimate = share_misclassified if study.data.classes else mean_squared_error
        on_training = losses(fits, study.train)
        on_validation = losses(fits, study.validation)
        return ErrorCurves(
            frames.places,
            fits,
            [estimate(row[: fit.train.m]) for row, fit in zip(on_training, fits, strict=True)],
            [estimate(row) for row in on_validation],
        )

    @property
    def training_errors(self) -> Array:
        """The training error of each fit."""
        return np.array([estimate.error for estimate in self.training])

    @property
    def validation_errors(self) -> Array:
        """The validation error of each fit."""
        return np.array([estimate.error for estimate in self.validation])


def scores(fits: Fits, X: Array) -> Array:
    """Give θᵀx for each fit and each example: (fits, examples)."""
    if fits[0].train.classes:
        return np.array([fit.scores(X) for fit in fits])
    return Polynomials.joined([fit.learned for fit in fits]).scores(X)


def losses(fits: Fits, examples: Dataset) -> Array:
    """Give each fit's squared error on each example, or 1 where it misclassifies one."""
    predictions = scores(fits, examples.X)
    if examples.classes:
        return np.asarray((predictions >= 0) != examples.y, dtype=float)
    return np.asarray((predictions - examples.y) ** 2)


def training_sizes(study: Study, count: int) -> Array:
    """Choose about `count` sizes from 2 to all the examples in use, closest together at first."""
    m = study.train.m
    if m <= 2:
        return np.arange(1, m + 1)
    if study.data.classes:
        count = min(count, MOST_CLASSIFIERS)
    skipped = max(m - 1 - count, 0) * np.linspace(0, 1, count) ** 2
    sizes = 2 + np.arange(count) + np.round(skipped)
    return np.unique(np.minimum(sizes, m)).astype(int)


def learning_curve(study: Study, sizes: Array) -> Frames:
    """Fit the model to the first m training examples, for each m of the rising `sizes`."""
    _check_terms(study, study.degree)
    training.afford(sum(study.model.work(m, study.train.n, 2) for m in sizes))
    if study.data.classes:
        fits = training.fit_each([(study.model, study.train.take(slice(m))) for m in sizes])
    else:
        fits = _least_squares_fits(study, sizes)
    return of_fits(fits, "m", sizes, study.in_use)


def _least_squares_fits(study: Study, sizes: Array) -> list[Fit[Any]]:
    """Fit the last size as usual, and all the others in one pass over the examples."""
    train = study.train.take(slice(sizes[-1]))
    last = training.fit(study.model, train)
    learned: Polynomials = last.learned
    raw_terms = polynomial(train.X, study.degree)
    local_terms = learned.local_terms(train.X)
    if study.lam == 0 and study.degree > 1:
        # Without a penalty, powers of x − centre give the same fit and keep their digits.
        local = growing_fits(local_terms, train.y, sizes[:-1], 0, study.scale, tick)
        own = _recentred(local, -learned.centre, study.degree)
    else:
        own = growing_fits(with_bias(raw_terms), train.y, sizes[:-1], study.lam, study.scale, tick)
        local = _recentred(own, learned.centre, study.degree)

    fits = []
    for k, m in enumerate(sizes[:-1]):
        terms = replace(learned.terms, scaler=fit_scaler(raw_terms[:m], study.scale))
        theta = terms.scaler.to_scaled_units(own[k])
        residuals = local_terms[:m] @ local[k] - train.y[:m]
        cost = (residuals @ residuals + study.lam * theta[1:] @ theta[1:]) / (2 * m)
        polynomials = Polynomials(terms, theta[None], own[None, k], local[None, k], learned.centre)
        fits.append(Fit(study.model, train.take(slice(m)), polynomials, costs=np.array([cost])))
    return [*fits, last]


def _recentred(thetas: Array, centre: Array, degree: int) -> Array:
    """Rewrite polynomials in x as polynomials in x − centre."""
    if not centre.any():
        return thetas
    return np.asarray(thetas @ recentring(centre, degree).T)


def validation_curve(study: Study, setting: str, values: Sequence[float]) -> Frames:
    """Fit the model at each value of `degree` or `lam`, and at its own."""
    highest = max(*values, study.degree) if setting == "degree" else study.degree
    _check_terms(study, int(highest))
    return over_values(study.model, setting, values, study.in_use)


def _check_terms(study: Study, degree: int) -> None:
    """Refuse terms that are too many, or too large on any example."""
    Terms.of(study.narrowed(study.data), degree, scale=False)


def degrees_to_try(study: Study) -> range:
    """List the degrees from 1 to the highest that is worth trying, and at least to the study's."""
    for highest in range(HIGHEST_DEGREE, study.degree, -1):
        is_small = highest == 2 or term_count(study.train.n, highest) <= MOST_TERMS
        if not is_small:
            continue
        higher = replace(study, degree=highest)
        work = highest * training.work_of(higher.model, study.train)
        if work <= training.MOST_WORK and higher.is_allowed:
            return range(1, highest + 1)
    return range(1, study.degree + 1)
