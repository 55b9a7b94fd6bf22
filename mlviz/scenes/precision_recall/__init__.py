"""Judging a classifier when one class is rare."""

from mlviz.learn import error_analysis, metrics
from mlviz.scenes.precision_recall import mistakes, views
from mlviz.scenes.precision_recall.exercises import EXERCISES
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.settings.topic import Listing, Preset, Topic, View

_CONTROLS = ("threshold", "skew", "lam")
_MORE = ("degree", "holdout", "scale")
_COUNTING = [
    Listing(f) for f in (metrics.confusions, metrics.precision, metrics.recall, metrics.f1)
]
_AREAS = [Listing(f) for f in (metrics.curve, metrics.average_precision, metrics.roc_area)]

TOPIC = Topic(
    "precision-recall",
    "When positives are rare, accuracy flatters. A threshold trades false alarms for misses.",
    Settings,
    defaults="dataset=skewed&size=1000&holdout=0.5&scale=true",
    views={
        "threshold": View(
            "Threshold",
            views.threshold,
            "One classifier, every threshold: raising it trades false alarms for misses.",
            task="binary",
            controls=(*_CONTROLS, "ring"),
            more=_MORE,
            source=lambda s: _COUNTING,
        ),
        "curves": View(
            "PR and ROC",
            views.curves,
            "A threshold is a point on both curves. Only PR shows how rare the positives are.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            source=lambda s: _AREAS,
        ),
        "f1": View(
            "F₁",
            views.f1,
            "The plain mean forgives a tiny precision or recall. F₁ stays near the smaller one.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            source=lambda s: _COUNTING,
        ),
        "mistakes": View(
            "Mistakes",
            mistakes.mistakes,
            "Go through the mistakes, most confident first. What do they have in common?",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            defaults="dataset=cancer",
            source=lambda s: [Listing(error_analysis.misleading_features)],
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Accuracy flatters",
            "",
            "At 0.5 most positives are missed. Always saying no is 95% accurate, with F₁ = 0.",
        ),
        Preset(
            "Miss few",
            "threshold=0.02&ring=fp",
            "A low threshold finds over 90% of the positives, but most of its alarms are false.",
        ),
        Preset(
            "Never yes",
            "threshold=0.99",
            "No row reaches 0.99, so recall is 0 and precision, 0/0, is undefined.",
        ),
        Preset(
            "ROC flatters",
            "view=curves&size=4000&skew=0.01&threshold=0.05",
            "With 1 positive in 100 the ROC area is about 0.9, yet average precision is under 0.4.",
        ),
        Preset(
            "Balanced",
            "view=curves&skew=0.5",
            "The same clouds in equal numbers: now both curves have an area of about 0.9.",
        ),
        Preset(
            "Always yes",
            "view=f1&threshold=0",
            "Saying yes to everything earns a plain mean of 52.5%, but an F₁ of 9.5%.",
        ),
        Preset(
            "Tumours",
            "view=mistakes",
            "Real diagnoses, and the most confident mistake is a malignant tumour called benign.",
        ),
    ),
)
