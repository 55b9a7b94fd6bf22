"""One model fitted to many training sets, and its bias and variance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import polynomial, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.numerics.refitting import refitted
from mlviz.learn.run import Array
from mlviz.learn.validation import bias_and_variance
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.polynomials import centre_of
from mlviz.models.terms import Terms, term_count
from mlviz.progress import tick
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, fresh, generate, narrowed, true_values
from mlviz.words import say

CELLS_AT_ONCE = 200_000  # refits × rows × terms
ROW_WORK = 1500  # for each feature of each row drawn, which bounds the memory too
Scorer = Callable[[Array], Array]
"""Rows of features -> θᵀx of each refit, (refits, rows)."""


@dataclass(frozen=True)
class Draws:
    """Training sets: `picks[r]` are the rows of `source` in the r-th."""

    source: Dataset
    picks: Array
    truth: Array | None  # the source's y without its noise


@dataclass(frozen=True)
class Bundle:
    """Entry r of `bias` (squared) and of `variance` is over the first r + 1 refits."""

    degree: int
    scores: Scorer
    bias: Array
    variance: Array
    by_one_fit: bool  # the refits scatter too widely to show their bias


def draws_of(s: Settings, study: Study, known: bool) -> Draws:
    """New rows where the true function is known, or else training rows with replacement."""
    shape, rng = (s.refits, study.train.m), np.random.default_rng([s.seed, 3])
    count = s.refits * study.train.m
    training.afford(ROW_WORK * count * study.whole.n, say("Refit less often."))
    if not known:
        return Draws(study.pool, rng.integers(study.pool.m, size=count).reshape(shape), None)
    source = generate(other := fresh(s, count))
    picks = rng.permutation(count).reshape(shape)
    return Draws(narrowed(source, study.kept), picks, true_values(other, source))


def bundle_of(s: Settings, study: Study, draws: Draws, probes: Dataset, truth: Array) -> Bundle:
    """Least squares is linear in y, so over all draws of the noise the average fit is the fit to
    y without its noise. Where that is known, bias is measured on such fits, which scatter less.
    """
    if probes.classes:
        scores = steady = _logistic(s, draws)
    else:
        scores, *clean = _least_squares(s, study, draws)
        steady = clean[0] if clean else scores
    said, calm = (sigmoid(f(probes.X)) if probes.classes else f(probes.X) for f in (scores, steady))
    counts = range(1, s.refits + 1)
    bias = np.maximum([bias_and_variance(calm[:r], truth)[0] for r in counts], 0)
    variance = np.array([bias_and_variance(said[:r], truth)[1] for r in counts])
    if unsure := _sampling_error(calm, truth) > 0.5 * max(bias[-1], 0.02 * truth.var()):
        bias[1:] = _bias_of_one_fit(s, draws, probes, truth)
    return Bundle(s.degree, scores, bias, variance, unsure)


def _sampling_error(said: Array, truth: Array) -> float:
    """Of bias², which is the mean product of the errors of two different refits."""
    errors, R = said - truth, len(said)
    products = (errors * (errors.sum(axis=0) - errors)).mean(axis=1) / (R - 1)
    return float(2 * products.std() / np.sqrt(R))


def _bias_of_one_fit(s: Settings, draws: Draws, probes: Dataset, truth: Array) -> float:
    """The fit to every row that was drawn from stands in for the average fit."""
    source, m = draws.source, draws.picks.shape[1]
    source = source if draws.truth is None else replace(source, y=draws.truth)
    model = replace(fits.model_of(s, source), lam=s.lam * source.m / m)
    said = training.fit(model, source, fits.remedy()).scores(probes.X)
    return float((((sigmoid(said) if probes.classes else said) - truth) ** 2).mean())


def _logistic(s: Settings, draws: Draws) -> Scorer:
    model = fits.model_of(s, draws.source)
    jobs = [(model, draws.source.take(rows)) for rows in draws.picks]
    training.afford(2 * len(jobs) * training.work_of(*jobs[0]), fits.remedy())  # and the rival's
    fitted: list[Fit[Any]] = training.fit_each(jobs, fits.remedy())
    return lambda X: fits.scores(fitted, X)


def _least_squares(s: Settings, study: Study, draws: Draws) -> list[Scorer]:
    """The refits to y and, if it is known, to y without its noise."""
    source, (R, m) = draws.source, draws.picks.shape
    work = training.work_of(fits.model_of(s, source), study.train)
    training.afford(4 * R * work, fits.remedy())
    Terms.of(study.train, s.degree, scale=False)  # refuses terms that are too many or too large
    # Without a penalty the centre changes no fit, and it keeps digits.
    centre = centre_of(study.train) * (s.lam == 0 and s.degree > 1)
    targets = np.column_stack([source.y] + ([] if draws.truth is None else [draws.truth]))
    at_once, thetas = max(1, CELLS_AT_ONCE // (m * term_count(source.n, s.degree))), []
    for first in range(0, R, at_once):
        tick(first / R)
        picks = draws.picks[first : first + at_once]
        terms = polynomial(source.X[picks.ravel()] - centre, s.degree).reshape(*picks.shape, -1)
        thetas.append(refitted(terms, targets[picks], s.lam, s.scale))

    def scorer(theta: Array) -> Scorer:
        return lambda X: theta @ with_bias(polynomial(X - centre, s.degree)).T

    return [scorer(theta) for theta in np.moveaxis(np.concatenate(thetas), 2, 0)]
