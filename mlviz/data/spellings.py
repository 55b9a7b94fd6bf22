"""Yes, yes and “Yes.” are one label."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data.names import quoted, spelling_keys
from mlviz.data.notes import Note, offer
from mlviz.words import later, say


def labels_in(
    name: str, column: pd.Series[Any], merge: bool, train: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], list[str], list[Note]]:
    """Each row's label as an index (−1 for a gap), and the labels in the order of the alphabet."""
    codes, found = pd.factorize(column, sort=True)
    labels: list[str] = found.tolist()
    keys = spelling_keys(labels)
    only_case = len(set(keys)) == 1 and max(map(len, labels)) < 3  # as with AA, Aa and aa
    if not merge or only_case or len(set(keys)) == len(labels):
        return codes, labels, []
    commonest: dict[str, str] = {}
    for k in np.argsort(
        -np.bincount(codes[train & (codes >= 0)], minlength=len(labels)), kind="stable"
    ):
        commonest.setdefault(keys[k], labels[k])
    place = {key: k for k, key in enumerate(sorted(commonest))}
    rare, usual = next(
        (a, commonest[k]) for a, k in zip(labels, keys, strict=True) if a != commonest[k]
    )
    note = Note(
        lambda: say(
            "In {name}, spellings such as {rare} and {usual} count as one.",
            name=quoted(name),
            rare=quoted(rare, 20),
            usual=quoted(usual, 20),
        ),
        offer(later("Keep the spellings apart"), keep="spellings"),
    )
    merged = np.array([*(place[key] for key in keys), -1])[codes]
    return merged, [commonest[key] for key in place], [note]
