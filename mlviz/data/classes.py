"""Two classes out of many: a pair, or one against the rest."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.names import quoted, some, spelling_keys
from mlviz.data.shown import TranslatedName, key_of
from mlviz.errors import SettingError
from mlviz.words import say


class Rest(TranslatedName):
    """The name of a class that merges several of the data's own."""


def two_of(data: Dataset, positive: str, negative: str) -> Dataset:
    """Relabel the data with two classes.

    Class 1 is `positive` (default: the last), and class 0 is `negative` (default: all others).
    """
    positive = _class_named(data, "positive", positive)
    negative = _class_named(data, "negative", negative)
    if len(data.classes) < 2:
        return data
    if positive and positive == negative:
        raise SettingError(
            "negative",
            say(
                "{name} cannot be both the positive and the negative class.", name=quoted(positive)
            ),
        )
    used = in_use(data)
    if not positive:
        positive = [name for name in used if name != negative][-1]
    negatives = [negative] if negative else [name for name in used if name != positive]
    negative_name = negatives[0] if len(negatives) == 1 else _all_but(positive)
    positive_code = data.classes.index(positive)
    codes = (data.classes.index(negatives[0]), positive_code)

    def relabelled(part: Dataset) -> Dataset:
        if negative:
            part = part.take(np.isin(part.y, codes))
        test = relabelled(part.test) if part.test else None
        return replace(
            part,
            y=(part.y == positive_code).astype(int),
            classes=(negative_name, positive),
            codes=codes,
            test=test if test and test.m else None,
            removed=relabelled(part.removed) if part.removed else None,
        )

    return relabelled(data)


def in_use(data: Dataset) -> list[str]:
    """List the classes that have examples. A drawing with under two is given the first others."""
    present = np.bincount(data.y, minlength=len(data.classes)) > 0
    lacking = max(2 - present.sum(), 0)
    absent = np.flatnonzero(~present)
    present[absent[:lacking]] = True
    return [name for name, used in zip(data.classes, present, strict=True) if used]


def _all_but(positive: str) -> Rest:
    rest = Rest(say("not {name}", name=positive))
    rest.key = f"not {key_of(positive)}"
    return rest


def _class_named(data: Dataset, setting: str, name: str) -> str:
    """Find the class that a setting names, in any spelling. An empty setting names none."""
    if not name:
        return ""
    keys = [key_of(known) for known in data.classes]
    if name in keys:
        return data.classes[keys.index(name)]
    asked, *spellings = spelling_keys([name, *keys])
    if asked in spellings:
        return data.classes[spellings.index(asked)]
    raise SettingError(
        setting,
        say(
            "{setting}: there is no class {name} in {target}. The classes are {known}.",
            setting=setting,
            name=quoted(name),
            target=quoted(data.target),
            known=some(keys, 12),
        ),
    )
