"""The baseline error: how low a good model's error could be, whatever model is on trial."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.noise import left_out_predictions
from mlviz.learn.run import Array
from mlviz.progress import tick

MOST_EXAMPLES = 1500
MOST_CELLS = 600_000  # examples × features, which bounds the work on a wide table
BEYOND_CHANCE = 20  # of m·ln(variance/error), which the luckiest model rarely reaches on noise
Source = Literal["given", "noise", "other models"]


@dataclass(frozen=True)
class Baseline:
    error: float
    source: Source
    constant_error: float  # that of always predicting the mean, or the commoner class
    negligible: float  # no difference this small is worth a word
    learnable: bool  # something clearly predicts y better than a constant does

    @property
    def tolerance(self) -> float:
        """How far above the baseline an error may be, and still count as close to it.

        That is half the baseline, but at most a fifth of the way up to a constant's error.
        """
        tolerance = self.error / 2
        if self.learnable:
            tolerance = min(tolerance, (self.constant_error - self.error) / 5)
        return max(tolerance, self.negligible)


def sample_of(examples: Dataset) -> Array:
    """Pick the evenly spaced examples on which a baseline is measured."""
    count = min(examples.m, MOST_EXAMPLES, MOST_CELLS // examples.n)
    return np.linspace(0, examples.m - 1, count).round().astype(int)


def given(examples: Dataset, error: float) -> Baseline:
    """Take the user's word for the baseline."""
    return _baseline(examples.take(sample_of(examples)), error, "given")


def of_noise(examples: Dataset, noise_free_y: Array) -> Baseline:
    """Measure the error of the true function, which is the noise."""
    chosen = sample_of(examples)
    sample = examples.take(chosen)
    return _baseline(sample, _error(noise_free_y[chosen], sample), "noise")


def of_other_models(examples: Dataset, remember: bool) -> Baseline:
    """Measure the least leave-one-out error of several flexible models.

    `remember` keeps the examples and the answer for next time. A user's data is never kept.
    """
    sample = examples.take(sample_of(examples))
    y = sample.y.astype(float)
    if remember:
        predictions = _remembered_predictions(sample.X.tobytes(), y.tobytes())
    else:
        predictions = left_out_predictions(sample.X, y, tick)
    luckiest_error = y.var() * np.exp(-BEYOND_CHANCE / sample.m)
    beats_chance = bool(((predictions - y) ** 2).mean() < luckiest_error)
    return _baseline(sample, _error(predictions, sample), "other models", beats_chance)


@lru_cache(maxsize=8)
def _remembered_predictions(features: bytes, targets: bytes) -> Array:
    y = np.frombuffer(targets)
    X = np.frombuffer(features).reshape(len(y), -1)
    return left_out_predictions(X, y, tick)


def _baseline(sample: Dataset, error: float, source: Source, beats_chance: bool = True) -> Baseline:
    constant_error = _error(np.full(sample.m, sample.y.mean()), sample)
    if sample.classes:
        negligible = min(0.03, constant_error / 4)
    else:
        rounding = 1e-20 * float((sample.y**2).max())
        negligible = 0.005 * constant_error + rounding
    learnable = beats_chance and error < 0.92 * constant_error
    return Baseline(error, source, constant_error, negligible, learnable)


def _error(predictions: Array, sample: Dataset) -> float:
    """Give the error of predictions of y. For classes, one of 0.5 or more means class 1."""
    if sample.classes:
        return float(((predictions >= 0.5) != sample.y).mean())
    return float(((predictions - sample.y) ** 2).mean())
