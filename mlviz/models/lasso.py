"""Least squares with a penalty on the weights' sizes, which sets some exactly to zero."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.active_set import lasso_weights
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.exact import exact_fits, exact_work, width_of


@dataclass(frozen=True)
class Lasso:
    """J = (1/2m)Σ(θᵀx − y)² + (λ/m)Σ|θⱼ|, solved exactly. It learns `Polynomials`."""

    degree: int = 1
    lam: float = 1.0
    scale: bool = False
    penalised: tuple[int, ...] = ()  # the j that pay; by default all but the bias

    def work(self, m: int, n: int, k: int) -> float:
        active = min(
            width_of(n, self.degree), m
        )  # each is added, and some dropped again, at a QR each time
        return exact_work(m, n, self.degree) + 2 * active * (6e4 + active**3 / 20)

    def penalty(self, weights: Array) -> float:
        return float(self.lam * np.abs(weights).sum())

    def fit(self, train: Dataset) -> Fit[Any]:
        return exact_fits([self], train, lasso_weights)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        if setting not in ("lam", "degree"):
            return None
        return exact_fits([replace(self, **{setting: v}) for v in values], train, lasso_weights)
