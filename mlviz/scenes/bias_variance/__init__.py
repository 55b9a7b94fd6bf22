"""Diagnosing a model: learning and validation curves, refits, remedies and the split."""

from collections.abc import Callable
from typing import Any

from mlviz.data.sets import CATALOGUE
from mlviz.learn import linear, logistic, validation
from mlviz.learn.numerics.learning_curve import growing_fits
from mlviz.learn.numerics.least_squares import triangle_path
from mlviz.learn.numerics.refitting import refitted
from mlviz.scenes.bias_variance import curves, diagnosis, prescriptions, refits, remedies, splitting
from mlviz.scenes.bias_variance.exercises import EXERCISES
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.suiting import REMEDY, SUIT
from mlviz.settings.topic import Listing, Preset, Topic, View

_MODEL = ("degree", "lam")
_MORE = ("holdout", "scale", "spare", "dropped")


def _fitting(s: Settings) -> list[Listing]:
    """How the fits are made. A table's settings do not tell whether it holds classes."""
    source = CATALOGUE.get(s.dataset)
    if source is None:
        return []
    if source.kind == "classes":
        return [Listing(logistic.cost_and_gradient)]
    tuned: dict[str, Callable[..., Any]] = {
        "learning": growing_fits,
        "remedies": growing_fits,
        "refits": refitted,
    }
    return [Listing(linear.normal_equation, tuned.get(s.view, triangle_path))]


def _judging(s: Settings) -> list[Listing]:
    remedy = [Listing(prescriptions.prescription)] * (s.view == "remedies")
    return [*_fitting(s), Listing(diagnosis.diagnose), *remedy]


TOPIC = Topic(
    "bias-variance",
    "Is a model too simple or too flexible? Its errors say which, and what to try next.",
    Settings,
    defaults="dataset=curve&size=200&noise=0.3&seed=8&holdout=0.5&scale=true",
    views={
        "learning": View(
            "Learning curve",
            curves.learning,
            "One model, fitted to more and more rows. A gap means variance; a high floor, bias.",
            task="any",
            suit=SUIT,
            controls=_MODEL,
            more=("rows", "goal", *_MORE),
            source=_judging,
        ),
        "degree": View(
            "Degree",
            curves.degree,
            "A higher degree follows the training rows more closely. Validation says when to stop.",
            task="any",
            suit=SUIT,
            controls=(*_MODEL, "rows"),
            more=("goal", *_MORE),
            source=_judging,
            defaults="rows=20&degree=9",
        ),
        "penalty": View(
            "Penalty",
            curves.penalty,
            "A larger λ trades variance for bias. The errors drawn leave the penalty out.",
            task="any",
            suit=SUIT,
            controls=("lam", "degree", "rows"),
            more=("goal", *_MORE),
            source=_judging,
            defaults="rows=20&degree=10&lam=0.1",
        ),
        "refits": View(
            "Refits",
            refits.refits,
            "Bias is how far the average fit is from the truth; variance, how far fits spread.",
            task="any",
            suit=SUIT,
            controls=("degree", "rival", "lam", "rows"),
            more=("refits", *_MORE),
            source=lambda s: [Listing(validation.bias_and_variance), *_fitting(s)],
            defaults="rows=30&degree=7",
        ),
        "remedies": View(
            "Remedies",
            remedies.remedies,
            "Read the diagnosis, then guess which remedy will help. Each button tries one.",
            task="any",
            suit=[*SUIT, REMEDY],
            controls=(*_MODEL, "rows", "spare"),
            more=("remedy", "goal", "holdout", "scale", "dropped"),
            source=_judging,
            defaults="dataset=two-causes&noise=0.2&seed=6&spare=1&rows=20&degree=9&lam=0.001",
        ),
        "split": View(
            "Split",
            splitting.splitting,
            "The same rows, dealt into three parts: at random on the left, in order on the right.",
            task="any",
            suit=SUIT,
            controls=(*_MODEL, "holdout", "sort"),
            more=("rows", "scale", "spare", "dropped"),
            source=lambda s: [Listing(validation.queues), Listing(validation.split), *_fitting(s)],
            defaults="size=100&holdout=0.4",
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "High bias",
            "degree=1",
            "A line cannot bend: its two errors meet far above the noise, and stay there.",
        ),
        Preset(
            "High variance",
            "degree=12&lam=0.0001&rows=30&seed=9",
            "Degree 12 on 30 rows: training error below the noise, validation error far above.",
        ),
        Preset(
            "Two bundles",
            "view=refits",
            "The lines agree and are all wrong. The curves scatter, but their average is close.",
        ),
        Preset(
            "Data helps",
            "view=remedies",
            "The gap between the errors is variance. Five times the rows close over half of it.",
        ),
        Preset(
            "Data does not",
            "view=remedies&degree=1&rows=50&size=500&lam=0",
            "High bias: five times the rows change almost nothing. Now try polynomial terms.",
        ),
        Preset(
            "Useless features",
            "view=remedies&remedy=fewer&dataset=decoys&noise=0.3&degree=1&lam=0&rows=20&spare=0",
            "Ten of the twelve features are noise. Dropping them cuts the validation error.",
        ),
        Preset(
            "Two classes",
            "view=degree&dataset=circles&noise=0.35&size=300&rows=40&degree=2&lam=0.01",
            "No line can part two rings. Degree 2 can, and higher degrees gain nothing.",
        ),
        Preset(
            "Sorted file",
            "view=split&dataset=blobs&noise=0.3&holdout=0.5&degree=1&lam=1",
            "Sorted and not shuffled, training sees one class, and every test row is wrong.",
        ),
    ),
)
