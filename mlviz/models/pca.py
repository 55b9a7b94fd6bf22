"""PCA as a model, and the lines of any direction that it is compared with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import pca
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.numerics.covariance import mean_and_covariance
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit

DOMINANT = 0.9  # of the variance, in one feature
ROUNDING = 1e-15  # a variance this small beside the largest is 0


@dataclass(frozen=True)
class Subspace:
    """Directions through the mean, of which the first k are kept.

    An example's score is its squared distance from them, which is its reconstruction error.
    """

    scaler: Scaler  # it always centres
    directions: Array  # unit vectors, one a row
    variances: Array  # along each
    k: int

    @property
    def components(self) -> Array:
        """The directions that are kept."""
        return self.directions[: self.k]

    @property
    def explained(self) -> Array:
        """Every direction's share of the variance. With no variance at all, each has 0."""
        return np.asarray(self.variances / (self.variances.sum() or 1))

    def transform(self, X: Array) -> Array:
        """Return the examples' coordinates along the components."""
        return pca.project(self.scaler(X), self.components)

    def inverse_transform(self, Z: Array) -> Array:
        """Return the examples that have these coordinates, in the data's own units."""
        in_own_units = self.components * self.scaler.deviation
        return np.asarray(pca.reconstruct(Z, in_own_units) + self.scaler.mean)

    def rebuilt(self, X: Array) -> Array:
        """Return the examples as far as the components describe them."""
        return self.inverse_transform(self.transform(X))

    def scores(self, X: Array, records: Array) -> Array:
        centred = self.scaler(X)
        residuals = centred - pca.reconstruct(self.transform(X), self.components)
        errors = (residuals**2).sum(axis=1)
        errors[errors < ROUNDING * (centred**2).sum(axis=1)] = 0
        return np.tile(errors, (len(records), 1))


@dataclass(frozen=True)
class PCA:
    """Keeps k components, or all if there are fewer. J is the variance that is left out."""

    k: int = 2
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        """Bound one decomposition's work. A path shares it, so a further k costs little."""
        return m * n * (10 + min(m, n) / 4) + 2 * min(m, n) ** 3

    def fit(self, train: Dataset) -> Fit[Subspace]:
        return self.path("k", [self.k], train)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Subspace]]:
        """Decompose the data once, for every k."""
        if setting != "k":
            return []
        scaler, directions, variances = self._decomposed(train.X)
        variances = np.where(variances > ROUNDING * variances[0], variances, 0)
        of_features = variances @ directions**2
        varying = np.count_nonzero(of_features > ROUNDING * variances[0])
        findings: set[Finding] = set()
        if varying > 1 and of_features.max() > DOMINANT * of_features.sum():
            findings.add("one-feature-dominates")
        return [
            Fit(
                PCA(k, self.scale),
                train,
                Subspace(scaler, directions, variances, min(k, len(directions))),
                costs=np.array([variances[k:].sum()]),
                findings=frozenset(findings),
                loss=lambda scores, y: scores.mean(axis=-1),
                predicts=False,
            )
            for k in values
        ]

    def remedies(self, fit: Fit[Any], finding: Finding) -> Iterator[Changes]:
        yield {"scale": True}

    def _decomposed(self, X: Array) -> tuple[Scaler, Array, Array]:
        """Return the centring and any scaling, the components, and their variances."""
        m, n = X.shape
        if m < n:
            scaler = fit_scaler(X)
            if not self.scale:
                scaler = Scaler(scaler.mean, np.ones(n))
            return scaler, *pca.components_of_examples(scaler(X))
        mean, covariance = mean_and_covariance(X)
        deviation = np.ones(n)
        if self.scale:  # by the sample deviation, as on every page
            variance = covariance.diagonal() * m / max(m - 1, 1)
            deviation = np.sqrt(np.where(variance > 0, variance, 1))
        scaled = covariance / np.outer(deviation, deviation)
        return Scaler(mean, deviation), *pca.principal_components(scaled)


class Lines:
    """The lines through the mean, in the plane of the first two features. Angles are in degrees."""

    def __init__(self, fit: Fit[Subspace]) -> None:
        self.fit = fit
        self.X = fit.learned.scaler(fit.train.X)[:, :2]
        self.total_variance = float((self.X**2).sum(axis=1).mean())

    @property
    def best_angle(self) -> float:
        """The angle of the first principal component of these two features."""
        across, up = pca.principal_components(self.X.T @ self.X)[0][0]
        return float(np.degrees(np.arctan2(up, across)) % 180)

    @property
    def regression_angle(self) -> float:
        """The angle of the least-squares line that predicts the second feature from the first."""
        across, up = self.X.T
        return float(np.degrees(np.arctan2(across @ up, across @ across)) % 180)

    def variances(self, angles: Array) -> Array:
        """Return the variance along the line at each angle."""
        return pca.variance_along(self.X, unit_vectors(angles))

    def fits(self, angles: Array) -> list[Fit[Subspace]]:
        """Return, for each angle, the model that projects examples onto that line."""
        directions = np.zeros((len(angles), 1, self.fit.train.n))
        directions[:, 0, :2] = unit_vectors(angles)
        scaler = self.fit.learned.scaler
        total = self.fit.learned.variances.sum()
        fits = []
        for direction, variance in zip(directions, self.variances(angles), strict=True):
            line = Subspace(scaler, direction, np.array([variance]), 1)
            fits.append(replace(self.fit, learned=line, costs=np.array([max(total - variance, 0)])))
        return fits


def unit_vectors(angles: Array | float) -> Array:
    """Return (cos, sin) for each angle in degrees."""
    radians = np.radians(angles)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1).round(15)
