"""The worked prediction of an anomaly detector."""

from math import prod
from typing import Any

import numpy as np

from mlviz.learn.anomaly import log_density
from mlviz.learn.run import Array
from mlviz.models.anomaly import Gaussian
from mlviz.models.contract import Fit
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked

MOST_WRITTEN = 4  # features in a product
LARGEST_LOG = 100  # a density beyond e to this power, either way, is written as its logarithm


@working.register
def _density(learned: Gaussian, fit: Fit[Any], x: Array, record: int) -> list[str]:
    log_p = float(learned.log_density(x[None])[0])
    if abs(log_p) > LARGEST_LOG:
        line = f"p(x) = exp({num(log_p)})"
    elif learned.axes is None and 1 < len(x) <= MOST_WRITTEN:
        product = worked(" × ".join(["{}"] * len(x)), lambda *p: prod(p), _factors(learned, x))
        line = say("p(x) is the product of each feature's density: {product}", product=product)
    else:
        line = f"p(x) = {num(np.exp(log_p))}"
    normal, anomaly = fit.train.classes
    epsilon = num(np.exp(-fit.threshold))
    if -log_p > fit.threshold:
        form = say("That is below ε = {epsilon}, so it predicts {name}.")
        return [line, form.format(epsilon=epsilon, name=anomaly)]
    form = say("That is not below ε = {epsilon}, so it predicts {name}.")
    return [line, form.format(epsilon=epsilon, name=normal)]


def _factors(gaussian: Gaussian, x: Array) -> list[float]:
    centred = gaussian.scaler(x[None])
    logs = [log_density(centred[:, [j]], gaussian.variances[[j]])[0] for j in range(len(x))]
    return list(np.exp(logs) / gaussian.units)
