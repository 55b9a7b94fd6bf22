"""The worked projection of PCA."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.pca import Subspace
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import weighted_sum

MOST_WRITTEN = 4  # features in a sum


@working.register
def _projection(learned: Subspace, fit: Fit[Any], x: Array, record: int) -> list[str]:
    centred = learned.scaler(x)
    if (learned.scaler.deviation == 1).all():
        lines = [f"x − μ = {vector(centred)}"]
    else:
        lines = [say("Standardised, it is {x}.", x=vector(centred))]
    if len(x) <= MOST_WRITTEN:
        lines.append(f"z₁ = {weighted_sum(learned.components[0].tolist(), centred.tolist())}")
    z = learned.transform(x[None])[0]
    error = learned.scores(x[None], np.array([record]))[0, 0]
    verdict = say(
        "It becomes z = {z}, with a squared reconstruction error of {error}.",
        z=vector(z),
        error=num(error),
    )
    return [*lines, verdict]
