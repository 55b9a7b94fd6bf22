"""Many classes: one-vs-all and one-vs-one from two-class classifiers, and softmax."""

from mlviz.learn import multiclass, softmax
from mlviz.scenes.multiclass.classifiers import classifiers
from mlviz.scenes.multiclass.exercises import EXERCISES
from mlviz.scenes.multiclass.growth import growth
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.suiting import SUITINGS
from mlviz.scenes.multiclass.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, Topic, View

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
            "Each class gets a score or votes, and the class that is ahead is predicted.",
            task="classes",
            controls=("strategy", "model", "lam", "c", "classes"),
            more=("steps", "probe", "scale", "holdout", "axes", "images"),
            suit=SUITINGS,
            source=lambda s: _SOURCE[s.strategy],
            tuning=TUNING,
        ),
        "count": View(
            "Number of classifiers",
            growth,
            "Each line is one classifier. One-vs-one has K(K − 1)/2, and each sees two classes.",
            task=None,
            controls=("most", "each"),
            source=lambda s: [Listing(multiclass.one_vs_one)],
        ),
    },
    presets=(
        Preset(
            "One-vs-all",
            "",
            "Each classifier sees 30 examples against 90. Drag the cross: the highest h(x) wins.",
        ),
        Preset(
            "One-vs-one",
            "strategy=ovo&probe=1,1.2",
            "Six classifiers each see 30 examples against 30, and each has one vote at the cross.",
        ),
        Preset(
            "Softmax",
            "strategy=softmax&probe=1,1.3",
            "All four classes train together, and at the cross their probabilities add up to 1.",
        ),
        Preset(
            "Ten handwritten digits",
            "dataset=digits&images=rows&holdout=0.3&lam=1000",
            "Each digit's weights show where ink counts for it. Validation accuracy is over 94%.",
        ),
        Preset(
            "Tied votes",
            "dataset=three-pairs&strategy=ovo&lam=0.01",
            "In the hatched triangle each class has one vote, and the summed scores settle it.",
        ),
        Preset(
            "A class between two others",
            "dataset=iris&features=petal length (cm),petal width (cm)",
            "No line cuts versicolor from the rest, yet the highest output gives it a region.",
        ),
        Preset(
            "SVMs as base classifiers",
            "dataset=penguins&features=bill length (mm),bill depth (mm)&strategy=ovo&model=svm",
            "Three linear SVMs, one a pair, classify over 95% of the penguins by the bill alone.",
        ),
        Preset(
            "Perceptrons as base classifiers",
            "strategy=ovo&model=perceptron&noise=0.15",
            "Every pair is linearly separable, so all six perceptrons halt with no mistake.",
        ),
        Preset(
            "K against K(K − 1)/2",
            "view=count",
            "At K = 3 both need 3 classifiers. At 12, one-vs-one needs 66, each a sixth the size.",
        ),
    ),
    exercises=EXERCISES,
)
