"""Changes made by hand, as a short text that fits in a link.

    add:1.5,2,0;move:12,0.4,-1;remove:-1;clear

`add` gives a place and a class index, `move` a row and a place, `remove` a row. Added rows are
named −1, −2, … in order. A place is the two features, or for regression x and y.
"""

import math
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.words import say

MOST_EDITS = 1000
_SIGNATURES: dict[str, tuple[type, ...]] = {
    "add": (float, float, int),
    "move": (int, float, float),
    "remove": (int,),
    "clear": (),
}


def parse(text: str) -> list[tuple[str, list[float]]]:
    """The edits in order. Raises ValueError on a malformed one."""
    edits = []
    for edit in filter(None, text.split(";")):
        verb, _, rest = edit.partition(":")
        words = rest.split(",") if rest else []
        numbers = [kind(word) for kind, word in zip(_SIGNATURES.get(verb, ()), words, strict=True)]
        if verb not in _SIGNATURES or not all(abs(number) < 1e50 for number in numbers):
            raise ValueError(edit)
        edits.append((verb, numbers))
    if len(edits) > MOST_EDITS:
        raise ValueError("too many edits")
    return edits


def extend(text: str, verb: str, *numbers: float) -> str:
    """`text` with one more edit."""
    written = ",".join(f"{number:.12g}" for number in numbers)
    return ";".join(filter(None, [text, f"{verb}:{written}" if numbers else verb]))


def is_drawing(text: str) -> bool:
    """Whether nothing is left of the source but its axes and its classes."""
    return "clear" in text


def snap(value: float, span: float) -> float:
    """Round a pointer's coordinate to about a thousandth of the axis it was on."""
    return round(value, 3 - math.floor(math.log10(span))) if span > 0 else value


def apply(data: Dataset, text: str) -> Dataset:
    """The data after the edits. An edit of a row that is not there does nothing."""
    edits = parse(text)
    if not edits:
        return data
    if not data.drawable:
        raise InputError(
            say(
                "Hand-placed points have two coordinates, and {n} features are chosen. "
                "Choose fewer features, all numbers, or drop the edits.",
                n=data.n,
            )
        )
    placed = data.n if data.classes else 2  # how many of the columns (X, y) a place sets
    added = np.zeros((sum(verb == "add" for verb, _ in edits), data.n + 1))
    table = np.vstack([np.column_stack([data.X, data.y]), added])
    rows = np.concatenate([data.rows, -1 - np.arange(len(added))])
    alive = np.arange(len(rows)) < data.m
    free, first = data.m, 0
    for verb, numbers in edits:
        if verb == "add":
            if data.classes and numbers[2] not in range(len(data.classes)):
                raise InputError(say("edits: this data has no class number {k}.", k=numbers[2]))
            table[free, -1] = numbers[2]
            table[free, :placed] = numbers[:placed]
            alive[free] = True
            free += 1
        elif verb == "move":
            table[rows == numbers[0], :placed] = numbers[1 : 1 + placed]
        elif verb == "remove":
            alive[rows == numbers[0]] = False
        else:
            alive[:], first = False, free
    y = table[:, -1].astype(data.y.dtype)
    held = np.concatenate([data.held, np.zeros(len(added), dtype=bool)])
    every = replace(data, X=table[:, :-1], y=y, rows=rows, held=held)
    if is_drawing(text):
        every = replace(every, drawn=True, parts_given=False, test=None, notes=(), offers=())
    removed = ~alive & (np.arange(len(rows)) >= first)
    return replace(every.take(alive), removed=every.take(removed) if removed.any() else None)
