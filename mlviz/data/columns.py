"""A table and a choice of columns -> a Dataset."""

import numpy as np
import pandas as pd

from mlviz.data.dataset import MOST_CLASSES, Dataset, Task
from mlviz.errors import InputError


def choose(table: pd.DataFrame, task: Task, features: tuple[str, ...], target: str) -> Dataset:
    """No `target` means the last column; no `features` means every other number column."""
    target = target or table.columns[-1]
    numbers = list(table.select_dtypes("number").columns)
    chosen = list(features) or [name for name in numbers if name != target]
    for name in [*chosen, target]:
        if name not in table.columns:
            raise InputError(f"There is no column “{name}”.")
    rows = table[[*chosen, target]].dropna()
    labels = rows[target]
    if task == "regression" or (task == "any" and labels.nunique() > MOST_CLASSES):
        return Dataset.of(rows[chosen], labels, chosen, target)
    classes, y = np.unique(labels, return_inverse=True)
    return Dataset.of(rows[chosen], y, chosen, target, [str(name) for name in classes])
