"""Polynomials in the terms of a dataset: solving for them exactly, and evaluating them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.echelon import EPSILON, Folded
from mlviz.learn.features import polynomial, recentring, with_bias
from mlviz.learn.run import Array
from mlviz.player.scene import Fix, Notice
from mlviz.progress import part
from mlviz.scenes.fitting.terms import Terms, term_count
from mlviz.words.numbers import count

NO_DOUBT = 1e-10  # relative errors in θ
VISIBLE_DOUBT = 1e-5


@dataclass(frozen=True)
class Fits:
    """Several polynomials, one a row, each written in three ways.

    Far from 0 the powers of x are nearly parallel, and a sum of them cancels most of its digits.
    So values come from `local`, the same polynomial in powers of x − centre.
    """

    trained: Array  # θ as it is penalised and descended: scaled, if scaling is on
    own: Array  # θ in the data's own units
    local: Array
    centre: Array
    degree: int

    @staticmethod
    def of(terms: Terms, train: Dataset, thetas: Array) -> "Fits":
        centre, own = centre_of(train), terms.to_own_units(thetas)
        local = own @ recentring(centre, terms.degree).T
        local[:, 0] = thetas @ terms(centre[None])[0]
        return Fits(thetas, own, local, centre, terms.degree)

    def local_terms(self, X: Array) -> Array:
        return with_bias(polynomial(X - self.centre, self.degree))

    def scores(self, X: Array) -> Array:
        """θᵀx of each polynomial on rows of features: (polynomials, rows)."""
        return np.asarray(self.local @ self.local_terms(X).T)

    def squared_errors(self, data: Dataset) -> Array:
        """(1/2m)Σ(h − y)² of each polynomial, with no penalty."""
        return linear.fold(self.local_terms(data.X), data.y).costs(self.local)

    def penalties(self, lams: float | Array, penalised: Array, m: int) -> Array:
        """(λ/2m)Σθⱼ² of each polynomial, over the penalised terms."""
        return np.asarray(
            ((np.sqrt(lams) * self.trained[:, penalised].T) ** 2).sum(axis=0) / (2 * m)
        )


def centre_of(train: Dataset) -> Array:
    """The middle of each feature that lies well to one side of 0, and 0 for the others."""
    middle = (train.X.min(axis=0) + train.X.max(axis=0)) / 2
    return np.where(np.abs(train.X.mean(axis=0)) > train.X.std(axis=0), middle, 0)


def solve(
    terms: Terms, train: Dataset, degrees: Array, lams: Array, penalised: Array
) -> tuple[Fits, Array]:
    """The normal equation's answer for each pair of a degree and a λ, and the doubt in each.

    Terms above a degree get θⱼ = 0. Where powers of x leave doubt, the same cost is minimised over
    powers of x − centre, and the penalty is carried across.
    """
    folded, thetas = Folded.of(terms(train.X), train.y), np.zeros((len(lams), len(penalised)))
    widths = np.array([term_count(train.n, degree) + 1 for degree in degrees.tolist()])
    for width in np.unique(widths):
        rows = widths == width
        some = folded.first(width), lams[rows], penalised[:width]
        thetas[rows, :width] = linear.folded_path(*some, part(0, 2))
    fits, doubts = Fits.of(terms, train, thetas), np.empty(len(lams))
    local = cache(lambda: Folded.of(fits.local_terms(train.X), train.y))
    back = recentring(-fits.centre, terms.degree)
    to_trained = np.append(1, terms.scaler.deviation)[:, None] * back
    redone = slice(int(terms.scaler.mean.any()), None)  # on centred terms θ₀ is ȳ, and stays
    for row, (width, root) in enumerate(zip(widths, np.sqrt(lams), strict=True)):
        part(1, 2)(row / len(lams))
        priced = np.flatnonzero(penalised[:width] & (root > 0))
        doubts[row] = folded.first(width).penalised(root * np.eye(width)[priced]).doubt
        if doubts[row] > NO_DOUBT and degrees[row] > 1 and fits.centre.any():
            better = local().first(width).penalised(root * to_trained[priced, :width])
            if better.doubt < doubts[row] / 10:
                phi = fits.local[row]
                phi[:width] = np.linalg.solve(better.R, better.target)
                fits.own[row] = back @ phi
                fits.trained[row, redone] = (to_trained @ phi)[redone]
                doubts[row] = max(better.doubt, _cancellation(to_trained[priced], phi))
    return fits, doubts


def _cancellation(M: Array, phi: Array) -> float:
    """The relative error that rounding leaves in Mφ."""
    size = np.linalg.norm(M @ phi)
    return float(min(0.5, EPSILON * np.linalg.norm(np.abs(M) @ np.abs(phi)) / size)) if size else 0


def doubt_notice(
    terms: Terms, train: Dataset, doubt: float, lam: float, scale: bool
) -> Notice | None:
    """Say so if XᵀX is singular, or so nearly that rounding shows in the answer."""
    if doubt < VISIBLE_DOUBT:
        return None
    width = term_count(train.n, terms.degree) + 1
    seen = Folded.of(terms(train.X), train.y).rank
    local = with_bias(polynomial(train.X - centre_of(train), terms.degree))
    true = Folded.of(local, train.y).rank if terms.degree > 1 else seen
    penalty = [Fix("Use λ = 1", {"lam": 1})] * (lam < 1)
    if doubt == 1 and true <= seen < width and lam == 0:
        cause = "a column is constant or repeats others"
        if train.m < width:
            cause = f"{count(train.m, 'row')} cannot fix {width:,} parameters"
        text = (
            f"XᵀX is singular (rank {seen} of {width}): {cause}. "
            "Of the many best θ, the shortest is taken."
        )
        return Notice(text, penalty, alert=False)
    harm = "θ and the fit may be far from exact" if doubt > 1e-2 else "θ may lose its last digits"
    fixes = [Fix("Standardise, with λ = 1", {"scale": True, "lam": 1})] * (lam < 1 or not scale)
    text = f"The columns are so nearly dependent that rounding matters: {harm}."
    return Notice(text, fixes, alert=bool(doubt > 1e-2))
