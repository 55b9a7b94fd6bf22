"""The six remedies for high bias and high variance: what each changes, and whether it helps."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.learn.diagnosis import Diagnosis, Outcome, compare
from mlviz.learn.selection import useless_features
from mlviz.models import training
from mlviz.models.contract import Changes, Fit
from mlviz.models.diagnosis.baseline import Baseline, sample_of
from mlviz.models.diagnosis.curves import losses
from mlviz.models.diagnosis.study import Study
from mlviz.models.terms import term_count
from mlviz.models.trials import TRIAL_BUDGET, try_remedy
from mlviz.progress import tick

HIGHEST_DEGREE = 15
HIGHEST_LAMBDA = 1e9
MOST_SIFTED_TERMS = 120  # among which useless features are sought, unless the degree is 1
SIFTING_WORK = 3e4  # for each pair of features
TREATS = {
    "data": "variance",
    "fewer": "variance",
    "up": "variance",
    "more": "bias",
    "terms": "bias",
    "down": "bias",
}


def changes_for(remedy: str, study: Study, examples: Dataset) -> Changes:
    """Give the settings that a remedy changes, or none if it has nothing to work with."""
    match remedy:
        case "data" if study.train.m < study.pool.m:
            return {"rows": min(5 * study.train.m, study.pool.m)}
        case "fewer" if changes := without_useless_features(study, examples):
            return changes
        case "fewer" if study.degree > 1:
            return {"degree": study.degree // 2}
        case "more" if study.dropped:
            return {"spare": 0, "dropped": ()}
        case "more" if study.train.n < study.data.n:
            return {"spare": 0}
        case "terms" if study.degree < HIGHEST_DEGREE:
            step = 2 if study.train.n <= 3 else 1
            return {"degree": min(study.degree + step, HIGHEST_DEGREE)}
        case "down" if study.lam > 0:
            return _with_lambda(study.lam / 10)
        case "up":
            return _with_lambda(max(study.lam * 10, 0.1))
    return {}


def _with_lambda(lam: float) -> Changes:
    return {"lam": min(float(f"{lam:.6g}"), HIGHEST_LAMBDA)}


def without_useless_features(study: Study, examples: Dataset) -> Changes:
    """Drop the features that explain no more of y than chance would, if there are any."""
    n = study.train.n
    if n == 1:
        return {}
    training.afford(SIFTING_WORK * n**2)
    sample = study.narrowed(examples.take(sample_of(examples)))
    degree = study.degree
    while degree > 1 and term_count(n, degree) > min(MOST_SIFTED_TERMS, sample.m / 2):
        degree -= 1
    useless = useless_features(sample.X, sample.y.astype(float), degree, tick)
    if not useless:
        return {}
    dropped = set(study.dropped) | {study.features[j] + 1 for j in useless}
    return {"dropped": tuple(sorted(dropped))}


def outcome_of(
    study: Study, fit: Fit[Any], treated: Study, treated_fit: Fit[Any], baseline: Baseline
) -> Outcome:
    """Compare the fits before and after a remedy, on the validation set."""
    (before,) = losses([fit], study.validation)
    (after,) = losses([treated_fit], treated.validation)
    return compare(before, after, baseline.negligible)


def best_remedies(
    study: Study, fit: Fit[Any], diagnosis: Diagnosis, baseline: Baseline, examples: Dataset
) -> list[Changes]:
    """Try the remedies for a diagnosis, and give the two that lower the validation error most."""
    best: dict[str, tuple[float, Changes]] = {}  # for each setting
    for changes in candidates(study, diagnosis, examples, "no-optimum" in fit.findings):
        error = _error_if_it_helps(study, fit, replace(study, **changes), baseline)
        if error is None:
            continue
        setting = next(iter(changes))
        # Of two changes to one setting the later is the bolder, so it must be clearly better.
        if setting not in best or error < 0.9 * best[setting][0]:
            best[setting] = (error, changes)
    ranked = sorted(best.values(), key=lambda trial: trial[0])
    return [changes for _, changes in ranked[:2]]


def _error_if_it_helps(
    study: Study, fit: Fit[Any], treated: Study, baseline: Baseline
) -> float | None:
    """Try a remedy, and return its validation error if that is clearly lower than before."""

    def judge(treated_fit: Fit[Any]) -> float | None:
        if outcome_of(study, fit, treated, treated_fit, baseline) != "helps":
            return None
        return treated_fit.error(treated.validation)

    if not treated.is_allowed:
        return None
    return try_remedy(treated.fit, training.work_of(treated.model, treated.train), judge)


def candidates(
    study: Study, diagnosis: Diagnosis, examples: Dataset, no_optimum: bool
) -> Iterator[Changes]:
    """List the changes that suit a diagnosis, the mildest of each kind first."""
    degrees = []
    if diagnosis in ("bias", "both"):
        degrees += [study.degree + step for step in (1, 2, 4, 8, 12)]
        if study.train.n < study.data.n:
            yield {"spare": 0, "dropped": ()}
        if study.lam > 0:
            yield _with_lambda(study.lam / 100)
            yield _with_lambda(study.lam / 10_000)
    if diagnosis == "variance":
        degrees += [(study.degree + 1) // 2, (study.degree + 2) // 3]
    if diagnosis in ("variance", "both"):
        if study.train.m < study.pool.m:
            yield {"rows": study.pool.m}
        is_quick = SIFTING_WORK * study.train.n**2 <= TRIAL_BUDGET
        if is_quick and (changes := without_useless_features(study, examples)):
            yield changes
    if diagnosis in ("variance", "both") or no_optimum:
        yield _with_lambda(max(10 * study.lam, 0.01))
        yield _with_lambda(max(100 * study.lam, 1))
    for degree in dict.fromkeys(min(degree, HIGHEST_DEGREE) for degree in degrees):
        if degree != study.degree and term_count(study.train.n, degree) < max(study.train.m, 4):
            yield {"degree": degree}
