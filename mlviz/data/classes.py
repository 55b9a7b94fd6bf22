"""Two classes out of many: a pair, or one against the rest."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.names import quoted, some, spelling_keys
from mlviz.data.shown import key_of, shown
from mlviz.errors import SettingError
from mlviz.words import say


def two_of(data: Dataset, positive: str, negative: str) -> Dataset:
    """Class 1 is `positive` (default: the last), class 0 is `negative` (default: all others)."""
    positive, negative = _known(data, "positive", positive), _known(data, "negative", negative)
    if len(data.classes) < 2:
        return data
    used = in_use(data)
    positive = positive or [name for name in used if name != negative][-1]
    if positive == negative:
        raise SettingError(
            "negative",
            say(
                "{name} cannot be both the positive and the negative class.", name=quoted(positive)
            ),
        )
    others = [negative] if negative else [name for name in used if name != positive]
    codes = (data.classes.index(others[0]), data.classes.index(positive))
    rest = shown(say("not {name}", name=positive), f"not {key_of(positive)}")
    names = (others[0] if len(others) == 1 else rest, positive)

    def relabelled(part: Dataset) -> Dataset:
        part = part.take(np.isin(part.y, codes)) if negative else part
        test, removed = (
            part.test and relabelled(part.test),
            part.removed and relabelled(part.removed),
        )
        return replace(
            part,
            y=(part.y == codes[1]).astype(int),
            classes=names,
            codes=codes,
            test=test if test and test.m else None,
            removed=removed,
        )

    return relabelled(data)


def in_use(data: Dataset) -> list[str]:
    """The classes that have points and, while a drawing has under two, the first that have none."""
    present = np.bincount(data.y, minlength=len(data.classes)) > 0
    present[np.flatnonzero(~present)[: max(2 - present.sum(), 0)]] = True
    return [name for name, used in zip(data.classes, present, strict=True) if used]


def _known(data: Dataset, setting: str, name: str) -> str:
    keys = {key_of(known): known for known in data.classes}
    if not name or name in keys:
        return keys.get(name, name)
    asked, *spelt = spelling_keys([name, *keys])
    if asked in spelt:
        return data.classes[spelt.index(asked)]
    raise SettingError(
        setting,
        say(
            "{setting}: there is no class {name}. The classes are {known}.",
            setting=setting,
            name=quoted(name),
            known=some(list(keys), 12),
        ),
    )
