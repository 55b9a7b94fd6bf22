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
    """Give each row's label as an index (−1 for a gap), and the labels in alphabetical order.

    With `merge`, the spellings of a label become the one that is commonest in the training rows.
    """
    codes, distinct = pd.factorize(column, sort=True)
    labels: list[str] = distinct.tolist()
    keys = spelling_keys(labels)
    case_is_the_point = len(set(keys)) == 1 and max(map(len, labels)) < 3  # as with AA, Aa and aa
    if not merge or case_is_the_point or len(set(keys)) == len(labels):
        return codes, labels, []

    counts = np.bincount(codes[train & (codes >= 0)], minlength=len(labels))
    commonest: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable"):
        commonest.setdefault(keys[code], labels[code])
    code_of_key = {key: code for code, key in enumerate(sorted(commonest))}
    new_codes = np.array([code_of_key[key] for key in keys])
    merged = np.where(codes >= 0, new_codes[codes], -1)

    rare = next(code for code, key in enumerate(keys) if labels[code] != commonest[key])
    note = _on_spellings(name, labels[rare], commonest[keys[rare]])
    return merged, [commonest[key] for key in code_of_key], [note]


def _on_spellings(name: str, rare: str, usual: str) -> Note:
    return Note(
        lambda: say(
            "In {name}, spellings such as {rare} and {usual} count as one.",
            name=quoted(name),
            rare=quoted(rare, 20),
            usual=quoted(usual, 20),
        ),
        offer(later("Keep the spellings apart"), keep="spellings"),
    )
