"""The exact least-squares polynomial, at many degrees or penalties for one pass over the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Protocol

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.features import recentring
from mlviz.learn.numerics.echelon import EPSILON, Triangle, echelon_work
from mlviz.learn.numerics.least_squares import Weights, ridge_weights, triangle_path
from mlviz.learn.run import Array
from mlviz.models.contract import Finding, Fit, Model
from mlviz.models.metrics import half_mse
from mlviz.models.polynomials import Polynomials, centre_of
from mlviz.models.terms import MOST_TERMS, Terms, term_count
from mlviz.models.training import afford
from mlviz.progress import part, tick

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
    def penalty(self, weights: Array) -> float:
        """Return what these weights add to the cost."""
        ...


def penalised_mask(penalised: Sequence[int], width: int) -> Array:
    """Return the diagonal of L: true for the θⱼ named, or with none named for all but the bias."""
    if penalised:
        return np.isin(np.arange(width), penalised)
    return np.arange(width) > 0


def all_rows(train: Dataset) -> Dataset:
    """Make every row a training example, whatever part an earlier split put it in."""
    return replace(train, held=np.zeros(train.m, dtype=bool)) if train.held.any() else train


def width_of(n: int, degree: int) -> int:
    """Count the θⱼ that a fit works on. `Terms` refuses more before any work is done."""
    return min(term_count(n, degree), max(n, MOST_TERMS)) + 1


def exact_work(m: int, n: int, degree: int) -> float:
    """Estimate the operations of one exact fit."""
    width = width_of(n, degree)
    rows = min(m, width)  # that are left once QR has reduced them
    work = 3e5 + m * width * (30 + rows / 8) + rows**2 * width / 2
    if m < width:  # some columns are sure to depend on the others
        work += echelon_work(rows, width)
    return work


def exact_fits(
    models: Sequence[Penalised], train: Dataset, weights: Weights = ridge_weights
) -> list[Fit[Any]]:
    """Fit each of some models that differ only in degree and λ."""
    terms = Terms.of(all_rows(train), max(model.degree for model in models), models[0].scale)
    X = terms(train.X)
    lams = np.array([float(model.lam) for model in models])
    widths = np.array([term_count(train.n, model.degree) + 1 for model in models])
    is_penalised = penalised_mask(models[0].penalised, X.shape[1])

    whole = Triangle.of(X, train.y, tick)
    triangles = {width: whole.first(width) for width in widths.tolist()}
    _afford_dependent_columns(triangles.values(), lams)
    thetas = np.zeros((len(models), X.shape[1]))
    for k, (width, triangle) in enumerate(triangles.items()):
        same_degree = widths == width
        thetas[same_degree, :width] = triangle_path(
            triangle, lams[same_degree], is_penalised[:width], part(k, len(triangles)), weights
        )

    found = Polynomials.of(terms, centre_of(train), thetas)
    doubts = np.array([triangles[width].doubt for width in widths.tolist()])
    if weights is ridge_weights:
        _refine(found, train, whole, widths, lams, is_penalised, doubts)
    else:
        doubts[lams > 0] = 0

    local_terms = found.local_terms(train.X) if found.centre.any() else None
    fits = []
    for k, (model, width) in enumerate(zip(models, widths.tolist(), strict=True)):
        own_part = np.s_[k : k + 1, :width]
        learned = Polynomials(
            terms.up_to(model.degree),
            found.thetas[own_part],
            found.own[own_part],
            found.local[own_part],
            found.centre,
            float(doubts[k]),
        )
        predictions = X @ thetas[k] if local_terms is None else local_terms @ found.local[k]
        residuals = predictions - train.y
        cost = (residuals @ residuals / 2 + model.penalty(thetas[k, is_penalised])) / train.m
        some_are_free = not model.lam or bool(model.penalised)
        findings = _findings(learned, train, triangles[width], some_are_free)
        evidence = {}
        if "singular" in findings and train.m < width:
            evidence["too_few_examples"] = train.m
        elif "singular" in findings:
            evidence["missing_rank"] = width - triangles[width].rank
        fit = Fit(model, train, learned, costs=np.array([cost]), loss=half_mse)
        fits.append(replace(fit, findings=findings, evidence=evidence))
    return fits


def _afford_dependent_columns(triangles: Iterable[Triangle], lams: Array) -> None:
    """Refuse if setting dependent columns aside is too much work. Only now are they known."""
    work = sum(echelon_work(*each.R.shape) for each in triangles if each.doubt == 1)
    if lams.any() and not lams.all():  # it is done once with a penalty, and once without
        work *= 2
    afford(work, refusals.FEWER_FEATURES)


def _refine(
    found: Polynomials,
    train: Dataset,
    whole: Triangle,
    widths: Array,
    lams: Array,
    is_penalised: Array,
    doubts: Array,
) -> None:
    """Lower `doubts` by what λ removes, and solve the doubtful fits again, in place.

    They minimise the same cost over powers of x − centre, with the penalty carried across.
    """
    terms = found.terms
    can_recentre = found.centre.any() and terms.degree > 1
    doubtful = np.flatnonzero(doubts > (NO_DOUBT if can_recentre else VISIBLE_DOUBT))
    centred_triangle = cache(lambda: Triangle.of(found.local_terms(train.X), train.y))
    to_own = cache(lambda: recentring(-found.centre, terms.degree))
    first_redone = 1 if terms.scaler.mean.any() else 0  # on centred terms θ₀ is ȳ, and stays
    for k in doubtful.tolist():
        tick(k / len(lams))
        width = widths[k]
        root = np.sqrt(lams[k])
        indices = np.flatnonzero(is_penalised[:width] & (root > 0))
        doubts[k] = whole.first(width).doubt_with_penalty(root, indices)
        if doubts[k] <= NO_DOUBT or not can_recentre or width <= train.n + 1:
            continue
        to_trained = np.append(1, terms.scaler.deviation)[:, None] * to_own()
        better = centred_triangle().first(width).penalised(root * to_trained[indices, :width])
        if better.doubt < doubts[k] / 10:
            phi = found.local[k]
            phi[:width] = np.linalg.solve(better.R, better.target)
            found.own[k] = to_own() @ phi
            found.thetas[k, first_redone:] = (to_trained @ phi)[first_redone:]
            doubts[k] = max(better.doubt, _cancellation(to_trained[indices], phi))


def _cancellation(M: Array, phi: Array) -> float:
    """Return the relative error that rounding leaves in Mφ."""
    size = np.linalg.norm(M @ phi)
    if not size:
        return 0
    return float(min(0.5, EPSILON * np.linalg.norm(np.abs(M) @ np.abs(phi)) / size))


def _findings(
    learned: Polynomials, train: Dataset, triangle: Triangle, some_are_free: bool
) -> frozenset[Finding]:
    """Tell a singular XᵀX from one that is merely too near it for the digits of θ to be sure."""
    if learned.doubt < VISIBLE_DOUBT:
        return frozenset()
    singular = learned.doubt == 1 and some_are_free and triangle.rank < len(triangle.rounding)
    if singular and learned.terms.degree > 1 and learned.centre.any():
        # Powers of x − centre keep their digits, so they have the last word.
        singular = Triangle.of(learned.local_terms(train.X), train.y).rank <= triangle.rank
    return frozenset(["singular" if singular else "rounding"])
