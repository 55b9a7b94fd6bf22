"""Anomaly detection: flag the examples to which a fitted density gives too little weight."""

from functools import partial

from mlviz.learn import anomaly
from mlviz.scenes.anomaly_detection import views
from mlviz.scenes.anomaly_detection.exercises import EXERCISES
from mlviz.scenes.anomaly_detection.settings import SUITINGS, TUNING, Settings
from mlviz.settings.topic import Listing, Preset, Topic, View


def _fitted(s: Settings) -> list[Listing]:
    is_full = s.covariance == "full"
    return [
        Listing(anomaly.full_covariance if is_full else anomaly.separate_variances),
        Listing(anomaly.log_density),
        Listing(anomaly.best_log_epsilon),
    ]


_over_epsilon = partial(
    View[Settings], task="unlabelled", suit=SUITINGS, source=_fitted, tuning=TUNING
)

TOPIC = Topic(
    "anomaly-detection",
    "Learn what is usual, and flag any example whose density is below ε.",
    Settings,
    defaults="dataset=servers&size=300",
    views={
        "density": _over_epsilon(
            "The threshold ε",
            views.density,
            "A Gaussian is fitted without labels. An example is flagged if its density is below ε.",
            controls=("epsilon", "covariance"),
            more=("scale", "holdout"),
        ),
        "covariance": _over_epsilon(
            "Correlated features",
            views.covariances,
            "Separate variances keep the contour upright. A full covariance can tilt it.",
            controls=("epsilon", "covariance"),
            more=("scale", "holdout"),
            defaults="dataset=engines&covariance=full",
        ),
    },
    presets=(
        Preset(
            "Choosing ε by F₁",
            "",
            "As ε rises, the contour closes in. F₁ has a clear peak, where accuracy hardly moves.",
        ),
        Preset(
            "Accuracy is not enough",
            "epsilon=1e-7",
            "This ε flags nothing at all, and is still 95% accurate.",
        ),
        Preset(
            "Data that is not Gaussian",
            "dataset=curve&noise=0.05",
            "An ellipse cannot follow a curve, so it takes in wide areas where no example lies.",
        ),
        Preset(
            "Usual values, an unusual pair",
            "view=covariance",
            "Heat and vibration rise together. Only the full covariance sees when they do not.",
        ),
    ),
    exercises=EXERCISES,
)
