"""The data's own columns, as a tree asks about them: a column of words is one, and not one-hot."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.names import indicator
from mlviz.learn.run import Array


@dataclass(frozen=True)
class Column:
    """A column of numbers, which is one feature, or of words, which is several."""

    name: str
    words: tuple[str, ...]
    features: tuple[int, ...]  # for words, the feature that marks each one, or −1 if none does

    def values(self, X: Array) -> Array:
        """Return the column's numbers, or the index of each example's word."""
        if not self.words:
            return X[:, self.features[0]]
        indices = np.zeros(len(X))
        for index, feature in enumerate(self.features):
            if feature >= 0:
                indices[X[:, feature] > 0.5] = index
        return indices


def columns_of(data: Dataset) -> list[Column]:
    """Describe each of the data's own columns."""
    places = {name: j for j, name in enumerate(data.features)}
    columns = []
    for name in data.columns:
        words = data.words.get(name, ())
        features = [places.get(indicator(name, word), -1) for word in words] or [places[name]]
        columns.append(Column(name, words, tuple(features)))
    return columns


def table_of(columns: list[Column], X: Array) -> Array:
    """Turn rows of features into rows of these columns."""
    return np.column_stack([column.values(X) for column in columns])
