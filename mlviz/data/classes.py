"""Two classes out of many: a pair, or one against the rest."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError


def two_of(data: Dataset, positive: str, negative: str) -> Dataset:
    """Class 1 is `positive` (default: the last), class 0 is `negative` (default: all others)."""
    for setting, name in (("positive", positive), ("negative", negative)):
        if name and name not in data.classes:
            known = ", ".join(data.classes[:12])
            raise InputError(f"{setting}: there is no class “{name}”. The classes are {known}.")
    if len(data.classes) < 2:
        return data
    positive = positive or [name for name in data.classes if name != negative][-1]
    if positive == negative:
        raise InputError(f"“{positive}” cannot be both the positive and the negative class.")
    others = [negative] if negative else [name for name in data.classes if name != positive]
    codes = (data.classes.index(others[0]), data.classes.index(positive))
    if negative:
        data = data.take((data.y == codes[0]) | (data.y == codes[1]))
    names = (others[0] if len(others) == 1 else f"not {positive}", positive)
    return replace(data, y=(data.y == codes[1]).astype(int), classes=names, codes=codes)
