"""The worked prediction of a perceptron."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.perceptron import GivenWeights, Weights
from mlviz.scenes.workings.dispatch import working
from mlviz.scenes.workings.sums import tidy_sum, written_sum
from mlviz.words import say


@working.register
def _perceptron(learned: Weights | GivenWeights, fit: Fit[Any], x: Array, record: int) -> list[str]:
    (w,) = learned.parameters(np.array([record]))
    with_one = np.append(1, x)
    negative, positive = fit.train.classes
    if tidy_sum(w, with_one) > 0:
        verdict = say("The score is above 0, so it predicts {name}.", name=positive)
    else:
        verdict = say("The score is not above 0, so it predicts {name}.", name=negative)
    return [f"wᵀx = {written_sum(w, with_one)}", verdict]
