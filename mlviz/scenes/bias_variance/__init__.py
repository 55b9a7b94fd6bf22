"""Diagnosing a model: learning and validation curves, refits, remedies and the split."""

from mlviz.scenes.bias_variance import curves, refits, remedies, splitting
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings.topic import Preset, Topic, View

_MODEL = ("degree", "lam")
_MORE = ("holdout", "scale", "spare")

TOPIC = Topic(
    "bias-variance",
    "Is a model too simple or too flexible? Its errors say which, and what to try next.",
    Settings,
    defaults="dataset=curve&size=200&noise=0.3&seed=8&holdout=0.5&scale=true",
    views={
        "learning": View(
            "Learning curve",
            curves.learning,
            "One model, fitted to more and more rows. A gap means variance; a high floor, bias.",
            task="any",
            controls=_MODEL,
            more=("rows", "goal", *_MORE),
        ),
        "degree": View(
            "Degree",
            curves.degree,
            "A higher degree follows the training rows more closely. Validation says when to stop.",
            task="any",
            controls=(*_MODEL, "rows"),
            more=("goal", *_MORE),
            defaults="rows=20&degree=9",
        ),
        "penalty": View(
            "Penalty",
            curves.penalty,
            "A larger λ trades variance for bias. The errors drawn leave the penalty out.",
            task="any",
            controls=("lam", "degree", "rows"),
            more=("goal", *_MORE),
            defaults="rows=20&degree=10&lam=0.1",
        ),
        "refits": View(
            "Refits",
            refits.refits,
            "Bias is how far the average fit is from the truth; variance, how far fits spread.",
            task="any",
            controls=("degree", "rival", "lam", "rows"),
            more=("refits", *_MORE),
            defaults="rows=30&degree=7",
        ),
        "remedies": View(
            "Remedies",
            remedies.remedies,
            "Read the diagnosis, then guess which remedy will help. Each button tries one.",
            task="any",
            controls=(*_MODEL, "rows", "spare"),
            more=("remedy", "goal", "holdout", "scale"),
            defaults="dataset=two-causes&noise=0.2&seed=6&spare=1&rows=20&degree=9&lam=0.001",
        ),
        "split": View(
            "Split",
            splitting.splitting,
            "The same rows, dealt into three parts: at random on the left, in order on the right.",
            task="any",
            controls=(*_MODEL, "holdout", "sort"),
            more=("rows", "scale", "spare"),
            defaults="size=100&holdout=0.4",
        ),
    },
    presets=(
        Preset(
            "High bias",
            "degree=1",
            "A line cannot bend: its two errors meet far above the noise, and stay there.",
        ),
        Preset(
            "High variance",
            "degree=12&lam=0.0001&rows=30&seed=9",
            "Degree 12 on 30 rows: training error below the noise, validation error far above.",
        ),
        Preset(
            "Two bundles",
            "view=refits",
            "The lines agree and are all wrong. The curves scatter, but their average is close.",
        ),
        Preset(
            "Data helps",
            "view=remedies",
            "High variance: five times the rows close over half the gap between the two errors.",
        ),
        Preset(
            "Data does not",
            "view=remedies&degree=1&rows=50&size=500&lam=0",
            "High bias: five times the rows change almost nothing. Now try polynomial terms.",
        ),
        Preset(
            "Two classes",
            "view=degree&dataset=circles&noise=0.35&size=300&rows=40&degree=2&lam=0.01",
            "No line can part two rings. Degree 2 can, and higher degrees gain nothing.",
        ),
        Preset(
            "Sorted file",
            "view=split&dataset=blobs&noise=0.3&holdout=0.5&degree=1&lam=1",
            "Sorted and not shuffled, training sees one class, and every test row is wrong.",
        ),
    ),
)
