"""Kernels: landmarks, the lift, Gram matrices, strings and histograms."""

from mlviz.scenes.kernels import gram, histograms, landmarks, lift, strings
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.topic import Preset, Topic, View

TOPIC = Topic(
    "kernels",
    "Measure similarity instead of position, and a flat boundary can take any shape.",
    Settings,
    views={
        "landmarks": View(
            "Landmarks",
            landmarks.landmarks,
            "Each landmark raises or digs a Gaussian bump. The boundary is where their sum is 0.",
            task=None,
            controls=("sigma", "bias", "click"),
            more=("landmarks", "probe"),
        ),
        "lift": View(
            "Lift",
            lift.lift,
            "One more feature, the squared distance from the mean, lets a plane cut a circle.",
            task="binary",
            controls=("c", "scale"),
            more=("holdout",),
            defaults="dataset=circles&size=100&noise=0.12",
        ),
        "gram": View(
            "Gram matrix",
            gram.gram,
            "A similarity is a kernel only if no set of points ever gives a negative eigenvalue.",
            task=gram.task,
            controls=("kernel", "sigma", "degree", "k", "points"),
            more=("offset", "scale"),
            defaults="dataset=iris",
        ),
        "strings": View(
            "Strings",
            strings.strings,
            "Two strings are as similar as the substrings they share. That is all an SVM needs.",
            task=None,
            controls=("k", "c", "motif", "lines"),
            more=("strings", "length", "holdout", "seed"),
            defaults="holdout=0.3",
        ),
        "histograms": View(
            "Histograms",
            histograms.histograms,
            "Two histograms are compared bin by bin, and the bins' shares add up to the kernel.",
            task="binary",
            controls=("c", "first", "second", "bins"),
            more=("holdout",),
            defaults="dataset=three-or-eight&holdout=0.5&c=100",
        ),
    },
    presets=(
        Preset(
            "Three bumps",
            "",
            "As σ grows the two positive islands merge, and the probe between them turns positive.",
        ),
        Preset(
            "Rings",
            "view=lift",
            "No line parts the rings. The outer one rises higher, and a plane makes no error.",
        ),
        Preset(
            "Three species",
            "view=gram",
            "Similar flowers make three blocks on the diagonal, and no eigenvalue is negative.",
        ),
        Preset(
            "Not a kernel",
            "view=gram&kernel=distance&dataset=zero-one-two",
            "Distance on 0, 1, 2 has eigenvalues 2.73, −0.73 and −2: Mercer's condition fails.",
        ),
        Preset(
            "Hidden motif",
            "view=strings",
            "The SVM is never told the motif, yet its four heaviest substrings spell out GATTACA.",
        ),
        Preset(
            "3 or 8",
            "view=histograms",
            "From the ink in each row and column, both kernels get over 95% of held-out digits.",
        ),
    ),
)
