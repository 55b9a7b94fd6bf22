"""Bias or variance? Splitting a model's error into its parts, and saying so in words.

The same model fitted to all the evidence stands in for the average fit. What it still gets wrong
beyond the noise is bias. How far the actual fit is from it is variance. Each difference is taken
row by row, so that the luck of the split cancels.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.evidence import Evidence
from mlviz.scenes.bias_variance.study import Study, narrowed
from mlviz.words import later, say, sentences

Kind = Literal["good", "bias", "variance", "both", "unclear"]
OF_NOISE, OF_SIGNAL = 0.3, 0.2  # a part matters once it is either share
NEGLIGIBLE, NEGLIGIBLE_SHARE = 0.005, 0.03  # of the variance of y; of the rows misclassified
DOMINANT = 2.5  # one part is named alone if it is this many times the other
STIFF, FROZEN = 3, 1.5  # free parameters: those of a line, and little but the bias
NAMES = {
    "good": later("A good fit."),
    "bias": later("High bias."),
    "variance": later("High variance."),
    "both": later("High bias and high variance."),
    "unclear": later("Unclear."),
}


@dataclass(frozen=True)
class Part:
    """An estimate, between the least and the most that the evidence allows."""

    size: float
    least: float
    most: float

    @staticmethod
    def mean_of(differences: Array, plus: float = 0.0) -> "Part":
        """A mean over rows, give or take two standard errors. A few rows get a wider margin."""
        m, size = len(differences), float(differences.mean()) + plus
        margin = (2 + 6 / m) * float(differences.std()) / np.sqrt(m - 1) if m > 1 else np.inf
        return Part(size, size - margin, size + margin)


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    bias: float  # squared, for a regression
    variance: float
    unseen: float  # the fit's error on all the evidence that it was not trained on


def diagnose(bias: Part, variance: Part, noise: float, signal: float, negligible: float) -> Kind:
    """`signal` is the error that the best model saves over a constant, or 0 if none is clear.

    A fault is named only if it is large enough to matter and too large to be chance, and a fit is
    good only if the evidence rules both faults out.
    """
    learnable = signal > 0
    matters = min(OF_NOISE * noise, OF_SIGNAL * signal) if learnable else OF_NOISE * noise
    matters = max(matters, negligible)
    biased = learnable and bias.size > matters and bias.least > matters / 4
    varies = variance.size > 1.5 * matters and variance.least > matters / 4
    if biased and varies:
        if variance.least > DOMINANT * bias.size:
            return "variance"
        return "bias" if bias.size > DOMINANT * variance.size else "both"
    if biased and bias.size > variance.size:
        return "bias"
    if varies and variance.least > bias.size:
        return "variance"
    lost = max(bias.size, 0) + variance.size
    small = bias.size <= matters and lost <= min(1.5 * matters, signal / 2)
    ruled_out = max(bias.most, variance.most) <= max(2 * matters, 0.3 * signal)
    return "good" if learnable and small and ruled_out else "unclear"


def examine(study: Study, evidence: Evidence, fitted: fits.Fits, setting: str) -> list[Diagnosis]:
    """A diagnosis for each of some fits to the study's training rows that differ in `setting`."""
    rows, m = narrowed(evidence.rows, study.kept), study.train.m
    models: Sequence[Any] = [fit.model for fit in fitted]
    # λ is set against a sum over rows, so with more rows it takes a larger λ to shrink θ as much.
    wider = [replace(model, lam=model.lam * rows.m / m) for model in models]
    values = [getattr(model, setting) for model in wider]
    averages = training.over(wider[0], setting, values, rows, fits.remedy())
    measured = rows.take(evidence.measured)
    unseen = evidence.measured >= m
    unseen[-1] = True
    actual, average = fits.scores(fitted, measured.X), fits.scores(averages, measured.X)
    signal = float(evidence.guesses.mean() - evidence.goal) * evidence.learnable
    negligible, found = _negligible(measured, evidence), []
    for fit, h, h_bar, count in zip(fitted, actual, average, _freedoms(fitted), strict=True):
        left, missed = fits.misses(h_bar, measured), fits.misses(h, measured)[unseen]
        if rows.classes:
            variance = Part.mean_of(missed - left[unseen])
        else:
            # A fit with p free parameters flatters itself on its own M rows by a share p/M.
            left = left * rows.m / max(rows.m - count, 1)
            variance = _variance((h - h_bar)[unseen], left.mean(), count, m, rows.m)
        bias = Part.mean_of(left - evidence.floors)
        if rows.classes and count < FROZEN:  # the sign of a score near 0 is no sign of flexibility
            bias, variance = Part.mean_of(missed - evidence.floors[unseen]), Part(0, 0, 0)
        kind = diagnose(bias, variance, evidence.goal, signal, negligible)
        # A stiff model has no terms to spare, and scatters mostly because of what it cannot fit.
        plane = fit.learned.terms.degree == 1 and bias.size > variance.size
        if kind == "both" and (count <= STIFF or plane):
            kind = "bias"
        elif kind == "variance" and count <= STIFF:
            kind = "unclear"
        if rows.classes and not signal:  # no remedy could then be shown to beat a guess
            kind = "unclear"
        found.append(Diagnosis(kind, max(bias.size, 0), max(variance.size, 0), missed.mean()))
    return found


