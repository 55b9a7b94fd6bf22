"""The exact least-squares polynomial, at many degrees or penalties for one pass over the rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Protocol

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import recentring
from mlviz.learn.numerics.echelon import EPSILON, Triangle
from mlviz.learn.numerics.least_squares import Weights, ridge_weights, triangle_path
from mlviz.learn.run import Array
from mlviz.models.contract import Finding, Fit, Model
from mlviz.models.polynomials import Polynomials, centre_of
from mlviz.models.terms import MOST_TERMS, Terms, term_count
from mlviz.progress import part

NO_DOUBT = 1e-10  # relative errors in θ
VISIBLE_DOUBT = 1e-5


class Penalised(Model, Protocol):
    @property
    def degree(self) -> int: ...
    @property
    def lam(self) -> float: ...
    @property
    def scale(self) -> bool: ...
    @property
    def penalised(self) -> tuple[int, ...]: ...
    def penalty(self, weights: Array) -> float: ...


def priced(penalised: Sequence[int], width: int) -> Array:
    """The diagonal of L: the θⱼ named, or with none named all but the bias."""
    return np.isin(np.arange(width), penalised) if penalised else np.arange(width) > 0


def all_rows(train: Dataset) -> Dataset:
    """A model fits every row that it is given, whatever part an earlier split put it in."""
    return replace(train, held=np.zeros(train.m, dtype=bool)) if train.held.any() else train


def width_of(n: int, degree: int) -> int:
    """How many θⱼ a fit works on. `Terms` refuses more before any work is done."""
    return min(term_count(n, degree), max(n, MOST_TERMS)) + 1


def exact_work(m: int, n: int, degree: int) -> float:
    width = width_of(n, degree)
    return 3e5 + m * width * (30 + width / 8) + width**3 / 2


def exact_fits(
    models: Sequence[Penalised], train: Dataset, weights: Weights = ridge_weights
) -> list[Fit[Any]]:
    """A Fit for each of some models that differ only in degree and λ."""
    terms = Terms.of(all_rows(train), max(model.degree for model in models), models[0].scale)
    X, lams = terms(train.X), np.array([float(model.lam) for model in models])
    degrees, chosen = [model.degree for model in models], priced(models[0].penalised, X.shape[1])
    widths = np.array([term_count(train.n, degree) + 1 for degree in degrees])
    whole, thetas = Triangle.of(X, train.y), np.zeros((len(lams), X.shape[1]))
    triangles = {width: whole.first(width) for width in widths.tolist()}
    for k, (width, triangle) in enumerate(triangles.items()):
        rows, tick = widths == width, part(k, len(triangles))
        thetas[rows, :width] = triangle_path(triangle, lams[rows], chosen[:width], tick, weights)
    found = Polynomials.of(terms, centre_of(train), thetas)
    doubts = np.array([triangles[width].doubt for width in widths.tolist()])
    if weights is ridge_weights:
        _refine(found, train, whole, widths, lams, chosen, doubts)
    else:
        doubts[lams > 0] = 0
    local = found.local_terms(train.X) if found.centre.any() else None
    fits = []
    for k, (model, width) in enumerate(zip(models, widths.tolist(), strict=True)):
        cut = np.s_[k : k + 1, :width]
        ways = found.thetas[cut], found.own[cut], found.local[cut]
        learned = Polynomials(terms.up_to(model.degree), *ways, found.centre, float(doubts[k]))
        misses = (X @ thetas[k] if local is None else local @ found.local[k]) - train.y
        cost = (misses @ misses / 2 + model.penalty(thetas[k, chosen])) / train.m
        findings = _findings(
            learned, train, triangles[width], not model.lam or bool(model.penalised)
        )
        record = np.zeros(1, dtype=int), np.array([cost])
        fits.append(Fit(model, train, learned, *record, "converged", findings=findings))
    return fits


def _refine(
    found: Polynomials,
    train: Dataset,
    whole: Triangle,
    widths: Array,
    lams: Array,
    chosen: Array,
    doubts: Array,
) -> None:
    """Lower `doubts` by what λ removes, and solve the doubtful fits again, in place.

    They minimise the same cost over powers of x − centre, with the penalty carried across.
    """
    terms, recentred = found.terms, found.centre.any() and found.terms.degree > 1
    doubtful = np.flatnonzero(doubts > (NO_DOUBT if recentred else VISIBLE_DOUBT))
    if not doubtful.size:
        return
    local = cache(lambda: Triangle.of(found.local_terms(train.X), train.y))
    back = recentring(-found.centre, terms.degree)
    to_trained = np.append(1, terms.scaler.deviation)[:, None] * back
    redone = slice(int(terms.scaler.mean.any()), None)  # on centred terms θ₀ is ȳ, and stays
    for k in doubtful.tolist():
        part(k, len(lams))(0)
        width, root = widths[k], np.sqrt(lams[k])
        paying = np.flatnonzero(chosen[:width] & (root > 0))
        doubts[k] = whole.first(width).penalised(root * np.eye(width)[paying]).doubt
        if doubts[k] > NO_DOUBT and recentred and width > train.n + 1:
            better = local().first(width).penalised(root * to_trained[paying, :width])
            if better.doubt < doubts[k] / 10:
                phi = found.local[k]
                phi[:width] = np.linalg.solve(better.R, better.target)
                found.own[k] = back @ phi
                found.thetas[k, redone] = (to_trained @ phi)[redone]
                doubts[k] = max(better.doubt, _cancellation(to_trained[paying], phi))


def _cancellation(M: Array, phi: Array) -> float:
    """The relative error that rounding leaves in Mφ."""
    size = np.linalg.norm(M @ phi)
    return float(min(0.5, EPSILON * np.linalg.norm(np.abs(M) @ np.abs(phi)) / size)) if size else 0


def _findings(
    learned: Polynomials, train: Dataset, triangle: Triangle, some_free: bool
) -> frozenset[Finding]:
    """XᵀX is singular only if powers of x − centre, which keep their digits, agree that it is."""
    if learned.doubt < VISIBLE_DOUBT:
        return frozenset()
    singular = learned.doubt == 1 and some_free and (rank := triangle.rank) < len(triangle.rounding)
    if singular and learned.terms.degree > 1 and learned.centre.any():
        singular = Triangle.of(learned.local_terms(train.X), train.y).rank <= rank
    return frozenset(["singular" if singular else "rounding"])
