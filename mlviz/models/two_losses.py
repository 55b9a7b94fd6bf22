"""The same descents on two costs: squared error on a sigmoid, and log loss."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.descents import Descents, Paths
from mlviz.models.logistic import Logistic
from mlviz.models.sigmoid import Sigmoid
from mlviz.models.units import raw_units
from mlviz.progress import in_turn

TYPICAL_SIZE = 3.0  # of the features for which starts are written


@dataclass(frozen=True, kw_only=True)
class BothLosses(Sigmoid):
    """The descents on each cost. It predicts by squared error's descent from the first start."""

    squared_error: Fit[Paths]
    log_loss: Fit[Paths]
    units: Array  # by which each θⱼ of the other starts was multiplied


@dataclass(frozen=True)
class TwoLosses:
    """Squared error steps with α, and log loss with α/4.

    The sigmoid's slope is at most ¼, so the two then set out at the same pace.
    """

    alpha: float = 0.3
    lam: float = 0.0
    scale: bool = False
    steps: int = 200
    start: tuple[float, ...] = ()  # in the data's own units
    others: tuple[tuple[float, ...], ...] = ()  # more starts, for features of `TYPICAL_SIZE`

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of the descents on both losses."""
        return 2 * Descents(steps=self.steps, others=self.others).work(m, n, k)

    def fit(self, train: Dataset) -> Fit[BothLosses]:
        """Run gradient descent on both losses, from the same starts."""
        units = _units_of(fit_scaler(train.X, self.scale)(train.X))
        fits = self._descend(train, units, self.steps)
        survived = min(int(fit.steps[-1]) for fit in fits)
        findings = fits[0].findings | fits[1].findings
        if survived < self.steps:  # they share a timeline, so one that diverges ends both
            fits = [replace(fit, stop="diverged") for fit in self._descend(train, units, survived)]
        squared_error, log_loss = fits
        first = squared_error.learned
        learned = BothLosses(
            first.terms,
            first.trained,
            first.centre,
            squared_error=squared_error,
            log_loss=log_loss,
            units=units,
        )
        return replace(squared_error, model=self, learned=learned, findings=findings)  # type: ignore[arg-type,return-value]

    def remedies(self, fit: Fit[BothLosses], finding: Finding) -> Iterator[Changes]:
        """Suggest regularisation where there is no optimum, and else a better rate."""
        X = fit.train.X
        if finding == "no-optimum":
            yield {"lam": 0.1}
        elif finding == "overshoot":
            safe = np.clip(1 / sharpest_curvature(X, self.lam, self.scale), 1e-30, 1e6)
            yield {"alpha": float(f"{safe:.2g}")}
        elif not self.scale:
            yield {"scale": True, "alpha": safe_rate(X, self.lam, scale=True)}
        else:
            yield {"alpha": safe_rate(X, self.lam, scale=True)}
            yield {"steps": max(200, min(5 * self.steps, 200_000))}

    def suited_to(self, X: Array) -> Changes:
        """Keep α and raw units if both descents then settle on this one feature."""
        moves_enough = self.alpha * X.var() > 0.01
        is_stable = self.alpha * sharpest_curvature(X, 0, scale=False) < 8
        scale = raw_units(X) and not (moves_enough and is_stable)
        sharpest = max(sharpest_curvature(X, self.lam, scale) / 4, self.lam / len(X))
        if self.alpha * sharpest < 2:
            return {"scale": scale}
        return {"scale": scale, "alpha": safe_rate(X, self.lam, scale)}

    def _descend(self, train: Dataset, units: Array, steps: int) -> list[Fit[Paths]]:
        others = tuple(tuple(units * start) for start in self.others)
        squared = Descents("squared", self.alpha, self.lam, self.scale, steps, self.start, others)
        log = replace(squared, loss="log", alpha=self.alpha / 4)
        return in_turn([squared, log], lambda model: model.fit(train))


def sharpest_curvature(X: Array, lam: float, scale: bool) -> float:
    """Return the largest curvature that log loss can have on these features."""
    scaled = fit_scaler(X, scale)(X)
    return float(Logistic(lam=lam).curvatures(with_bias(scaled))[-1])


def safe_rate(X: Array, lam: float, scale: bool) -> float:
    """Return a round α, about as large as is safe on these features."""
    return float(f"{1 / sharpest_curvature(X, lam, scale):.1g}")


def _units_of(X: Array) -> Array:
    """Return a factor for each θⱼ, with which its feature acts like one of `TYPICAL_SIZE`."""
    sizes = [np.median(column) or column.max() or TYPICAL_SIZE for column in np.abs(X).T]
    return np.append(1, TYPICAL_SIZE / np.array(sizes))
