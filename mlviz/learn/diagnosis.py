"""Bias or variance? The diagnosis from three numbers: the baseline, training and validation errors.

A training error far above the baseline means high bias. A validation error far above the training
error means high variance. An error is measured on a limited number of examples, so each comes with
a 90% confidence interval, and a difference that chance could explain proves nothing.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlviz.learn.run import Array

Diagnosis = Literal["good", "bias", "variance", "both", "unclear"]
Outcome = Literal["helps", "hurts", "same", "unclear"]

Z = 1.645  # standard errors on each side of a 90% confidence interval
DOMINANT = 2.5  # a fault that is this many times the other is named alone
NOTICEABLE = 0.1  # the share by which a remedy must change the error


@dataclass(frozen=True)
class Estimate:
    """A measured error, and the ends of its confidence interval."""

    error: float
    low: float
    high: float


def mean_squared_error(squared_errors: Array) -> Estimate:
    """Estimate the mean of some squared errors, give or take a factor.

    The factor is never less than normally distributed errors would give, because a few examples
    can agree with each other by chance.
    """
    error = float(squared_errors.mean())
    if error == 0:
        return Estimate(0, 0, 0)
    relative_variance = max(float((squared_errors / error).var()), 2)
    factor = float(np.exp(Z * np.sqrt(relative_variance / len(squared_errors))))
    return Estimate(error, error / factor, error * factor)


def share_misclassified(mistakes: Array) -> Estimate:
    """Estimate the share of 1s among some 0s and 1s, with Wilson's score interval."""
    m = len(mistakes)
    share = float(mistakes.mean())
    centre = (m * share + Z**2 / 2) / (m + Z**2)
    half_width = Z * float(np.sqrt(m * share * (1 - share) + Z**2 / 4)) / (m + Z**2)
    return Estimate(share, max(centre - half_width, 0), min(centre + half_width, 1))


def diagnose(
    baseline: float, tolerance: float, training: Estimate, validation: Estimate
) -> Diagnosis:
    """Name a model's fault. An error within `tolerance` of the baseline is as good as it gets."""
    bias = training.error - baseline
    variance = validation.error - training.error

    if max(bias, variance, bias + variance) <= tolerance:
        is_precise = validation.high <= baseline + 3 * tolerance
        return "good" if is_precise else "unclear"

    high_bias = bias > tolerance and training.low > baseline
    high_variance = variance > tolerance and validation.low > training.high
    if high_bias and high_variance and max(bias, variance) < DOMINANT * min(bias, variance):
        return "both"
    if high_bias and bias > variance:
        return "bias"
    if high_variance and variance > bias:
        return "variance"
    return "unclear"


def compare(before: Array, after: Array, negligible: float) -> Outcome:
    """Say what a change did, from each validation example's error before and after it.

    The mean change must be more than its standard error, which one example alone cannot make it.
    """
    gains = before - after
    gain = float(gains.mean())
    if abs(gain) <= max(NOTICEABLE * before.mean(), negligible):
        return "same"
    if abs(gain) * np.sqrt(len(gains) - 1) <= 1.01 * gains.std():
        return "unclear"
    return "helps" if gain > 0 else "hurts"
