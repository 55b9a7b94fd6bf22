"""Setting rows aside: shuffled, and stratified for classes."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError


def hold_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Mark `share` of the rows, of each class, as held out, leaving at least one to train on.

    A row's lot is tied to its name, so adding or moving a point hardly disturbs the split.
    Hand-placed points are the last to be held out.
    """
    if share == 0 or data.m == 0:
        return data
    lots = np.random.default_rng([seed, 1]).random(max(data.rows.max(), 0) + 1)
    lot = np.where(data.rows >= 0, lots[np.maximum(data.rows, 0)], 1 + (data.rows * 0.618) % 1)
    held = np.zeros(data.m, dtype=bool)
    strata = data.y if data.classes else np.zeros(data.m)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        if len(members) < 2:
            what = f"The class “{data.classes[stratum]}”" if data.classes else "The data"
            raise InputError(
                f"{what} has only one row, too few to split into training and held-out rows. "
                "Add more, or hold out none."
            )
        count = np.clip(round(share * len(members)), 1, len(members) - 1)
        held[members[np.argsort(lot[members])[:count]]] = True
    return replace(data, held=held)
