"""The fair readings of a link: what it gives is obeyed, and the rest may be the textbook's."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.data.limits import MOST_ROWS
from mlviz.errors import InputError
from mlviz.homework.assignment import Assignment
from mlviz.homework.marking import Reading
from mlviz.homework.printed import Table
from mlviz.learn.network import ACTIVATIONS
from mlviz.models.terms import term_count

Assign = Callable[[Any, Dataset], Assignment]  # from a page's settings and data


def readings_of(
    assign: Assign,
    s: Any,
    data: Dataset,
    unset: Collection[str],
    table: Table | None = None,
    suited: Mapping[str, Any] | None = None,
) -> list[Reading]:
    """The settings as they are come first. `suited` is what the page would choose for the data."""
    options = _for_history(s, data, table) if table else {}
    options["activation"] = list(ACTIVATIONS)
    names = [name for name in options if name in unset and hasattr(s, name)]
    choices = product(*(dict.fromkeys([getattr(s, name), *options[name]]) for name in names))
    changed = [dict(zip(names, values, strict=True)) for values in choices]
    changed.insert(1, dict(suited or {}))
    changed = [{n: v for n, v in each.items() if v != getattr(s, n)} for each in changed]
    readings, refusals = list[Reading](), []
    for changes in map(dict, dict.fromkeys(tuple(each.items()) for each in changed)):
        rows = replace(data, held=data.held & False) if "holdout" in changes else data
        try:
            readings += _in_each_order(assign(s.model_copy(update=changes), rows), changes)
        except InputError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    return readings


def _for_history(s: Any, data: Dataset, table: Table) -> dict[str, list[Any]]:
    """Other values of each setting. Those that fix θ's length are offered only if they fit."""
    width = len(table.theta_columns)
    widths = {width} if table.names else {width, width - 1, width - 2}
    k = len(data.classes) if len(data.classes) > 2 else 1
    n, k = (data.n, k) if data.m or not hasattr(s, "x") else (len(s.x), len(s.y))
    in_batches = hasattr(s, "layers") and getattr(s, "batch_size", MOST_ROWS) < data.m
    return {
        "degree": [d for d in range(1, 16) if term_count(data.n, d) + 1 in widths],
        "layers": [(h,) for h in range(1, 129) if h * (n + 1) + k * (h + 1) in widths],
        "lam": [0.0],
        "examples": [1],
        "batch_size": [MOST_ROWS] * in_batches,
        "holdout": [0.0] * (not data.parts_given),
        "optimizer": ["gd"],
        "scale": [False, True] * bool(data.m),
    }


def _in_each_order(a: Assignment, changes: Mapping[str, Any]) -> Iterator[Reading]:
    yield Reading(a, changes)
    if a.in_batches:
        yield Reading(replace(a, order="cyclic"), changes)
