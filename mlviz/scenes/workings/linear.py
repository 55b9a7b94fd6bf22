"""Worked predictions of linear and logistic regression."""

from typing import Any

import numpy as np

from mlviz.learn.features import polynomial
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Descent
from mlviz.models.sigmoid import Sigmoid, class_probabilities
from mlviz.scenes.workings.dispatch import working
from mlviz.scenes.workings.sums import tidy_sum, written_sum
from mlviz.words import say
from mlviz.words.numbers import factor, num


@working.register
def _polynomial(learned: Polynomials, fit: Fit[Any], x: Array, record: int) -> list[str]:
    terms = np.append(1, polynomial(x[None], learned.terms.degree))
    return [f"h(x) = θᵀx = {written_sum(learned.own[record], terms)}"]


@working.register
def _descent(learned: Descent, fit: Fit[Any], x: Array, record: int) -> list[str]:
    return _polynomial(learned.at(np.array([record])), fit, x, 0)


@working.register
def _logistic(learned: Sigmoid, fit: Fit[Any], x: Array, record: int) -> list[str]:
    theta = learned.terms.to_own_units(learned.trained[record])
    terms = np.append(1, polynomial((x - learned.centre)[None], learned.terms.degree))
    z = tidy_sum(theta, terms)
    h = _sigmoid(float(f"{z:.4g}"))  # from z as it is printed
    digits = next((d for d in range(3, 6) if num(h, d) not in ("0.5", "1")), 3)
    is_rounded_flat = z != 0 and num(h, digits) in ("0", "0.5", "1")
    equals = "≈" if is_rounded_flat else "="
    threshold = num(_sigmoid(fit.threshold))
    negative, positive = fit.train.classes
    if z >= fit.threshold:
        verdict = say(
            "h is at least {threshold}, so it predicts {name}.", threshold=threshold, name=positive
        )
    else:
        verdict = say(
            "h is under {threshold}, so it predicts {name}.", threshold=threshold, name=negative
        )
    return [
        f"z = θᵀx = {written_sum(theta, terms)}",
        f"h = 1/(1 + exp(−{factor(z)})) {equals} {num(h, digits)}",
        verdict,
    ]


def _sigmoid(z: float) -> float:
    return float(class_probabilities(np.array([z]))[0, 1])
