"""Diagnosing a model: learning and validation curves, refits, remedies and the split."""

from collections.abc import Callable
from typing import Any

from mlviz.data.sets import CATALOGUE
from mlviz.learn import diagnosis, linear, logistic, validation
from mlviz.learn.numerics.learning_curve import growing_fits
from mlviz.learn.numerics.least_squares import triangle_path
from mlviz.learn.numerics.refitting import refitted
from mlviz.models.diagnosis.remedies import changes_for
from mlviz.scenes.bias_variance import curves, refits, remedies, splitting
from mlviz.scenes.bias_variance.exercises import EXERCISES
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.suiting import REMEDY, SUIT
from mlviz.scenes.bias_variance.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, ReadyMade, Topic, View

_MODEL = ("degree", "lam")
_MORE = ("holdout", "scale", "spare", "dropped")


def _fitting(s: Settings) -> list[Listing]:
    """List the source that makes the fits. For a user's table, the settings do not tell."""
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
    """List the source that makes the fits, diagnoses them and chooses a remedy."""
    listings = [*_fitting(s), Listing(diagnosis.diagnose)]
    if s.view == "remedies":
        listings.append(Listing(changes_for))
    return listings


TOPIC = Topic(
    "bias-variance",
    "Does a model underfit or overfit? Its errors say which, and what to try next.",
    Settings,
    defaults="dataset=curve&size=200&noise=0.3&seed=8&holdout=0.5&scale=true",
    views={
        "learning": View(
            "Learning curve",
            curves.learning,
            "A high training error means high bias. "
            "A much higher validation error means high variance.",
            example="A good fit",
            task="any",
            suit=SUIT,
            controls=_MODEL,
            more=("rows", "goal", *_MORE),
            source=_judging,
            tuning=TUNING,
        ),
        "degree": View(
            "Degree",
            ReadyMade(lambda s: ["degree"], curves.over_degree),
            "The validation error shows at which degree the model begins to overfit.",
            example="Too high a degree",
            task="any",
            suit=SUIT,
            controls=(*_MODEL, "rows"),
            more=("goal", *_MORE),
            source=_judging,
            defaults="rows=20&degree=9",
            tuning=TUNING,
        ),
        "penalty": View(
            "Regularisation",
            ReadyMade(lambda s: ["lam"], curves.over_lambda),
            "A larger λ lowers the variance and raises the bias. The errors leave out the penalty.",
            task="any",
            suit=SUIT,
            controls=("lam", "degree", "rows"),
            more=("goal", *_MORE),
            source=_judging,
            defaults="rows=20&degree=10&lam=0.1",
            tuning=TUNING,
        ),
        "refits": View(
            "Many training sets",
            refits.refits,
            "Bias is how far the average fit is from the true function. Variance is how much the "
            "fits differ from each other.",
            task="any",
            suit=SUIT,
            controls=("degree", "rival", "lam", "rows"),
            more=("refits", *_MORE),
            source=lambda s: [Listing(validation.bias_and_variance), *_fitting(s)],
            defaults="rows=30&degree=7",
            tuning=TUNING,
        ),
        "remedies": View(
            "Remedies",
            remedies.remedies,
            "Read the diagnosis, then guess which remedy will help, and try it.",
            task="any",
            suit=[*SUIT, REMEDY],
            controls=("remedy", *_MODEL, "rows"),
            more=("spare", "goal", "holdout", "scale", "dropped"),
            source=_judging,
            defaults="dataset=two-causes&noise=0.2&seed=6&spare=1&rows=20&degree=9&lam=0.001",
            tuning=TUNING,
        ),
        "split": View(
            "Train, validate, test",
            splitting.splitting,
            "The same examples are split into three sets: at random on the left, and in order on "
            "the right.",
            example="Shuffled or in order",
            task="any",
            suit=SUIT,
            controls=(*_MODEL, "holdout", "sort"),
            more=("rows", "scale", "spare", "dropped"),
            source=lambda s: [Listing(validation.queues), Listing(validation.split), *_fitting(s)],
            defaults="size=100&holdout=0.4",
            advanced=True,
            tuning=TUNING,
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "High bias",
            "degree=1",
            "A line underfits: its two errors meet far above the baseline, and stay there.",
        ),
        Preset(
            "High variance",
            "degree=12&lam=0.0001&rows=30&seed=9",
            "Degree 12 overfits 30 examples: the validation error is far above the training error.",
        ),
        Preset(
            "Bias against variance",
            "view=refits",
            "The lines agree and are all wrong. The curves scatter, but their average is close.",
        ),
        Preset(
            "More data lowers variance",
            "view=remedies",
            "A gap between the errors shows variance. Five times the data more than halves it.",
        ),
        Preset(
            "More data leaves bias",
            "view=remedies&degree=1&rows=50&size=500&lam=0",
            "With high bias, five times the data changes little. Now try polynomial features.",
        ),
        Preset(
            "Useless features",
            "view=remedies&remedy=fewer&dataset=decoys&noise=0.3&degree=1&lam=0&rows=20&spare=0",
            "Ten of the twelve features are noise. Dropping them cuts the validation error.",
        ),
        Preset(
            "A classifier's degree",
            "view=degree&dataset=circles&noise=0.35&size=300&rows=40&degree=2&lam=0.01",
            "No line can separate two rings. Degree 2 can, and higher degrees gain nothing.",
        ),
        Preset(
            "Why to shuffle",
            "view=split&dataset=blobs&noise=0.3&holdout=0.5&degree=1&lam=1",
            "Without a shuffle the training set has one class, and every test example is "
            "misclassified.",
        ),
    ),
)
