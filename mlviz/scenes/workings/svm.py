"""The worked prediction of a support vector machine."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.svm import Machine
from mlviz.scenes.workings.dispatch import working
from mlviz.scenes.workings.sums import written_sum
from mlviz.words import say, say_count
from mlviz.words.numbers import num
from mlviz.words.sums import total, worked


@working.register
def _support_vector_machine(learned: Machine, fit: Fit[Any], x: Array, record: int) -> list[str]:
    negative, positive = fit.train.classes
    if learned.scores(x[None], np.array([record]))[0, 0] >= 0:
        verdict = say("That is 0 or more, so it predicts {name}.", name=positive)
    else:
        verdict = say("That is below 0, so it predicts {name}.", name=negative)
    return [*_score(learned, x, record), verdict]


def _score(machine: Machine, x: Array, record: int) -> list[str]:
    thetas = machine.parameters(np.array([record]))
    if thetas is not None:
        return [f"f(x) = b + wᵀx = {written_sum(thetas[0], np.append(1, x))}"]
    solution = machine.solution(record)
    if solution.flat or not len(solution.support):
        return [say("w = 0, so f(x) = b = {bias} for every x.", bias=num(solution.bias))]
    similarities = machine.model.function(machine.scaler(x[None]), machine.X[solution.support])[0]
    terms = solution.beta * similarities
    parts = [solution.bias, terms[solution.beta > 0].sum(), terms[solution.beta < 0].sum()]
    return [
        say_count(
            "{n:,} support vector adds α·y·K, where K is its similarity to x.",
            "Each of the {n:,} support vectors adds α·y·K, where K is its similarity to x.",
            len(solution.support),
        ),
        say(
            "f(x) = b + the positive ones + the negative ones = {sum}",
            sum=worked("{} + {} + {}", total, parts),
        ),
    ]
