"""Many classes: one-vs-all and one-vs-one from two-class classifiers, and softmax."""

from mlviz.learn import multiclass, softmax
from mlviz.scenes.multiclass.classifiers import classifiers, suited_axes, suited_scale
from mlviz.scenes.multiclass.exercises import EXERCISES
from mlviz.scenes.multiclass.growth import growth
from mlviz.scenes.multiclass.images import suited_images
from mlviz.scenes.multiclass.settings import Settings
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_SOURCE = {
    "ova": [
        Listing(multiclass.one_vs_all),
        Listing(multiclass.tally_all),
        Listing(multiclass.decide),
    ],
    "ovo": [
        Listing(multiclass.one_vs_one),
        Listing(multiclass.tally_pairs),
        Listing(multiclass.decide),
    ],
    "softmax": [Listing(softmax.log_softmax), Listing(softmax.cost_and_gradient)],
}

TOPIC = Topic(
    "multiclass",
    "Several two-class classifiers train in turn, and together share out the plane.",
    Settings,
    defaults="dataset=clusters&classes=4&size=120&noise=0.3",
    views={
        "classifiers": View(
            "Classifiers",
            classifiers,
            "The large panel is the small ones' joint answer. Drag the cross to ask them.",
            task="classes",
            controls=("strategy", "model", "lam", "c", "steps", "classes"),
            more=("probe", "scale", "holdout", "axes", "images"),
            suit=[
                Suiting(("scale",), suited_scale),
                Suiting(("axes", "probe"), suited_axes),
                Suiting(("images",), suited_images),
            ],
            source=lambda s: _SOURCE[s.strategy],
        ),
        "count": View(
            "How many",
            growth,
            "Each line is one classifier. One-vs-one needs many more, but each is small and even.",
            task=None,
            controls=("most", "each"),
            source=lambda s: [Listing(multiclass.one_vs_one)],
        ),
    },
    presets=(
        Preset(
            "One-vs-all",
            "",
            "Each classifier sees 30 rows against 90. In the middle all say no; the highest wins.",
        ),
        Preset(
            "One-vs-one",
            "strategy=ovo&probe=1,1.2",
            "Six classifiers each see 30 rows against 30, and each has one vote at the probe.",
        ),
        Preset(
            "Softmax",
            "strategy=softmax&probe=1,1.3",
            "All four classes train together, and at the probe their chances add up to 1.",
        ),
        Preset(
            "A tie",
            "dataset=three-pairs&strategy=ovo&lam=0.01",
            "In the hatched triangle each class has one vote, and the summed scores settle it.",
        ),
        Preset(
            "Iris",
            "dataset=iris&features=petal length (cm),petal width (cm)",
            "No line cuts versicolor from the rest, yet the highest output gives it a region.",
        ),
        Preset(
            "Penguins",
            "dataset=penguins&features=bill length (mm),bill depth (mm)&strategy=ovo&model=svm",
            "Three linear SVMs, one a pair, name over 95% of the penguins from the bill alone.",
        ),
        Preset(
            "Perceptrons",
            "strategy=ovo&model=perceptron&noise=0.15",
            "Every pair can be separated, so all six perceptrons halt and every row is right.",
        ),
        Preset(
            "How many",
            "view=count",
            "At K = 3 both need 3 classifiers. At 12, one-vs-one needs 66, each a sixth the size.",
        ),
    ),
    exercises=EXERCISES,
)
