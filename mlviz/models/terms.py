"""The polynomial terms of a dataset: their limits, their names and their scaling."""

from collections import Counter
from dataclasses import dataclass
from math import comb, log10

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset, default_names
from mlviz.errors import refuse_over
from mlviz.learn.features import Scaler, fit_scaler, monomials, polynomial, with_bias
from mlviz.learn.run import Array

MOST_TERMS = 500
HIGHEST_DEGREE = 15
MOST_CELLS = 5e6  # rows × terms
MOST_DECADES = 100  # a term stays between 1e-100 and 1e100, so that its square is a number too


@dataclass(frozen=True)
class Terms:
    """Turns an example's features into its polynomial terms, with x₀ = 1 first.

    With scaling on, each term is standardised after the powers are taken, by the training set.
    The penalty is then on the scaled θ, and `to_own_units` gives the θ of the raw terms.
    """

    n: int
    degree: int
    scaler: Scaler

    @staticmethod
    def of(data: Dataset, degree: int, scale: bool, most: int = MOST_TERMS) -> "Terms":
        """Make the terms, scaled by `data.train`. Refuse too many, or powers out of range."""
        count = term_count(data.n, degree)
        if degree > 1:  # the features themselves are within the limits on a table
            refuse_over(count, most, refusals.TERMS, refusals.LOWER_DEGREE)
            refuse_over(data.m * count, MOST_CELLS, refusals.CELLS_OF_TERMS, refusals.LOWER_DEGREE)
        for name, size in zip(data.features, np.abs(data.X).max(axis=0).tolist(), strict=True):
            if size and abs(degree * log10(size)) > MOST_DECADES:
                raise refusals.power_out_of_range(name, size, degree)
        raw = polynomial(data.train.X, degree) if scale else np.empty((0, count))
        return Terms(data.n, degree, fit_scaler(raw, scale))

    def __call__(self, X: Array) -> Array:
        """Turn (m, n) into (m, terms + 1). A lower degree's terms are the first columns."""
        return with_bias(self.scaler(polynomial(X, self.degree)))

    def raw(self, X: Array) -> Array:
        """Return the same terms, never scaled."""
        return with_bias(polynomial(X, self.degree))

    def up_to(self, degree: int) -> "Terms":
        """Return the terms of a lower degree, scaled as these are."""
        first = slice(term_count(self.n, degree))
        return Terms(self.n, degree, Scaler(self.scaler.mean[first], self.scaler.deviation[first]))

    def to_own_units(self, theta: Array) -> Array:
        """Turn θ as trained into θ of the raw terms, for any leading axes."""
        return self.scaler.to_own_units(theta)

    @property
    def names(self) -> list[str]:
        """The name of each term: 1, x₁, x₂, x₁², x₁x₂, …"""
        letters = default_names(self.n)
        names = ["1"]
        for columns in monomials(self.n, self.degree):
            powers = Counter(columns)
            names.append("".join(letters[j] + superscript(power) for j, power in powers.items()))
        return names

    @property
    def degrees(self) -> Array:
        """The total degree of each term, 0 for the bias."""
        return np.array([0, *map(len, monomials(self.n, self.degree))])


def term_count(n: int, degree: int) -> int:
    """Count the terms that n features give, without the bias."""
    return comb(n + degree, n) - 1


def highest_degree(data: Dataset, terms: int) -> int:
    """Return the highest degree with at most so many terms that is quick to fit and in range."""
    most = min(terms, MOST_CELLS / 10 / data.m)
    sizes = np.abs(data.X).max(axis=0)
    decades = np.abs(np.log10(sizes[sizes > 0])).max(initial=0)
    allowed = [
        degree
        for degree in range(1, HIGHEST_DEGREE + 1)
        if term_count(data.n, degree) <= most and degree * decades < 60
    ]
    return max(allowed, default=1)


def superscript(power: int) -> str:
    """Write an exponent, or nothing for 1."""
    if power == 1:
        return ""
    return str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