def _negligible(rows: Dataset, evidence: Evidence) -> float:
    if rows.classes:
        return min(NEGLIGIBLE_SHARE, 0.25 * float(evidence.guesses.mean()))
    return float(NEGLIGIBLE * rows.y.var() + 1e-20 * (rows.y**2).max())


def _variance(gaps: Array, error: float, free: float, m: int, among: int) -> Part:
    """Between what this fit shows, and the usual error·p/(m − p) of p parameters on m rows.

    `gaps` are its distances from the fit to all `among` rows, which has a variance of its own.
    """
    seen = (gaps**2).mean() + error * free / among
    usual = error * free / max(m - free, 1)
    size = max(seen, (seen + usual) / 2)
    return Part(size, np.sqrt(min(seen, usual) * size), max(seen, usual))


def _freedoms(fitted: fits.Fits) -> list[float]:
    """How many parameters each fit is really free to choose: a penalty ties some down.

    That is 1 + Σd²/(d² + λ), over the singular values d of its centred terms. Log loss curves
    at most a quarter as sharply as squared error, so there λ counts four times.
    """
    squares: dict[int, Array] = {}

    def freedom(fit: Fit[Any], model: Any) -> float:
        width = fit.learned.own.shape[1]
        if not model.lam:
            return float(min(width, fit.train.m))
        if width not in squares:
            terms = fit.learned.terms(fit.train.X)
            squares[width] = np.linalg.svd(terms - terms.mean(axis=0), compute_uv=False) ** 2
        lam = model.lam * (4 if fit.train.classes else 1)
        return float(1 + (squares[width] / (squares[width] + lam)).sum())

    return [freedom(fit, fit.model) for fit in fitted]


def verdict(study: Study, found: Diagnosis, validation: float) -> str:
    """Its name, and the wider evidence if the validation rows alone would suggest another."""
    gap = abs(found.unseen - validation)
    lucky = gap > max(0.2 * max(found.unseen, validation), 0.03 * bool(study.whole.classes))
    wider = say("On more unseen rows the error is {error}.", error=study.written(found.unseen))
    differs = study.written(found.unseen) != study.written(validation)
    return sentences(say(NAMES[found.kind]), wider * bool(lucky and differs))


def explain(study: Study, evidence: Evidence, found: Diagnosis, validation: float) -> str:
    name = verdict(study, found, validation)
    if not evidence.learnable:
        return sentences(name, _nothing_to_learn(study.whole, evidence))
    sizes = {
        "noise": study.written(evidence.goal),
        "bias": study.written(found.bias, 2),
        "variance": study.written(found.variance, 2),
    }
    if evidence.source == "noise":
        parts = later(
            "Noise gives an error of {noise}; bias adds about {bias} and variance {variance}."
        )
    else:
        parts = later(
            "An error of {noise} is within reach; bias adds about {bias} and variance {variance}."
        )
    undecided = say("The evidence is too thin, or too close, to decide.")
    return sentences(name, say(parts, **sizes), undecided * (found.kind == "unclear"))


def _nothing_to_learn(data: Dataset, evidence: Evidence) -> str:
    if evidence.source == "goal":
        return say("A model that ignores the features already comes close to your goal.")
    if data.classes:
        return say(
            "No model tried clearly beats always naming the commoner class. The features may "
            "say little about it, or the rows may be too few."
        )
    return say(
        "No model tried clearly beats always predicting the mean. The features may say little "
        "about the target, or the rows may be too few."
    )
