"""A dataset in three parts, and what is known of the function behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data import split
from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.learn.validation import TEST, TRAIN, VALIDATION, interleave
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings import loading
from mlviz.words import say, sentences
from mlviz.words.numbers import num, percent


@dataclass(frozen=True)
class Study:
    """`whole` has every row and feature. The parts have only the features that are `kept`."""

    whole: Dataset
    parts: Array  # TRAIN, VALIDATION or TEST for each row of `whole`
    order: Sequence[Array]  # for each part, its places in `whole`, shuffled
    kept: list[int]
    pool: Dataset  # every training row, in the order in which they are taken up
    train: Dataset
    validation: Dataset
    test: Dataset  # empty if the user gave validation rows and no test rows

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Study":
        """The user's own parts, or else the held-out rows, halved for validation and test."""
        whole = two_of(data, s.positive, s.negative) if data.classes else data
        whole.check_trainable()
        if not data.held.any():
            message = say("holdout cannot be 0 here: errors are measured on held-out rows.")
            raise SettingError("holdout", message)
        if not whole.parts_given and whole.test is None:
            parts = split.three_parts(whole, [s.holdout / 2] * 2, s.seed)
            return Study.dealt(s, whole, parts)
        whole = split.hold_out(whole, s.holdout, s.seed)
        parts = np.where(whole.held, VALIDATION, TRAIN)
        if test := whole.test:
            test = replace(test, rows=whole.rows.max() + 1 + np.arange(test.m))
            whole, parts = joined(whole, test), np.append(parts, np.full(test.m, TEST))
        return Study.dealt(s, whole, parts)

    @staticmethod
    def dealt(s: Settings, whole: Dataset, parts: Array) -> "Study":
        whole = replace(whole, held=parts != TRAIN)
        strata, lots = split.strata(whole), split.lots(whole, s.seed)
        places = [np.flatnonzero(parts == part) for part in (TRAIN, VALIDATION, TEST)]
        order = [each[interleave(strata[each], lots[each])] for each in places]
        return Study._given(s, whole, parts, order)

    def under(self, s: Settings) -> "Study":
        """The same deal, with the rows and features that other settings give the model."""
        return Study._given(s, self.whole, self.parts, self.order)

    @staticmethod
    def _given(s: Settings, whole: Dataset, parts: Array, order: Sequence[Array]) -> "Study":
        if any(j > whole.n for j in s.dropped) or len(set(s.dropped)) >= whole.n:
            message = say(
                "dropped must name features from 1 to {n}, and leave at least one.", n=whole.n
            )
            raise SettingError("dropped", message)
        kept = [j for j in range(whole.n) if j + 1 not in s.dropped]
        kept = kept[: max(1, len(kept) - s.spare)]
        pool, validation, test = (narrowed(whole, kept).take(each) for each in order)
        return Study(whole, parts, order, kept, pool, pool.take(slice(s.rows)), validation, test)

    @property
    def measure(self) -> str:
        return say("share misclassified") if self.whole.classes else say("mean squared error")

    def written(self, error: float, digits: int = 3) -> str:
        """An error as it is shown. One that is only rounding is 0."""
        if self.whole.classes:
            return percent(error)
        return num(error if error > 1e-22 * np.abs(self.whole.extent[-1]).max() ** 2 else 0, digits)

    @property
    def reserves(self) -> str:
        """What the model goes without, in words."""
        train, pool, n = self.train, self.pool, self.whole.n
        rows = say("Uses {some:,} of the {all:,} training rows.", some=train.m, all=pool.m)
        features = say("Uses {some} of the {all} features.", some=train.n, all=n)
        return sentences(rows * (train.m < pool.m), features * (train.n < n))


def narrowed(data: Dataset, kept: list[int]) -> Dataset:
    if len(kept) == data.n:
        return data
    names = tuple(data.features[j] for j in kept)
    return replace(data, X=data.X[:, kept], features=names, extent=data.extent[[*kept, -1]])


def joined(*parts: Dataset) -> Dataset:
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in ("X", "y", "rows", "held")
    }
    return replace(parts[0], **columns)


def generated(s: Settings) -> bool:
    """Whether more rows like the data's can be made."""
    source = CATALOGUE.get(s.dataset)
    return bool(source and not s.edits and {"rng", "size"} <= {*source.knobs})


def generate(s: Settings, **knobs: float) -> Dataset:
    """The generated source, with some of its knobs turned."""
    data = loading.edited(s.model_copy(update=knobs), "any", {})
    return two_of(data, s.positive, s.negative) if data.classes else data


def fresh(s: Settings, size: int) -> Settings:
    """The settings of other rows from the same source."""
    return s.model_copy(update={"size": size, "seed": s.seed + 2**32})


def true_values(s: Settings, data: Dataset) -> Array | None:
    """y without its noise, for all the rows that the settings make, if that is known."""
    if data.classes or not generated(s) or "noise" not in CATALOGUE[s.dataset].knobs:
        return None
    return generate(s, noise=0).y[data.rows]
