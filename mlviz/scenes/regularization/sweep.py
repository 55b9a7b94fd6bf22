"""One fit for each frame of a timeline over λ or over the degree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import logistic
from mlviz.learn.logistic_path import logistic_path
from mlviz.learn.run import Array, Stop
from mlviz.player.scene import Axis, Fix, Notice, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import span, value_timeline
from mlviz.scenes.drawing.penalties import MOST_PATH_TERMS, penalties, penalty_axis
from mlviz.scenes.fitting.fits import Fits, doubt_notice, solve
from mlviz.scenes.fitting.logistic_optimum import NO_OPTIMUM
from mlviz.scenes.fitting.terms import MOST_CELLS, Terms, term_count
from mlviz.scenes.regularization.settings import Settings

HIGHEST_DEGREE = 15
TERMS_UNASKED = 50  # a timeline goes past the chosen degree only while the terms are this few
MOST_LOGISTIC_WORK = 3e9  # fits × rows × (terms² / 10 + 10 × terms + 100)


@dataclass(frozen=True)
class Sweep:
    """Arrays have a row a frame. Frame `rest` is the fit that the settings ask for."""

    data: Dataset
    terms: Terms
    over: str
    degrees: Array
    lams: Array
    rest: int
    priced: Array
    fits: Fits
    errors: Array  # on the training rows, without the penalty
    held: Array | None  # the same on the held-out rows
    accuracies: Array | None  # for classes: (2, frames), training and held out
    stop: Stop
    notice: Notice | None

    @property
    def values(self) -> Array:
        return self.lams if self.over == "lam" else self.degrees

    @property
    def timeline(self) -> Timeline:
        name = "λ" if self.over == "lam" else "degree"
        return value_timeline(name, self.values, self.values[self.rest])

    @property
    def axis(self) -> tuple[Axis, Array]:
        """The timeline as an axis, and each frame's place on it."""
        if self.over == "lam":
            return penalty_axis(self.lams)
        ticks = [(float(d), str(d)) for d in self.degrees[:: 1 + (len(self.degrees) > 8)]]
        return Axis("degree", span(self.degrees, pad=0.04), ticks=ticks), self.degrees

    @property
    def history(self) -> dict[str, Array]:
        costs = self.errors + self.fits.penalties(self.lams, self.priced, self.data.train.m)
        columns = {"degree": self.degrees, "lam": self.lams, "cost": costs, "error": self.errors}
        if self.held is not None:
            columns["heldout_error"] = self.held
        if self.accuracies is not None:
            names = ["accuracy", "heldout_accuracy"][: 1 + (self.held is not None)]
            columns |= dict(zip(names, self.accuracies, strict=True))
        return columns | {f"theta{j}": column for j, column in enumerate(self.fits.own.T)}

    @property
    def result(self) -> dict[str, Any]:
        width = term_count(self.data.n, int(self.degrees[self.rest])) + 1
        now = {k: v[self.rest].item() for k, v in self.history.items() if not k.startswith("theta")}
        if self.held is not None:
            now[f"best_{self.over}"] = self.values[self.held.argmin()].item()
        return {"theta": self.fits.own[self.rest, :width], **now, "stop": self.stop}


def sweep(s: Settings, data: Dataset, over: str) -> Sweep:
    train = data.train
    terms = Terms.of(data, s.degree, s.scale, MOST_PATH_TERMS)
    if over == "lam":
        stops = (1, 3) if data.classes else (1, 2, 3, 5)
        lams = penalties(terms(train.X), s.lam, 1e-7 if not data.classes else 1e-6, 100, stops)
        lams = lams[1:] if data.classes and s.lam else lams  # λ = 0 often has no optimum
        degrees, rest = np.full(len(lams), s.degree), int(np.searchsorted(lams, s.lam))
    else:
        terms = Terms.of(data, max(s.degree, _degrees_unasked(data)), s.scale, MOST_PATH_TERMS)
        degrees, lams, rest = (
            np.arange(terms.degree) + 1,
            np.full(terms.degree, s.lam),
            s.degree - 1,
        )
    priced = s.priced(len(terms.degrees))
    parts = [train, data.heldout] if data.held.any() else [train]
    accuracies = None
    if data.classes:
        fits, stop, notice = _classify(terms, train, degrees, lams, priced, rest)
        errors, accuracies = np.stack([_judge(fits, part) for part in parts], axis=1)
    else:
        fits, doubts = solve(terms, train, degrees, lams, priced)
        errors, stop = np.array([fits.squared_errors(part) for part in parts]), "converged"
        chosen = Terms.of(data, s.degree, s.scale)
        notice = doubt_notice(chosen, train, doubts[rest], s.lam, s.scale)
    held = errors[1] if len(parts) > 1 else None
    return Sweep(
        data,
        terms,
        over,
        degrees,
        lams,
        rest,
        priced,
        fits,
        errors[0],
        held,
        accuracies,
        stop,
        notice,
    )


def _degrees_unasked(data: Dataset) -> int:
    """How far a timeline over the degree goes by itself."""
    most = min(TERMS_UNASKED, MOST_CELLS / 10 / data.m)
    sizes = np.abs(data.X).max(axis=0)
    decades = np.abs(np.log10(sizes[sizes > 0])).max(initial=0)
    allowed = (
        degree
        for degree in range(1, HIGHEST_DEGREE + 1)
        if term_count(data.n, degree) <= most and degree * decades < 60
    )
    return max(allowed, default=1)


def _classify(
    terms: Terms, train: Dataset, degrees: Array, lams: Array, priced: Array, rest: int
) -> tuple[Fits, Stop, Notice | None]:
    widths = np.array([term_count(train.n, degree) + 1 for degree in degrees.tolist()])
    work = train.m * float((widths**2 / 10 + 10 * widths + 100).sum())
    refuse_over(
        work, MOST_LOGISTIC_WORK, "operations a step", "Lower the degree, or use fewer rows."
    )
    X, y = terms(train.X), train.y.astype(float)
    order = np.lexsort([-lams, degrees])
    found = logistic_path(X, y, widths[order], np.outer(lams[order], priced), tick)
    thetas, arrived = (values[np.argsort(order)] for values in found)
    fits, penalise = Fits.of(terms, train, thetas), [Fix("Use λ = 1", {"lam": 1, "penalised": ""})]
    # If the unpenalised terms separate the classes by themselves, scaling them up always helps.
    free = ~priced | (lams[rest] == 0)
    if logistic.separates(thetas[rest] * free, X, y):
        text = "The unpenalised terms separate the training rows, so θ grows without end."
        return fits, "max-steps", Notice(NO_OPTIMUM if free.all() else text, penalise, alert=False)
    if not arrived[rest]:
        text = (
            "Newton's method had not settled when it stopped: J is nearly flat in some direction."
        )
        return fits, "max-steps", Notice(text, penalise, alert=False)
    return fits, "converged", None


def _judge(fits: Fits, part: Dataset) -> Array:
    """Each fit's mean log loss and accuracy: (2, frames). The rows are taken in batches."""
    totals = np.zeros((2, len(fits.local)))
    for first in range(0, part.m, 20_000):
        z, y = fits.scores(part.X[first : first + 20_000]), part.y[first : first + 20_000]
        totals += [logistic.label_costs(z, y).sum(axis=1), ((z >= 0) == y).sum(axis=1)]
    return totals / part.m
