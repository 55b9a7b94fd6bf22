"""The one function that works out a prediction. Each kind of model registers its own form."""

from functools import singledispatch
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.mapped import Mapped
from mlviz.words import say
from mlviz.words.numbers import num


@singledispatch
def working(learned: Any, fit: Fit[Any], x: Array, record: int) -> list[str]:
    """Return a few lines, true as they are printed, on how a record predicts the example x.

    A model that registers nothing just gives its prediction.
    """
    prediction = fit.decide(learned.scores(x[None], np.array([record]))[0])[0]
    if fit.clusters:
        return [say("It belongs to cluster {number}.", number=prediction + 1)]
    if fit.train.classes:
        return [say("The model predicts {name}.", name=fit.train.classes[prediction])]
    return [say("The model predicts {name}.", name=num(prediction))]


@working.register
def _on_mapped_features(learned: Mapped, fit: Fit[Any], x: Array, record: int) -> list[str]:
    return working(learned.learned, fit, learned.feature_map(x[None])[0], record)
