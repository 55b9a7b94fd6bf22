"""A fit to features that are made from the data, as a fit to the data itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import Scaler
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, Learned

FeatureMap = Callable[[Array], Array]
"""Examples in the data's own features -> the same examples in other features."""


@dataclass(frozen=True)
class Mapped:
    """What was learned on mapped features, for examples that have not been mapped."""

    learned: Learned
    feature_map: FeatureMap

    def scores(self, X: Array, records: Array) -> Array:
        """Map the examples' features, and score them by the model inside."""
        return self.learned.scores(self.feature_map(X), records)


def with_feature_map(fit: Fit[Any], feature_map: FeatureMap, train: Dataset) -> Fit[Any]:
    """Turn a fit to `feature_map(train.X)` into a fit to `train`."""
    return replace(fit, train=train, learned=Mapped(fit.learned, feature_map))


def only_columns(data: Dataset, columns: Sequence[int]) -> Dataset:
    """Return the data with just these features, in this order. One may be repeated."""
    features = tuple(data.features[j] for j in columns)
    extent = data.extent[[*columns, -1]]
    return replace(data, X=data.X[:, columns], features=features, extent=extent)


def standardised(data: Dataset, scaler: Scaler, names: Sequence[str]) -> Dataset:
    """Return the data with its features scaled, and with these names for them."""
    feature_ranges = scaler(data.extent[:-1].T).T
    extent = np.vstack([feature_ranges, data.extent[-1]])
    return replace(data, X=scaler(data.X), features=tuple(names), extent=extent)


def with_columns(fit: Fit[Any], columns: Sequence[int], train: Dataset) -> Fit[Any]:
    """Turn a fit to `only_columns(train, columns)` into a fit to `train`."""
    if list(columns) == list(range(train.n)):
        return fit
    return with_feature_map(fit, lambda X: X[:, columns], train)
