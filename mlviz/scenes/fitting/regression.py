"""A least-squares problem as the settings pose it, with its exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.echelon import Folded
from mlviz.learn.run import Array
from mlviz.scenes.fitting.fits import Fits, solve
from mlviz.scenes.fitting.landscape import Landscape
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.fitting.terms import Terms


@dataclass(frozen=True)
class Regression:
    train: Dataset
    terms: Terms
    prices: Array  # the λ on each θⱼ
    best: Fits  # one polynomial: the normal equation's
    doubt: float
    land: Landscape

    @staticmethod
    def of(
        terms: Terms, train: Dataset, lam: float, penalised: Array, start: Sequence[float] = ()
    ) -> "Regression":
        first = terms.scaler.to_scaled_units(start_of(start, len(penalised)))
        best, doubts = solve(terms, train, np.array([terms.degree]), np.array([lam]), penalised)
        least = best.squared_errors(train)[0] + best.penalties(lam, penalised, train.m)[0]
        X = terms(train.X)
        bowl = linear.fold(X, train.y, lam * penalised[1:])
        land = Landscape(X, train.y, terms.scaler, bowl, best.trained[0], float(least), first)
        return Regression(train, terms, lam * penalised, best, float(doubts[0]), land)

    @cached_property
    def condition(self) -> float:
        """The Hessian's largest eigenvalue over its smallest: ∞ if it is singular."""
        return (
            Folded.of(self.land.X, self.land.y).penalised(np.diag(np.sqrt(self.prices))).condition
        )
