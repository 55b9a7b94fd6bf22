"""Boosting: weak classifiers, each trained on the others' mistakes, add up to a strong one."""

from functools import partial

from mlviz.learn import boosting
from mlviz.scenes.boosting import views
from mlviz.scenes.boosting.exercises import EXERCISES
from mlviz.scenes.boosting.settings import TUNING, Settings
from mlviz.settings.topic import Listing, Preset, Topic, View

_view = partial(
    View[Settings], task="binary", controls=("rounds",), more=("holdout",), tuning=TUNING
)

TOPIC = Topic(
    "boosting",
    "AdaBoost trains stumps on reweighted examples, and adds up their votes.",
    Settings,
    defaults="dataset=moons&size=40&noise=0.25",
    views={
        "rounds": _view(
            "Round by round",
            views.round_by_round,
            "Each stump is trained on the weighted examples, and its mistakes then weigh more.",
            source=lambda s: [Listing(boosting.adaboost), Listing(boosting.best_stump)],
        ),
        "margins": _view(
            "Margins",
            views.margins,
            "A margin says how clearly the vote is right. It can grow after the error reaches 0.",
            defaults="dataset=circles&size=200&noise=0.15&holdout=0.5&rounds=200",
            source=lambda s: [Listing(boosting.margins), Listing(boosting.adaboost)],
        ),
    },
    presets=(
        Preset(
            "Weak stumps, strong vote",
            "",
            "Each stump (a tree of one split) makes mistakes, yet their vote ends with none.",
        ),
        Preset(
            "Noisy labels gain weight",
            "dataset=separable&size=60&flip=0.05&rounds=50",
            "The three examples with swapped labels grow heavy, and the vote bends to fit them.",
        ),
        Preset(
            "Stumps cannot learn XOR",
            "dataset=xor&size=200&noise=0&holdout=0.5&rounds=50",
            "Each stump sees one feature, and XOR needs both at once. Validation stays poor.",
        ),
        Preset(
            "Margins keep growing",
            "view=margins",
            "The training error reaches 0 early, and later rounds still raise the smallest margin.",
        ),
    ),
    exercises=EXERCISES,
)
