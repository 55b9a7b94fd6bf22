"""Bias or variance? A verdict in words from three numbers."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.learn.features import fit_scaler
from mlviz.learn.run import quietly
from mlviz.scenes.bias_variance.fits import misses, solve
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, noiseless, true_values
from mlviz.scenes.fitting.terms import Terms, term_count
from mlviz.words.numbers import num, percent

CLOSE = 0.3  # an error within this share of the goal has reached it
TRIAL_DEGREES, TRIAL_TERMS, TRIAL_ROWS, TRIAL_PENALTY = (1, 2, 5), 40, 5000, 0.3
NAMES = {
    "good": "A good fit",
    "bias": "High bias",
    "variance": "High variance",
    "both": "High bias and high variance",
    "unlucky": "Unclear",
}


@dataclass(frozen=True)
class Goal:
    """The error within reach, and where that figure comes from."""

    error: float
    name: str


def goal_of(s: Settings, study: Study, reached: float) -> Goal:
    """The user's figure; or the true function's validation error; or the least of a few models'."""
    if s.goal:
        return Goal(s.goal, "your goal")
    if clean := noiseless(s, study):
        noise = study.validation.y - true_values(clean, study.validation)
        return Goal(float((noise**2).mean()), "noise alone")
    return Goal(min(reached, _best_trial(s, study)), "best model tried")


def _best_trial(s: Settings, study: Study) -> float:
    """Lightly penalised polynomials in every feature, whatever the settings hold in reserve."""
    full = Study.dealt(
        s.model_copy(update={"spare": 0, "rows": TRIAL_ROWS}), study.whole, study.parts
    )
    scaler = fit_scaler(full.train.X)
    train, validation = (replace(part, X=scaler(part.X)) for part in (full.train, full.validation))
    errors = []
    for degree in TRIAL_DEGREES:
        if degree == 1 or term_count(train.n, degree) <= TRIAL_TERMS:
            terms = Terms.of(train, degree, scale=True)
            theta = solve(terms(train.X), train, TRIAL_PENALTY, quietly)
            errors.append(misses(terms(validation.X) @ theta, validation).mean())
    return float(min(errors))


def too_small_to_tell(study: Study) -> float:
    """A difference of errors that is a row or two of the validation part, or next to nothing."""
    validation = study.validation
    if validation.classes:
        return max(1.5 / validation.m, 0.01)
    return float(0.005 * validation.y.var() + 1e-20 * np.abs(validation.y).max() ** 2)


def diagnose(study: Study, train: float, validation: float, goal: Goal) -> str:
    """Bias is the training error's excess over the goal; variance, the rest of the validation's."""
    slack = max(CLOSE * goal.error, too_small_to_tell(study))
    if validation <= goal.error + slack:
        return "good" if train <= goal.error + 3 * slack else "unlucky"
    bias, variance = train - goal.error, validation - max(train, goal.error)
    beyond_chance = variance > train / 2  # a smaller gap may be the luck of the split
    if beyond_chance and min(bias, variance) > max(slack, max(bias, variance) / 2):
        return "both"
    return "bias" if bias > variance else "variance"


def error_text(study: Study, error: float) -> str:
    return percent(error) if study.whole.classes else num(error, 3)


def explain(study: Study, train: float, validation: float, goal: Goal) -> str:
    kind = diagnose(study, train, validation, goal)
    own, unseen, best = (error_text(study, error) for error in (train, validation, goal.error))
    best += f" ({goal.name})"
    reasons = {
        "good": f"the validation error, {unseen}, is about as low as {best}",
        "bias": f"even the training error, {own}, is well above {best}",
        "variance": f"the validation error, {unseen}, is well above the training error, {own}",
        "both": f"the training error, {own}, is above {best}, and validation's is {unseen}",
        "unlucky": f"the training error, {own}, is above validation's, {unseen}; try another seed",
    }
    return f"{NAMES[kind]}: {reasons[kind]}."
