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
from mlviz.words import later, say, say_count, sentences


def strata(data: Dataset) -> Array:
    """The groups that every part takes its share of: the classes, or else all rows as one."""
    return data.y if data.classes else np.zeros(data.m, dtype=int)


def lots(data: Dataset, seed: int) -> Array:
    """A random lot for each row, tied to its name. The highest are set aside first."""
    return _lots(data.rows, seed)


def _lots(rows: Array, seed: int) -> Array:
    drawn = np.random.default_rng([seed, 1]).random(rows.max(initial=0) + 1)
    return -np.where(rows >= 0, drawn[np.maximum(rows, 0)], 1 + (rows * 0.618) % 1)


def hold_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Mark `share` of the rows, of each class, as held out, unless the user has named them."""
    if share == 0 or data.m == 0 or data.parts_given:
        return data
    held = _parts(data, [share], seed, later("Add more points, or hold out none.")) != TRAIN
    removed = data.removed and replace(data.removed, held=held[data.m :])
    return replace(data, held=held[: data.m], removed=removed)


def three_parts(data: Dataset, shares: Sequence[float], seed: int) -> Array:
    """TRAIN, VALIDATION or TEST for each row; `shares` are those of the last two."""
    remedy = later("Add more points, for training, validation and test.")
    return _parts(data, shares, seed, remedy)[: data.m]


def folds(data: Dataset, k: int, seed: int) -> Array:
    """Each row's fold, 0 to k − 1. Every fold holds every class, until points are removed."""
    remedy = say("Add more points, or use fewer than {k} folds.", k=k)
    _check_enough(data, k, remedy)
    groups, rows = _with_removed(data)
    fold, source = np.zeros(len(rows), dtype=int), rows >= 0
    if source.any():
        fold[source] = validation.k_fold(groups[source], _lots(rows[source], seed), k)
    for placed in validation.queues(groups[~source], -rows[~source]):
        fold[np.flatnonzero(~source)[placed]] = np.arange(len(placed)) % k
    fold = fold[: data.m]
    for each in range(k):
        _check_left(data, fold != each, [fold == each], remedy)
    return fold


def _parts(data: Dataset, shares: Sequence[float], seed: int, remedy: str) -> Array:
    """The part of each row, and then of each removed row."""
    _check_enough(data, len(shares) + 1, say(remedy))
    groups, rows = _with_removed(data)
    parts, source = np.full(len(rows), TRAIN), rows >= 0
    parts[source] = validation.split(groups[source], _lots(rows[source], seed), shares)
    if not source.any():
        for placed in validation.queues(groups, -rows):
            parts[placed] = _in_turn(len(placed), shares)
    present = parts[: data.m]
    aside = [present == part + 1 for part in range(len(shares))]
    _check_left(data, present == TRAIN, aside, say(remedy))
    return parts


def _in_turn(count: int, shares: Sequence[float]) -> list[int]:
    """One row to each part, and each later row to the part that is furthest below its share."""
    wanted = [1 - sum(shares), *shares]
    dealt, sizes = list(range(len(wanted))), [1] * len(wanted)
    while len(dealt) < count:
        part = max(range(len(wanted)), key=lambda p: wanted[p] * (len(dealt) + 1) - sizes[p])
        dealt.append(part)
        sizes[part] += 1
    return dealt[:count]


def _with_removed(data: Dataset) -> tuple[Array, Array]:
    """The strata and the names of the rows, followed by those of the removed rows."""
    both = [data, data.removed] if data.removed else [data]
    return np.concatenate([*map(strata, both)]), np.concatenate([part.rows for part in both])


def _check_enough(data: Dataset, least: int, remedy: str) -> None:
    for stratum, count in enumerate(np.bincount(strata(data))):
        if 0 < count < least and data.classes:
            cause = say_count(
                "The class {name} has only one row, too few to split.",
                "The class {name} has only {n} rows, too few to split.",
                count,
                name=quoted(data.classes[stratum]),
            )
            raise TooFew(sentences(cause, remedy))
        if 0 < count < least:
            cause = say_count(
                "The data has only one row, too few to split.",
                "The data has only {n} rows, too few to split.",
                count,
            )
            raise TooFew(sentences(cause, remedy))


def _check_left(data: Dataset, train: Array, aside: Sequence[Array], remedy: str) -> None:
    """Removed points may have been all that a part had."""
    if data.removed and (
        set(strata(data)[train]) != set(strata(data)) or not all(part.any() for part in aside)
    ):
        raise TooFew(sentences(say("Too few points are left on one side of the split."), remedy))
