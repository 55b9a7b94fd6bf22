"""A Gaussian density with a threshold ε, as a model. It never learns from labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import anomaly
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit, highest_or_first

LEAST_VARIANCE = 1e-10  # of standardised features, in any direction
LEAST_EPSILON = 1e-300
MOST_EPSILON = 1e300
USUAL_SHARE = 0.02  # of the examples are flagged, where no labels can choose ε


@dataclass(frozen=True)
class Gaussian:
    """A fitted density. An example's score is −log p(x), so a high one is unusual.

    It is worked out on standardised features, where rounding treats them all alike.
    """

    scaler: Scaler
    variances: Array  # along `axes`
    axes: Array | None  # None: the features themselves
    units: Array  # the standardising deviations, in the units of which p is a density

    def log_density(self, X: Array) -> Array:
        """Return log p(x) for each example."""
        centred = self.scaler(np.asfortranarray(X))  # a column at a time is the quicker way
        if self.axes is not None:
            centred = centred @ self.axes
        return np.asarray(anomaly.log_density(centred, self.variances) - np.log(self.units).sum())

    def scores(self, X: Array, records: Array) -> Array:
        return np.broadcast_to(-self.log_density(X), (len(records), len(X)))


@dataclass(frozen=True)
class Detector:
    """Class 1 is an anomaly. With `scale`, p is the density of the standardised features."""

    epsilon: float = 0.001
    covariance: str = "diagonal"
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        if self.covariance == "full":
            return m * n * (20 + n / 2) + 2 * n**3
        return 20 * m * n

    def fit(self, train: Dataset) -> Fit[Gaussian]:
        return self.path("epsilon", [self.epsilon], train)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Gaussian]]:
        """Fit the density once, for every ε."""
        if setting != "epsilon":
            return []
        X = np.asfortranarray(train.X)
        scaler = fit_scaler(X)
        if self.covariance == "full":
            variances, axes = anomaly.full_covariance(scaler(X))
        else:
            variances, axes = anomaly.separate_variances(scaler(X)), None
        units = np.ones(train.n) if self.scale else scaler.deviation
        gaussian = Gaussian(scaler, np.maximum(variances, LEAST_VARIANCE), axes, units)

        findings: set[Finding] = set()
        if variances.min() < LEAST_VARIANCE:
            findings.add("singular-covariance")
        usual_log_p = gaussian.log_density(scaler.mean[None])[0] - train.n / 2
        if abs(usual_log_p) > np.log(MOST_EPSILON):
            findings.add("density-out-of-range")
        # An example with p = ε is not flagged.
        fit = Fit(self, train, gaussian, findings=frozenset(findings), classify=highest_or_first)
        return at_each_epsilon(fit, values)

    def remedies(self, fit: Fit[Any], finding: Finding) -> Iterator[Changes]:
        yield {"scale": True} if finding == "density-out-of-range" else {"covariance": "diagonal"}


def at_each_epsilon(fit: Fit[Gaussian], values: Sequence[float]) -> list[Fit[Gaussian]]:
    """Return the same density with each of these thresholds."""
    assert isinstance(fit.model, Detector)
    models = [Detector(epsilon, fit.model.covariance, fit.model.scale) for epsilon in values]
    thresholds = (-np.log(values)).tolist()
    return [
        replace(fit, model=model, threshold=threshold)
        for model, threshold in zip(models, thresholds, strict=True)
    ]


def judged_examples(data: Dataset) -> Dataset:
    """Return the examples on which ε is judged: the validation set, if there is one."""
    return data.heldout if data.held.any() else data


def suitable_epsilon(gaussian: Gaussian, data: Dataset) -> float:
    """Return a round ε with the best F₁, or with no anomalies to go by, one that flags 2%."""
    examples = judged_examples(data)
    if not examples.y.any():
        examples = data.train
    log_p = gaussian.log_density(examples.X)
    y = examples.y if examples.y.any() else log_p <= np.quantile(log_p, USUAL_SHARE)
    exact = epsilon_at(anomaly.best_log_epsilon(log_p, y))
    for digits in range(2, 17):
        rounded = float(f"{exact:.{digits}g}")
        if np.array_equal(log_p < np.log(rounded), log_p < np.log(exact)):
            break
    return rounded


def epsilons_to_try(gaussian: Gaussian, data: Dataset, count: int) -> list[float]:
    """Return round values of ε, from one that flags nearly nothing to one that flags half."""
    log_p = gaussian.log_density(data.X)
    highest = float(np.median(log_p))
    lowest = min(log_p.min(), highest - 1) - 0.5
    evenly = np.linspace(np.log(epsilon_at(lowest)), np.log(epsilon_at(highest)), count)
    return [float(f"{epsilon_at(log_epsilon):.2g}") for log_epsilon in evenly.tolist()]


def epsilon_at(log_epsilon: float) -> float:
    """Return ε, within the range that it may have."""
    return min(max(float(np.exp(min(log_epsilon, 700))), LEAST_EPSILON), MOST_EPSILON)
