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
from mlviz.models.exact import all_rows, exact_fits, exact_work, penalised_mask, width_of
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
    penalised: tuple[int, ...] = ()  # the j of each θⱼ that λ is on; empty: all but the bias

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of finding the weights that are not 0."""
        active = min(width_of(n, self.degree), m)  # each is added, and some dropped, at a QR each
        newton_steps = 8 if k else 1
        return newton_steps * exact_work(m, n, self.degree) + 2 * active * (6e4 + active**3 / 20)

    def penalty(self, weights: Array) -> float:
        """Return λΣ|θⱼ|."""
        return float(self.lam * np.abs(weights).sum())

    def fit(self, train: Dataset) -> Fit[Any]:
        """Find the θ that minimises the loss plus the L1 penalty."""
        return _fits([self], train)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Share the terms between the fits, and start each from the one before."""
        if setting not in ("lam", "degree"):
            return None
        return _fits([replace(self, **{setting: value}) for value in values], train)


def _fits(models: list[Lasso], train: Dataset) -> list[Fit[Any]]:
    if train.classes:
        return _classifiers(models, train)
    return exact_fits(models, train, lasso_weights)


def _classifiers(models: list[Lasso], train: Dataset) -> list[Fit[Any]]:
    """Fit the simplest model first, and start each of the others from the one before."""
    highest_degree = max(model.degree for model in models)
    all_terms = Terms.of(all_rows(train), highest_degree, models[0].scale)
    all_columns = all_terms(train.X)
    latest = np.zeros(all_columns.shape[1])

    def fit(model: Lasso) -> Fit[Any]:
        if not model.lam:
            return replace(Logistic(model.degree, 0, model.scale).fit(train), model=model)
        terms = all_terms.up_to(model.degree)
        width = len(terms.degrees)
        X = all_columns[:, :width]
        lams = model.lam * penalised_mask(model.penalised, width)
        theta, cost, converged = sparse_logistic(X, train.y, lams, latest[:width], tick)
        latest[:width] = theta

        free = lams == 0
        findings: set[Finding] = set()
        if grows_without_end(theta[free], (2 * train.y - 1)[:, None] * X[:, free]):
            findings.add("no-optimum")
        elif not converged:
            findings.add("unfinished")
        return Fit(
            model,
            train,
            Sigmoid(terms, theta[None], np.zeros(train.n)),
            costs=np.array([cost]),
            stop="max-steps" if findings else "converged",
            findings=frozenset(findings),
            probability=class_probabilities,
            loss=binary_log_loss,
        )

    simplest_first = sorted(set(models), key=lambda model: (model.degree, -model.lam))
    fits = dict(zip(simplest_first, in_turn(simplest_first, fit), strict=True))
    return [fits[model] for model in models]
