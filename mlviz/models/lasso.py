"""A penalty on the sizes of the weights, which sets some of them exactly to zero."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.active_set import lasso_weights
from mlviz.learn.numerics.sparse_logistic import sparse_logistic
from mlviz.learn.run import Array
from mlviz.learn.separation import grows_without_end
from mlviz.models.contract import Finding, Fit
from mlviz.models.exact import all_rows, exact_fits, exact_work, priced, width_of
from mlviz.models.logistic import Logistic
from mlviz.models.metrics import binary_log_loss
from mlviz.models.sigmoid import Sigmoid, class_probabilities
from mlviz.models.terms import Terms
from mlviz.progress import in_turn, tick


@dataclass(frozen=True)
class Lasso:
    """J = (1/2m)Σ(θᵀx − y)² + (λ/m)Σ|θⱼ|, solved exactly. It learns `Polynomials`.

    On two classes the error is the mean log loss, and it learns a `Sigmoid`.
    """

    degree: int = 1
    lam: float = 1.0
    scale: bool = False
    penalised: tuple[int, ...] = ()  # the j that pay; by default all but the bias

    def work(self, m: int, n: int, k: int) -> float:
        active = min(width_of(n, self.degree), m)  # each is added, and some dropped, at a QR each
        return (8 if k else 1) * exact_work(m, n, self.degree) + 2 * active * (6e4 + active**3 / 20)

    def penalty(self, weights: Array) -> float:
        return float(self.lam * np.abs(weights).sum())

    def fit(self, train: Dataset) -> Fit[Any]:
        return _fits([self], train)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        if setting not in ("lam", "degree"):
            return None
        return _fits([replace(self, **{setting: value}) for value in values], train)


def _fits(models: list[Lasso], train: Dataset) -> list[Fit[Any]]:
    if not train.classes:
        return exact_fits(models, train, lasso_weights)
    terms = Terms.of(all_rows(train), max(model.degree for model in models), models[0].scale)
    X = terms(train.X)
    last = np.zeros(X.shape[1])  # the simplest is fitted first, and each starts from the last

    def classify(model: Lasso) -> Fit[Any]:
        if not model.lam:
            return replace(Logistic(model.degree, 0, model.scale).fit(train), model=model)
        own = terms.up_to(model.degree)
        width = len(own.degrees)
        prices = model.lam * priced(model.penalised, width)
        theta, cost, settled = sparse_logistic(X[:, :width], train.y, prices, last[:width], tick)
        last[:width], free = theta, np.flatnonzero(prices == 0)
        findings = frozenset[Finding]([] if settled else ["unfinished"])
        if grows_without_end(theta[free], (2 * train.y - 1)[:, None] * X[:, free]):
            findings = frozenset(["no-optimum"])
        learned = Sigmoid(own, theta[None], np.zeros(train.n), train.classes)
        record = np.zeros(1, dtype=int), np.array([cost])
        fit = Fit(model, train, learned, *record, "max-steps" if findings else "converged")
        return replace(
            fit, findings=findings, probability=class_probabilities, loss=binary_log_loss
        )

    ordered = sorted(set(models), key=lambda model: (model.degree, -model.lam))
    fits = dict(zip(ordered, in_turn(ordered, classify), strict=True))
    return [fits[model] for model in models]
