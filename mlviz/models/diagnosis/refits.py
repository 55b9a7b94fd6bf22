"""One model fitted to many training sets, which measures its bias and its variance."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import polynomial, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.numerics.refitting import refitted
from mlviz.learn.run import Array
from mlviz.learn.validation import bias_and_variance, standard_error_of_bias
from mlviz.models import training
from mlviz.models.diagnosis import curves
from mlviz.models.diagnosis.study import Study
from mlviz.models.polynomials import centre_of
from mlviz.models.terms import Terms, term_count
from mlviz.progress import tick

CELLS_AT_ONCE = 200_000  # refits × examples × terms
Scorer = Callable[[Array], Array]
"""Gives θᵀx for each refit and each example: (refits, examples)."""


@dataclass(frozen=True)
class TrainingSets:
    """Many training sets. `picks[r]` lists the examples of `source` that are in set r."""

    source: Dataset
    picks: Array
    noise_free_y: Array | None  # of the source, where the true function is known

    @staticmethod
    def bootstrapped(study: Study, count: int, seed: int) -> "TrainingSets":
        """Draw each set from all the training examples, with replacement."""
        rng = np.random.default_rng([seed, 3])
        picks = rng.integers(study.pool.m, size=(count, study.train.m))
        return TrainingSets(study.pool, picks, None)

    @staticmethod
    def dealt(source: Dataset, noise_free_y: Array | None, count: int, seed: int) -> "TrainingSets":
        """Deal new examples into `count` sets, which share none."""
        rng = np.random.default_rng([seed, 3])
        picks = rng.permutation(source.m).reshape(count, -1)
        return TrainingSets(source, picks, noise_free_y)


@dataclass(frozen=True)
class Refits:
    """Entry r of `bias_squared` and of `variance` is measured on the first r + 1 refits."""

    degree: int
    scores: Scorer
    bias_squared: Array
    variance: Array
    bias_is_of_one_fit: bool  # the refits scatter too widely to show their bias


def refit(study: Study, sets: TrainingSets, examples: Dataset, truth: Array) -> Refits:
    """Fit the model to each training set, and measure its bias² and variance at some examples.

    Least squares is linear in y, so its average fit over all draws of the noise is its fit to y
    without noise. Where that is known, bias is measured on such fits, which scatter less.
    """
    if examples.classes:
        scores = _logistic_refits(study, sets)
        predictions = noise_free_predictions = sigmoid(scores(examples.X))
    else:
        scores, noise_free_scores = _least_squares_refits(study, sets)
        predictions = scores(examples.X)
        noise_free_predictions = noise_free_scores(examples.X)

    bias_squared = np.zeros(len(predictions))
    variance = np.zeros(len(predictions))
    for r in range(len(predictions)):
        bias_squared[r] = max(bias_and_variance(noise_free_predictions[: r + 1], truth)[0], 0)
        variance[r] = bias_and_variance(predictions[: r + 1], truth)[1]

    uncertainty = standard_error_of_bias(noise_free_predictions, truth)
    too_scattered = bool(uncertainty > max(bias_squared[-1], 0.02 * truth.var()) / 2)
    if too_scattered:
        bias_squared[1:] = _bias_of_one_fit(study, sets, examples, truth)
    return Refits(study.degree, scores, bias_squared, variance, too_scattered)


def _bias_of_one_fit(study: Study, sets: TrainingSets, examples: Dataset, truth: Array) -> float:
    """Measure bias² on one fit to the whole source, which stands in for the average fit."""
    source = sets.source
    if sets.noise_free_y is not None:
        source = replace(source, y=sets.noise_free_y)
    # λ is set against a sum over examples, so more examples need a larger λ to shrink θ as much.
    model = replace(study.model, lam=study.lam * source.m / study.train.m)
    predictions = training.fit(model, source).scores(examples.X)
    if examples.classes:
        predictions = sigmoid(predictions)
    return float(((predictions - truth) ** 2).mean())


def _logistic_refits(study: Study, sets: TrainingSets) -> Scorer:
    jobs = [(study.model, sets.source.take(picks)) for picks in sets.picks]
    work = len(jobs) * training.work_of(study.model, study.train)
    training.afford(2 * work)  # a picture shows two models
    fits = training.fit_each(jobs)
    return lambda X: curves.scores(fits, X)


def _least_squares_refits(study: Study, sets: TrainingSets) -> tuple[Scorer, Scorer]:
    """Fit every set to y, and to y without its noise. Where that is unknown, y stands in."""
    source = sets.source
    count, m = sets.picks.shape
    training.afford(4 * count * training.work_of(study.model, study.train))
    Terms.of(study.train, study.degree, scale=False)  # refuses too many terms, or too large ones

    centre = np.zeros(source.n)
    if study.lam == 0 and study.degree > 1:
        centre = centre_of(study.train)  # which changes no fit, and keeps its digits
    noise_free_y = source.y if sets.noise_free_y is None else sets.noise_free_y
    targets = np.column_stack([source.y, noise_free_y])

    batches = []
    batch_size = max(1, CELLS_AT_ONCE // (m * term_count(source.n, study.degree)))
    for first in range(0, count, batch_size):
        tick(first / count)
        picks = sets.picks[first : first + batch_size]
        terms = polynomial(source.X[picks.ravel()] - centre, study.degree)
        terms = terms.reshape(len(picks), m, -1)
        batches.append(refitted(terms, targets[picks], study.lam, study.scale))
    thetas = np.concatenate(batches)

    def scorer(theta: Array) -> Scorer:
        return lambda X: theta @ with_bias(polynomial(X - centre, study.degree)).T

    return scorer(thetas[:, :, 0]), scorer(thetas[:, :, 1])
