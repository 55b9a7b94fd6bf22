"""One fit for each frame of a timeline over λ or over the degree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.exact import priced
from mlviz.models.lasso import Lasso
from mlviz.models.logistic import Logistic
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.terms import MOST_CELLS, Terms, term_count
from mlviz.player.scene import Axis, Timeline
from mlviz.scenes.drawing.charts import span, value_timeline
from mlviz.scenes.drawing.descent_report import theta_columns
from mlviz.scenes.drawing.penalties import (
    clearing_penalty,
    halving_penalty,
    penalties,
    penalty_axis,
)
from mlviz.scenes.in_sight import needed
from mlviz.words import say

HIGHEST_DEGREE = 15
TERMS_UNASKED = 50  # a timeline goes past the chosen degree only while the terms are this few
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Sweep:
    """Arrays have a row a frame. Frame `rest` is the fit that the settings ask for."""

    data: Dataset
    model: Ridge | Lasso | Logistic
    over: str
    values: Array
    fits: list[Fit[Any]]

    @property
    def rest(self) -> int:
        return int(np.searchsorted(self.values, getattr(self.model, self.over)))

    @property
    def terms(self) -> Terms:
        """Those of the last fit, which has the most."""
        return self.fits[-1].learned.terms  # type: ignore[no-any-return]

    @property
    def priced(self) -> Array:
        return priced(self.model.penalised, self.own.shape[1])

    @cached_property
    def own(self) -> Array:
        return _padded([fit.learned.own[-1] for fit in self.fits])

    @cached_property
    def thetas(self) -> Array:
        """As they are penalised: scaled, if scaling is on."""
        if not self.data.classes:
            return self._polynomials.thetas
        terms = Terms.of(self.data.train, self.terms.degree, self.model.scale)
        return terms.scaler.to_scaled_units(self.own)

    @cached_property
    def _polynomials(self) -> Polynomials:
        return Polynomials.joined([fit.learned for fit in self.fits])

    def scores(self, X: Array) -> Array:
        if not self.data.classes:
            return self._polynomials.scores(X)
        if any(fit.learned.centre.any() for fit in self.fits):
            return np.array([fit.scores(X) for fit in self.fits])
        return np.asarray(self.thetas @ self.terms(X).T)

    @property
    def parts(self) -> list[Dataset]:
        data = self.data
        return [data.train, data.heldout] if data.held.any() else [data.train]

    @cached_property
    def errors(self) -> Array:
        """(parts, frames), without the penalty: log loss, or half the mean squared error."""
        if self.data.classes:
            return np.asarray(self._judged[0])
        return np.array([self._polynomials.squared_errors(part) for part in self.parts])

    @property
    def accuracies(self) -> Array:
        return np.asarray(self._judged[1])

    @cached_property
    def _judged(self) -> Array:
        totals = np.zeros((2, len(self.parts), len(self.fits)))
        for k, part in enumerate(self.parts):
            for first in range(0, part.m, ROWS_AT_ONCE):
                some = part.take(slice(first, first + ROWS_AT_ONCE))
                z = self.scores(some.X)
                both = logistic.label_costs(z, some.y), (z >= 0) == some.y
                totals[:, k] += np.sum(both, axis=2) / part.m
        return totals

    @property
    def timeline(self) -> Timeline:
        name = "λ" if self.over == "lam" else say("degree")
        return value_timeline(name, self.values, self.values[self.rest], self.over)

    @property
    def axis(self) -> tuple[Axis, Array]:
        """The timeline as an axis, and each frame's place on it."""
        if self.over == "lam":
            return penalty_axis(self.values)
        ticks = [(float(d), str(d)) for d in self.values[:: 1 + (len(self.values) > 8)]]
        return Axis(say("degree"), span(self.values, pad=0.04), ticks=ticks), self.values

    @cached_property
    def history(self) -> dict[str, Array]:
        names = "degree", "lam"
        columns = {n: np.array([getattr(fit.model, n) for fit in self.fits]) for n in names}
        columns["cost"] = np.array([fit.costs[-1] for fit in self.fits])
        columns |= zip(["error", "heldout_error"], self.errors, strict=False)
        if self.data.classes:
            columns |= zip(["accuracy", "heldout_accuracy"], self.accuracies, strict=False)
        if isinstance(self.model, Lasso):
            columns["zeros"] = np.array([(f.learned.own[0, 1:] == 0).sum() for f in self.fits])
        return columns | theta_columns(self.own)

    @property
    def result(self) -> dict[str, Any]:
        fit = self.fits[self.rest]
        now = {k: v[self.rest].item() for k, v in self.history.items() if not k.startswith("theta")}
        if self.data.held.any():
            now[f"best_{self.over}"] = self.values[self.errors[1].argmin()].item()
        return {"theta": fit.learned.own[-1], **now, "stop": fit.stop}


def sweep(model: Ridge | Lasso | Logistic, data: Dataset, over: str) -> Sweep:
    terms, train = Terms.of(data, model.degree, model.scale), data.train
    stops: Sequence[float]
    if over == "degree":
        values = np.arange(max(model.degree, highest_degree(data, TERMS_UNASKED))) + 1
    elif isinstance(model, Lasso):
        ratios, stops = (
            ((1e-3, 5), (1, 2, 5)) if data.classes else ((1e-4, 5), (1, 1.5, 2, 3, 5, 7))
        )
        values = penalties(model, train, clearing_penalty(terms(train.X), train.y), ratios, stops)
    else:
        ratios, stops = ((1e-6, 100), (1, 3)) if data.classes else ((1e-7, 100), (1, 2, 3, 5))
        values = penalties(model, train, halving_penalty(terms(train.X)), ratios, stops)
    if data.classes:  # λ = 0 often has no optimum, and each fit is dear
        values = np.union1d(needed(values[values > 0], spare=4), [getattr(model, over)])
    remedy = say("Lower the degree, or use fewer rows.")
    return Sweep(
        data, model, over, values, training.over(model, over, values.tolist(), train, remedy)
    )


def highest_degree(data: Dataset, terms: int) -> int:
    """The highest with at most so many terms, that is quick to fit and within range."""
    most = min(terms, MOST_CELLS / 10 / data.m)
    sizes = np.abs(data.X).max(axis=0)
    decades = np.abs(np.log10(sizes[sizes > 0])).max(initial=0)
    allowed = (
        degree
        for degree in range(1, HIGHEST_DEGREE + 1)
        if term_count(data.n, degree) <= most and degree * decades < 60
    )
    return max(allowed, default=1)


def _padded(rows: list[Array]) -> Array:
    """A term that a fit lacks has θⱼ = 0."""
    table = np.zeros((len(rows), len(rows[-1])))
    for k, row in enumerate(rows):
        table[k, : len(row)] = row
    return table
