"""Trial fits, which find out whether a default or a remedy works before it is offered."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.models import training
from mlviz.models.contract import Changes, Finding, Fit, Model
from mlviz.models.in_sight import put_off_while_held

TRIAL_BUDGET = 5e8  # operations that one trial may take, or one calculation in its place
ENOUGH = 0.95  # of the loss, at most, is left by a change that lowers it

Outcome = TypeVar("Outcome")
Verdict = TypeVar("Verdict")


def trial(model: Model, train: Dataset) -> Fit[Any] | None:
    """Fit the model, or return None if that would be over the budget for trials."""
    if training.work_of(model, train) > TRIAL_BUDGET:
        return None
    return training.fit(model, train)


def try_remedy(
    run: Callable[[], Outcome],
    work: float,
    judge: Callable[[Outcome], Verdict],
    untried: Verdict | None = None,
) -> Verdict | None:
    """Run a remedy that takes `work` operations, and return what `judge` makes of the outcome.

    A remedy over the budget for trials gets the verdict `untried`. One that a page would refuse
    to run gets None.
    """
    if work > training.MOST_WORK:
        return None
    if work > TRIAL_BUDGET:
        return untried
    try:
        return judge(run())
    except InputError:
        return None


def working_remedies(fit: Fit[Any], finding: Finding) -> list[Changes]:
    """Try the remedies that the model suggests for a finding, and return those that work.

    Remedies that begin with the same hyperparameter are alternatives, and only the first that
    works is kept. While a control is held no button can be pressed, so the trials wait.
    """
    if not hasattr(fit.model, "remedies"):
        return []
    working: dict[str, Changes] = {}
    for changes in fit.model.remedies(fit, finding):
        hyperparameter = next(iter(changes))
        if hyperparameter in working:
            continue
        if put_off_while_held() or cures(fit, finding, changes):
            working[hyperparameter] = changes
    return list(working.values())


def cures(fit: Fit[Any], finding: Finding, changes: Changes) -> bool:
    """Say whether the changed model is rid of the finding, and does not overshoot instead."""
    return _is_better(fit, changes, lambda tried: tried.findings.isdisjoint([finding, "overshoot"]))


def lowers_loss(fit: Fit[Any], changes: Changes, examples: Dataset) -> bool:
    """Say whether the changed model has a clearly lower loss on these examples.

    This judges a remedy for a model that seldom converges, and may have several faults at once.
    """

    def is_lower(tried: Fit[Any]) -> bool:
        if fit.loss is None:
            return True
        before = fit.loss(fit.scores(examples.X)[None], examples.y)[0]
        after = fit.loss(tried.scores(examples.X)[None], examples.y)[0]
        return bool(np.isfinite(after) and not after > ENOUGH * before)

    return _is_better(fit, changes, is_lower)


def _is_better(fit: Fit[Any], changes: Changes, judge: Callable[[Fit[Any]], bool]) -> bool:
    """Try changes to a fit's model. Over the budget, the model's own reasoning is trusted."""
    model = training.changed(fit.model, **changes)
    if model == fit.model:
        return False
    work = training.work_of(model, fit.train)
    return bool(try_remedy(lambda: training.fit(model, fit.train), work, judge, untried=True))
