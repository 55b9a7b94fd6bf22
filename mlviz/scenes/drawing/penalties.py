"""The values of λ that a timeline runs over."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.lasso import Lasso
from mlviz.models.logistic import Logistic
from mlviz.models.ridge import Ridge
from mlviz.settings.controls import by_ratio

LARGEST = 1e9
SHARE = 0.3  # of the limit on work, which the values that nobody asked for may take


def penalties(
    model: Ridge | Lasso | Logistic,
    train: Dataset,
    size: float,
    ratios: tuple[float, float],
    stops: Sequence[float],
) -> Array:
    """Return 0, the model's λ, and round values between two `ratios` of a λ of this `size`.

    `stops` are their digits in each decade. On large data there are as many as can be afforded.
    """
    low, high = ratios
    decade = 10.0 ** np.round(np.log10(np.clip(size, 1e-30, LARGEST / high)))
    lams = by_ratio(0.999 * low * decade, 1.001 * high * decade, stops)
    affordable = int(SHARE * training.MOST_WORK / training.work_of(replace(model, lam=0), train))
    stride = ceil(len(lams) / max(affordable, 4))
    return np.unique([0, model.lam, *lams[::-stride]])
