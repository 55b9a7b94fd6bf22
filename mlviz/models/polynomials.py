"""What a linear model learns: polynomials in the features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import polynomial, recentring, with_bias
from mlviz.learn.run import Array
from mlviz.models.terms import Terms


@dataclass(frozen=True)
class Polynomials:
    """Several polynomials, one a row, each written in three ways.

    Far from 0 the powers of x are nearly parallel, and a sum of them cancels most of its digits.
    So values come from `local`, the same polynomial in powers of x − centre.
    """

    terms: Terms
    thetas: Array  # as they are penalised and descended: scaled, if scaling is on
    own: Array  # in the data's own units
    local: Array
    centre: Array
    doubt: float = 0.0  # roughly the relative error that rounding may have left in θ

    @staticmethod
    def of(terms: Terms, centre: Array, thetas: Array) -> "Polynomials":
        """Work out the other two forms from θ as it was trained."""
        own = terms.to_own_units(thetas)
        local = own.copy()
        if centre.any():
            if terms.degree > 1:  # moving a plane changes only its bias
                local = own @ recentring(centre, terms.degree).T
            local[:, 0] = thetas @ terms(centre[None])[0]
        return Polynomials(terms, thetas, own, local, centre)

    @staticmethod
    def joined(parts: Sequence["Polynomials"]) -> "Polynomials":
        """Join fits that share a centre into one. A term that a fit lacks gets θⱼ = 0."""
        widest = max(parts, key=lambda part: part.terms.degree)
        thetas, own, local = np.zeros((3, len(parts), widest.thetas.shape[1]))
        for k, part in enumerate(parts):
            width = part.thetas.shape[1]
            thetas[k, :width] = part.thetas[-1]
            own[k, :width] = part.own[-1]
            local[k, :width] = part.local[-1]
        return replace(widest, thetas=thetas, own=own, local=local)

    def local_terms(self, X: Array) -> Array:
        """Give the powers of x − centre, with x₀ = 1 first."""
        return with_bias(polynomial(X - self.centre, self.terms.degree))

    def scores(self, X: Array, records: Array | slice = slice(None)) -> Array:
        """Give the value of each polynomial at each example: (records, examples)."""
        return np.asarray(self.local[records] @ self.local_terms(X).T)

    @property
    def is_linear(self) -> bool:
        """Whether there are no terms but the features themselves."""
        return self.terms.degree == 1

    def parameters(self, records: Array) -> Array:
        """Return θ at these records, in the data's units."""
        return np.asarray(self.own[records])


def centre_of(train: Dataset) -> Array:
    """Give the middle of each feature that lies well to one side of 0, and 0 for the others."""
    middle = (train.X.min(axis=0) + train.X.max(axis=0)) / 2
    is_off_centre = np.abs(train.X.mean(axis=0)) > train.X.std(axis=0)
    return np.where(is_off_centre, middle, 0)
