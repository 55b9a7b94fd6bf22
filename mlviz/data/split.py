"""Setting a Dataset's rows aside: shuffled, and stratified for classes.

No edit moves another row. The source's rows are dealt as if none had been removed. A point added
to them is trained on, and the points of a drawing are dealt one by one, as they were placed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.errors import TooFew
from mlviz.data.names import quoted
from mlviz.learn import validation
from mlviz.learn.run import Array
from mlviz.learn.validation import TRAIN
from mlviz.words import say, say_count, sentences


def strata(data: Dataset) -> Array:
    """Give each row's stratum, of which every part takes its share: its class, if it has one."""
    return data.y if data.classes else np.zeros(data.m, dtype=int)


def random_keys(data: Dataset, seed: int) -> Array:
    """Draw a random sort key for each row, tied to its name. The highest are set aside first."""
    return _random_keys(data.rows, seed)


def _random_keys(rows: Array, seed: int) -> Array:
    draws = np.random.default_rng([seed, 1]).random(rows.max(initial=0) + 1)
    of_source = draws[np.maximum(rows, 0)]  # from 0 to 1
    of_added = 1 + (rows * 0.618) % 1  # from 1 to 2, evenly spread by the golden ratio
    return -np.where(rows >= 0, of_source, of_added)


def hold_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Mark `share` of the rows, of each class, as held out, unless the user has named them."""
    if share == 0 or data.m == 0 or data.parts_given:
        return data
    held = _parts(data, [share], seed, say("Add more examples, or use no validation set.")) != TRAIN
    removed = data.removed and replace(data.removed, held=held[data.m :])
    return replace(data, held=held[: data.m], removed=removed)


def three_parts(data: Dataset, shares: Sequence[float], seed: int) -> Array:
    """Give TRAIN, VALIDATION or TEST for each row. `shares` are those of the last two."""
    remedy = say("Add more examples, for training, validation and test.")
    return _parts(data, shares, seed, remedy)[: data.m]


def folds(data: Dataset, k: int, seed: int) -> Array:
    """Give each row's fold, 0 to k − 1. Every fold holds every class, until points are removed."""
    remedy = say("Add more examples, or use fewer than {k} folds.", k=k)
    _check_enough(data, k, remedy)
    groups, rows = _with_removed(data)
    fold = np.zeros(len(rows), dtype=int)

    source = np.flatnonzero(rows >= 0)
    if len(source):
        fold[source] = validation.k_fold(groups[source], _random_keys(rows[source], seed), k)
    added = np.flatnonzero(rows < 0)
    for in_order_placed in validation.queues(groups[added], -rows[added]):
        fold[added[in_order_placed]] = np.arange(len(in_order_placed)) % k

    fold = fold[: data.m]
    for each in range(k):
        _check_left(data, fold != each, [fold == each], remedy)
    return fold


def _parts(data: Dataset, shares: Sequence[float], seed: int, remedy: str) -> Array:
    """Give the part of each row, and then of each removed row."""
    _check_enough(data, len(shares) + 1, remedy)
    groups, rows = _with_removed(data)
    parts = np.full(len(rows), TRAIN)

    source = rows >= 0
    if source.any():
        parts[source] = validation.split(groups[source], _random_keys(rows[source], seed), shares)
    else:  # a drawing
        for in_order_placed in validation.queues(groups, -rows):
            parts[in_order_placed] = _in_turn(len(in_order_placed), shares)

    present = parts[: data.m]
    set_aside = [present == part for part in range(1, len(shares) + 1)]
    _check_left(data, present == TRAIN, set_aside, remedy)
    return parts


def _in_turn(count: int, shares: Sequence[float]) -> list[int]:
    """Deal one row to each part, and each later row to the part furthest below its share."""
    wanted = np.array([1 - sum(shares), *shares])
    dealt = list(range(len(wanted)))
    sizes = np.ones(len(wanted))
    while len(dealt) < count:
        shortfall = wanted * (len(dealt) + 1) - sizes
        part = int(shortfall.argmax())
        dealt.append(part)
        sizes[part] += 1
    return dealt[:count]


def _with_removed(data: Dataset) -> tuple[Array, Array]:
    """Give the strata and the names of the rows, followed by those of the removed rows."""
    if not data.removed:
        return strata(data), data.rows
    groups = np.concatenate([strata(data), strata(data.removed)])
    rows = np.concatenate([data.rows, data.removed.rows])
    return groups, rows


def _check_enough(data: Dataset, least: int, remedy: str) -> None:
    """Refuse data that has a class with fewer than `least` rows."""
    for stratum, count in enumerate(np.bincount(strata(data))):
        if not 0 < count < least:
            continue
        if data.classes and data.has_labels:
            cause = say_count(
                "The class {name} has only one example, too few to split.",
                "The class {name} has only {n} examples, too few to split.",
                count,
                name=quoted(data.classes[stratum]),
            )
        else:
            cause = say_count(
                "The data has only one example, too few to split.",
                "The data has only {n} examples, too few to split.",
                count,
            )
        raise TooFew(sentences(cause, remedy))


def _check_left(data: Dataset, train: Array, set_aside: Sequence[Array], remedy: str) -> None:
    """Refuse a split in which the removed points were all that a part had."""
    if not data.removed:
        return
    trains_on_every_class = set(strata(data)[train]) == set(strata(data))
    if not (trains_on_every_class and all(part.any() for part in set_aside)):
        raise TooFew(sentences(say("Too few examples are left on one side of the split."), remedy))
