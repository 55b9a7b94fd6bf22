"""Models side by side, and a search over their hyperparameters."""

from mlviz.data.dataset import Dataset
from mlviz.learn import validation
from mlviz.models.sweeps.search import cross_validate, sweep
from mlviz.player.scene import Changes
from mlviz.scenes.compare.catalogue import MODELS
from mlviz.scenes.compare.exercises import EXERCISES
from mlviz.scenes.compare.grid_search import grid_search, suit_size
from mlviz.scenes.compare.rivals import TUNING
from mlviz.scenes.compare.settings import Settings, axes_of
from mlviz.scenes.compare.side_by_side import side_by_side
from mlviz.scenes.compare.what_helps import suit_degree, what_helps
from mlviz.settings.kernels import suit_sigma
from mlviz.settings.topic import Listing, Preset, ReadyMade, Suiting, Topic, View


def _suit_sigma(s: Settings, data: Dataset) -> Changes:
    used = s.view == "models" or "sigma" in MODELS[s.model].hyperparameters
    return suit_sigma(s, data) if used else {}


_SUIT = Suiting(("sigma",), _suit_sigma)
_MORE = ("lam", "alpha", "depth", "steps", "holdout", "scale", "axes")

TOPIC = Topic(
    "compare",
    "Several models meet the same data, and cross-validation picks their hyperparameters.",
    Settings,
    defaults="dataset=moons&scale=true&sigma=0.5&lam=0.01&alpha=0.1&steps=100",
    views={
        "models": View(
            "Side by side",
            side_by_side,
            "Each model trains on the solid examples, and is validated on the hollow ones.",
            task="binary",
            controls=("sigma", "c", "degree", "shown"),
            more=("with_trees", "k", "tree_depth", "rounds", "width", *_MORE),
            defaults="size=200&noise=0.25&holdout=0.4&seed=1",
            suit=[_SUIT],
            source=lambda s: [Listing(validation.interleave)],
            tuning=TUNING,
        ),
        "helps": View(
            "What helps",
            what_helps,
            "What helps a plain line most: a better algorithm, better features or more examples?",
            task="binary",
            controls=("degree", "model", "sigma", "c", "width"),
            more=_MORE,
            defaults="dataset=circles&size=600&noise=0.2&holdout=0.5&degree=2",
            suit=[_SUIT, Suiting(("degree",), suit_degree)],
            source=lambda s: [Listing(validation.interleave)],
            tuning=TUNING,
        ),
        "sweep": View(
            "Grid search",
            ReadyMade(axes_of, grid_search),
            "Each pair is scored on examples that it was not trained on. Only the best is tested.",
            task="binary",
            controls=("model", "logistic_axes", "network_axes", "grid", "folds"),
            more=("c", "sigma", "degree", "width", "metric", *_MORE),
            defaults="size=120&noise=0.4",
            suit=[_SUIT, Suiting(("grid", "folds"), suit_size)],
            source=lambda s: [Listing(validation.k_fold), Listing(sweep), Listing(cross_validate)],
        ),
    },
    presets=(
        Preset(
            "Curves beat lines",
            "",
            "No line fits two moons: with enough examples, the two non-linear models win.",
        ),
        Preset(
            "A line is enough",
            "dataset=blobs&noise=0.3",
            "When a line is enough, a curve gains little: all five end within a few examples of "
            "each other.",
        ),
        Preset(
            "Squared features",
            "dataset=circles&noise=0.2&degree=2&shown=logistic",
            "With squared features, logistic regression draws a ring too. The two straight lines "
            "are left far behind.",
        ),
        Preset(
            "Neighbours and trees too",
            "with_trees=true",
            "Nearest neighbours, a tree and boosting can bend too, and all three beat the lines.",
        ),
        Preset(
            "Better features",
            "view=helps",
            "On few examples, logistic regression with squared features beats the Gaussian SVM. "
            "With more, the SVM catches up.",
        ),
        Preset(
            "More data",
            "view=helps&dataset=blobs&noise=0.5",
            "A plain line with all the examples beats the Gaussian SVM with only a few.",
        ),
        Preset(
            "Choose C and σ",
            "view=sweep",
            "A small σ draws islands round the examples, and a large one nearly a line. The best "
            "score lies between.",
        ),
        Preset(
            "Choose the degree and λ",
            "view=sweep&model=logistic&dataset=circles&noise=0.3&lam=0.1&seed=2",
            "Degree 1 fails at any λ. Degree 2 is all that rings need: higher degrees score less, "
            "even with the best λ.",
        ),
        Preset(
            "Choose α and the width",
            "view=sweep&model=network&dataset=xor&noise=0.1&size=150&grid=4&steps=40&alpha=0.032",
            "One hidden unit cannot learn XOR at any α. Four or eight can, unless α is too small.",
        ),
    ),
    exercises=EXERCISES,
)
