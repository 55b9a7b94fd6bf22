"""Scores that are worked out once, for all the examples that a picture will ask about."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.contract import Fit

MOST_SCORES = 20_000_000  # records × examples; a larger table is not kept


@dataclass(frozen=True)
class Tabulated:
    """Looks the examples in `probes` up in a table, and leaves any others to `evaluate`."""

    probes: Array
    table: Array  # (records, probes)
    evaluate: Callable[[Array, Array], Array]  # as `scores`

    def scores(self, X: Array, records: Array) -> Array:
        """Look up the scores of examples that are in the table, or else compute them."""
        columns = self._columns_of(X)
        if columns is None:
            return self.evaluate(X, records)
        return np.asarray(self.table[:, columns][records])

    def joined(self, parts: Sequence[Any]) -> Tabulated | None:
        """Join the last records of several fits, so that examples are looked up only once."""
        if not all(isinstance(part, Tabulated) and part.probes is self.probes for part in parts):
            return None

        def evaluate(X: Array, records: Array) -> Array:
            chosen = [parts[record] for record in records]
            return np.concatenate(
                [each.evaluate(X, np.array([len(each.table) - 1])) for each in chosen]
            )

        return Tabulated(self.probes, np.array([part.table[-1] for part in parts]), evaluate)

    def _columns_of(self, X: Array) -> Array | slice | None:
        """Find the examples among the probes. Most often they are the first or the last ones."""
        for end in (slice(len(X)), slice(-len(X), None)):
            if np.array_equal(self.probes[end], X):
                return end
        keys, order = self._sorted_keys
        nearest: Array = order[np.searchsorted(keys, _keys_of(X)).clip(0, len(keys) - 1)]
        return nearest if np.array_equal(self.probes[nearest], X) else None

    @cached_property
    def _sorted_keys(self) -> tuple[Array, Array]:
        keys = _keys_of(self.probes)
        order = np.argsort(keys)
        return keys[order], order


def tabulated(fit: Fit[Any], probes: Array) -> Fit[Any]:
    """Score the probes at every record now, since each call of an estimator has a fixed price."""
    if len(fit.steps) * len(probes) > MOST_SCORES or isinstance(fit.learned, Tabulated):
        return fit
    table = fit.learned.scores(probes, np.arange(len(fit.steps)))
    return replace(fit, learned=Tabulated(probes, table, fit.learned.scores))


def _keys_of(X: Array) -> Array:
    """Hash each row's bits, so that equal rows get equal keys."""
    bits = np.ascontiguousarray(X, dtype=float).view(np.uint64)
    odd_factors = (2 * np.arange(X.shape[1], dtype=np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((bits ^ (bits >> np.uint64(29))) @ odd_factors)
