"""The diagnosis of each fit on an error curve, and the two reasons for withholding one."""

from dataclasses import dataclass
from typing import Any, Literal

from mlviz.learn.diagnosis import Diagnosis, Estimate, diagnose
from mlviz.models.contract import Fit
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves

FEW_PARAMETERS = 3  # those of a plane over two features
EXAMPLES_EACH = 4  # so few parameters cannot overfit this many examples each


@dataclass(frozen=True)
class Verdict:
    diagnosis: Diagnosis
    training: Estimate
    validation: Estimate
    doubt: Literal["nothing-to-learn", "too-simple"] | None = None  # why it is unclear


def verdict_on(errors: ErrorCurves, k: int, baseline: Baseline) -> Verdict:
    """Diagnose fit k by its errors. A doubt can withhold a fault, but never name another."""
    fit = errors.fits[k]
    training = errors.training[k]
    validation = errors.validation[k]
    diagnosis = diagnose(baseline.error, baseline.tolerance, training, validation)
    if diagnosis in ("variance", "both") and _is_too_simple_to_overfit(fit):
        bias = training.error - baseline.error
        gap = validation.error - training.error
        if gap >= bias:
            return Verdict("unclear", training, validation, "too-simple")
        diagnosis = "bias"
    if not baseline.learnable and diagnosis != "variance":
        return Verdict("unclear", training, validation, "nothing-to-learn")
    return Verdict(diagnosis, training, validation)


def _is_too_simple_to_overfit(fit: Fit[Any]) -> bool:
    """Say whether a fit has only a few effective parameters, and many examples for each.

    A penalty leaves at most 1 + Σd²/λ of them, over the singular values d of the centred terms.
    """
    model: Any = fit.model
    parameters = fit.learned.own.shape[1]
    if model.lam > 0 and parameters > FEW_PARAMETERS:
        sum_of_squares = fit.train.m * fit.learned.terms(fit.train.X).var(axis=0).sum()
        parameters = min(parameters, 1 + sum_of_squares / model.lam)
    return bool(parameters <= min(FEW_PARAMETERS, fit.train.m / EXAMPLES_EACH))
