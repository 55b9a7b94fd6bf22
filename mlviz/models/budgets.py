"""Sharing the limit on work between many SVMs, whose solves may turn out to be hard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.contract import Fit, Model
from mlviz.models.multiclass import OneVsAll, OneVsOne
from mlviz.models.svm import SVM
from mlviz.progress import in_turn

BUDGET = 0.8 * training.MOST_WORK  # for all the fits behind one picture


def with_share(model: Model, fits: float, classes: int = 2) -> Model:
    """Give a model its share of the budget, as one of so many fits."""
    if isinstance(model, SVM):
        return replace(model, budget=BUDGET * training.allowance() / fits)
    if isinstance(model, OneVsAll | OneVsOne):
        return replace(model, model=with_share(model.model, fits * classes**2))
    return model


def usual_work(model: Model, train: Dataset) -> float:
    """Bound the operations of a fit that does not turn out to be hard."""
    return training.work_of(with_share(model, float("inf")), train)


def ran_out(fit: Fit[Any]) -> bool:
    """Say whether this is an SVM that was stopped before it converged."""
    return isinstance(fit.model, SVM) and "unfinished" in fit.findings


def second_tries(fits: Sequence[Fit[Any]], spent: float) -> list[Fit[Any]]:
    """Fit again the SVMs that ran out, with what is left once the other fits have `spent`."""
    short = [fit for fit in fits if ran_out(fit)]
    if not short:
        return list(fits)
    spent += sum(training.work_of(fit.model, fit.train) for fit in short)
    share = (BUDGET * training.allowance() - spent) / len(short)

    def again(fit: Fit[Any]) -> Fit[Any]:
        if isinstance(fit.model, SVM) and ran_out(fit) and share > 2 * fit.model.budget:
            return replace(fit.model, budget=share).fit(fit.train)
        return fit

    return in_turn(fits, again)
