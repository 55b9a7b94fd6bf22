"""Kernels: landmarks, the lift, Gram matrices, strings and histograms."""

from collections.abc import Callable
from typing import Any

from mlviz.learn import kernels
from mlviz.models.svm import ON_HISTOGRAMS
from mlviz.scenes.kernels import bell, gram, histograms, landmarks, lift, strings
from mlviz.scenes.kernels.exercises import EXERCISES
from mlviz.scenes.kernels.settings import Settings
from mlviz.scenes.kernels.tuning import TUNING
from mlviz.settings.kernels import SOLVER, suiting
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_SIMILARITIES: dict[str, Callable[..., Any]] = {
    "linear": kernels.linear,
    "polynomial": kernels.polynomial,
    "gaussian": kernels.gaussian,
    "string": kernels.spectrum,
    "distance": kernels.distance,
    **ON_HISTOGRAMS,
}
_SUIT_K = Suiting(("k",), strings.suit_k)

TOPIC = Topic(
    "kernels",
    "With similarities as its features, a linear model can learn a curved decision boundary.",
    Settings,
    views={
        "landmarks": View(
            "Landmarks",
            landmarks.landmarks,
            "Each feature is a similarity to a landmark. On the decision boundary the score is 0.",
            task=None,
            controls=("sigma", "bias", "click"),
            more=("landmarks", "probe"),
            source=lambda s: [Listing(kernels.gaussian), Listing(kernels.distance)],
        ),
        "bell": View(
            "Kernel and density",
            bell.bell,
            "A Gaussian kernel keeps its peak at 1, and a normal density keeps its area at 1.",
            task=None,
            controls=("sigma",),
            source=lambda s: [Listing(kernels.gaussian), Listing(kernels.normal_density)],
            advanced=True,
        ),
        "lift": View(
            "Feature map",
            lift.lift,
            "A linear SVM gets one more feature: the squared distance from the mean.",
            task="binary",
            controls=("c", "scale"),
            more=("holdout", "axes"),
            defaults="dataset=circles&size=100&noise=0.12",
            suit=suiting("linear"),
            source=lambda s: [Listing(kernels.lift), SOLVER],
            tuning=TUNING,
        ),
        "gram": View(
            "Gram matrix",
            gram.gram,
            "A similarity is a kernel only if no set of examples gives a negative eigenvalue.",
            task=gram.task,
            controls=("kernel", "sigma", "degree", "k", "points"),
            more=("offset", "scale", "holdout", "motif", "strings", "length", "lines"),
            defaults="dataset=iris",
            suit=[*suiting(), _SUIT_K, Suiting(("points",), gram.suit_points)],
            source=lambda s: [Listing(_SIMILARITIES[s.kernel])],
        ),
        "strings": View(
            "Strings",
            strings.strings,
            "Two strings are as similar as the substrings they share. That is all an SVM needs.",
            task=None,
            controls=("k", "c", "motif", "lines"),
            more=("strings", "length", "holdout", "seed"),
            defaults="holdout=0.3",
            suit=[_SUIT_K],
            source=lambda s: [Listing(kernels.substrings), Listing(kernels.spectrum), SOLVER],
        ),
        "histograms": View(
            "Histograms",
            histograms.histograms,
            "Two histograms are compared bin by bin, and the bins' terms add up to the kernel.",
            task="binary",
            controls=("c", "first", "second", "bins"),
            more=("holdout",),
            defaults="dataset=three-or-eight&holdout=0.5&c=100",
            suit=[Suiting(("c",), histograms.suit_c)],
            source=lambda s: [
                *map(Listing, (kernels.chi_square_terms, *ON_HISTOGRAMS.values())),
                SOLVER,
            ],
        ),
    },
    presets=(
        Preset(
            "A larger σ reaches further",
            "",
            "As σ grows the two positive regions merge, and the probe between them turns positive.",
        ),
        Preset(
            "Separable after the lift",
            "view=lift",
            "The rings are not linearly separable. The outer one rises higher, and then they are.",
        ),
        Preset(
            "Classes make blocks",
            "view=gram",
            "Similar flowers make three blocks on the diagonal, and no eigenvalue is negative.",
        ),
        Preset(
            "Not a kernel",
            "view=gram&kernel=distance&dataset=zero-one-two",
            "Distance on 0, 1, 2 has eigenvalues 2.73, −0.73 and −2: Mercer's condition fails.",
        ),
        Preset(
            "Finding a motif",
            "view=strings",
            "The SVM is never told the motif, yet its four largest weights spell out GATTACA.",
        ),
        Preset(
            "Digits as histograms",
            "view=histograms",
            "From the ink in each row and column, both kernels reach 95% validation accuracy.",
        ),
    ),
    exercises=EXERCISES,
)
