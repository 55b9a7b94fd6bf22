"""Judging a classifier when one class is rare."""

from mlviz.learn import error_analysis, metrics
from mlviz.scenes.precision_recall import mistakes, views
from mlviz.scenes.precision_recall.exercises import EXERCISES
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.scenes.precision_recall.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, Topic, View

_CONTROLS = ("threshold", "skew", "lam")
_MORE = ("degree", "holdout", "scale")
_COUNTING = [
    Listing(f) for f in (metrics.confusions, metrics.precision, metrics.recall, metrics.f1)
]
_AREAS = [Listing(f) for f in (metrics.curve, metrics.average_precision, metrics.roc_area)]
_ANALYSIS = [Listing(error_analysis.worst_first), Listing(error_analysis.misleading_features)]

TOPIC = Topic(
    "precision-recall",
    "When positives are rare, accuracy misleads. A threshold trades precision for recall.",
    Settings,
    defaults="dataset=skewed&size=1000&holdout=0.5&scale=true",
    views={
        "threshold": View(
            "Threshold",
            views.threshold,
            "Raising the threshold trades false positives for false negatives.",
            task="binary",
            controls=(*_CONTROLS, "ring"),
            more=_MORE,
            source=lambda s: _COUNTING,
            tuning=TUNING,
        ),
        "curves": View(
            "PR and ROC curves",
            views.curves,
            "Each threshold is a point on both curves. Only PR depends on how rare positives are.",
            example="Rare positives",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            source=lambda s: _AREAS,
            tuning=TUNING,
        ),
        "f1": View(
            "F₁ score",
            views.f1,
            "F₁, the harmonic mean of precision and recall, stays near the smaller of the two.",
            example="Choosing a threshold",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            source=lambda s: _COUNTING,
            tuning=TUNING,
        ),
        "mistakes": View(
            "Error analysis",
            mistakes.mistakes,
            "Go through the mistakes, most confident first. What do they have in common?",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            defaults="dataset=cancer",
            source=lambda s: _ANALYSIS,
            tuning=TUNING,
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Accuracy misleads",
            "",
            "At 0.5 most positives are missed. Always predicting no has 95% accuracy, and F₁ = 0.",
        ),
        Preset(
            "High recall",
            "threshold=0.02&ring=fp",
            "A low threshold finds over 90% of the positives, but its precision is under 50%.",
        ),
        Preset(
            "Undefined precision",
            "threshold=0.99",
            "No example reaches 0.99, so recall is 0 and precision, 0/0, is undefined.",
        ),
        Preset(
            "ROC on skewed classes",
            "view=curves&size=4000&skew=0.01&threshold=0.05",
            "With 1 positive in 100 the ROC area is about 0.9, yet average precision is under 0.4.",
        ),
        Preset(
            "Balanced classes",
            "view=curves&skew=0.5",
            "With the same classes in equal numbers, both curves have an area of about 0.9.",
        ),
        Preset(
            "Why not the mean?",
            "view=f1&threshold=0",
            "If it always predicts yes, the mean of P and R is 52.5%, but F₁ is only 9.5%.",
        ),
        Preset(
            "Misdiagnosed tumours",
            "view=mistakes",
            "On real diagnoses, the most confident mistake is a malignant tumour called benign.",
        ),
    ),
)
