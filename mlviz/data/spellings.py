"""Yes, yes and “Yes.” are one label."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data.names import folded, quoted
from mlviz.data.notes import Note, offer
from mlviz.words import later, say


def labels_in(
    name: str, column: pd.Series[Any], merge: bool
) -> tuple[NDArray[np.intp], list[str], list[Note]]:
    """Each row's label as an index (−1 for a gap), and the labels in the order of the alphabet."""
    codes, found = pd.factorize(column, sort=True)
    labels: list[str] = found.tolist()
    keys = list(map(folded, labels))
    if not merge or len(set(keys)) == len(labels):
        return codes, labels, []
    commonest: dict[str, str] = {}
    for k in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"):
        commonest.setdefault(keys[k], labels[k])
    place = {key: k for k, key in enumerate(sorted(commonest))}
    rare = next(label for label in labels if commonest[folded(label)] != label)
    usual = commonest[folded(rare)]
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
