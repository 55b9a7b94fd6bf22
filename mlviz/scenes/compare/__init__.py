"""Models side by side, and a search over their settings."""

from mlviz.scenes.compare.heat_map import heat_map
from mlviz.scenes.compare.settings import Settings
from mlviz.scenes.compare.side_by_side import side_by_side
from mlviz.settings.topic import Preset, Topic, View

TOPIC = Topic(
    "compare",
    "Five models meet the same data, and cross-validation picks their settings.",
    Settings,
    defaults="dataset=moons&scale=true&sigma=0.5&lam=0.01&alpha=0.1&steps=100",
    views={
        "models": View(
            "Side by side",
            side_by_side,
            "Each model trains on the same solid points, and is scored on the same hollow ones.",
            task="binary",
            controls=("sigma", "c", "degree", "width"),
            more=("lam", "alpha", "depth", "steps", "holdout", "scale"),
            defaults="size=200&noise=0.25&holdout=0.4&seed=1",
        ),
        "sweep": View(
            "Sweep",
            heat_map,
            "Each pair of settings is scored on rows that it did not train on. Only the winner "
            "meets the test rows.",
            task="binary",
            controls=("model", "logistic_axes", "network_axes", "grid", "folds"),
            more=(
                "c",
                "sigma",
                "degree",
                "lam",
                "alpha",
                "width",
                "depth",
                "steps",
                "holdout",
                "scale",
            ),
            defaults="size=120&noise=0.4",
        ),
    },
    presets=(
        Preset(
            "Moons",
            "",
            "No line fits two moons. With enough rows, the two models that can bend beat all "
            "three lines.",
        ),
        Preset(
            "Blobs",
            "dataset=blobs&noise=0.3",
            "When a line is enough, bending gains little: all five end within a few rows of "
            "each other.",
        ),
        Preset(
            "Rings",
            "dataset=circles&noise=0.2&degree=2",
            "With squared features, logistic regression draws a ring too. The two straight lines "
            "are left far behind.",
        ),
        Preset(
            "C and σ",
            "view=sweep",
            "A small σ draws islands round the points, and a large one nearly a line. The best "
            "score lies between.",
        ),
        Preset(
            "Degree and λ",
            "view=sweep&model=logistic&dataset=circles&noise=0.3&lam=0.1&seed=2",
            "Degree 1 fails at any λ. Degree 2 is all that rings need: higher degrees score less, "
            "even with the best λ.",
        ),
        Preset(
            "α and width",
            "view=sweep&model=network&dataset=xor&noise=0.1&size=150&grid=4&steps=40&alpha=0.032",
            "One hidden unit cannot learn XOR at any α. Four or eight can, unless α is too small.",
        ),
    ),
)
