"""Nearest neighbours: the training examples that are most like a new one vote on its class."""

from functools import partial

from mlviz.learn import nearest_neighbours
from mlviz.learn.numerics.nearest import nearest_to_each
from mlviz.scenes.nearest_neighbors import views
from mlviz.scenes.nearest_neighbors.exercises import EXERCISES
from mlviz.scenes.nearest_neighbors.settings import TUNING, UNITS, Settings
from mlviz.settings.topic import Listing, Preset, Topic, View

_view = partial(
    View[Settings],
    task="classes",
    controls=("k", "scale"),
    more=("query", "holdout"),
    suit=[UNITS],
    source=lambda s: [
        Listing(nearest_neighbours.classify, nearest_to_each),
        Listing(nearest_neighbours.nearest, nearest_to_each),
        Listing(nearest_neighbours.distances, nearest_to_each),
    ],
    tuning=TUNING,
)

TOPIC = Topic(
    "nearest-neighbors",
    "The k training examples nearest to a query vote on its class.",
    Settings,
    defaults="dataset=moons&size=60&noise=0.45",
    views={
        "vote": _view(
            "The vote",
            views.vote,
            "The k training examples nearest to the query vote, and the largest class wins.",
        ),
        "k": _view(
            "Choosing k",
            views.choosing_k,
            "A small k follows single examples, and a large k smooths the decision boundary.",
            more=("holdout",),
            defaults="size=200&noise=0.55&holdout=0.5&k=15",
        ),
        "units": _view(
            "Feature scaling",
            views.units,
            "In raw units, the feature with the widest spread counts most in every distance.",
            defaults="dataset=customers&size=120&noise=0.2&holdout=0.4",
            suit=[],
        ),
    },
    presets=(
        Preset(
            "Five neighbours vote",
            "",
            "The query is a new example. Drag it across the boundary, and the vote changes.",
        ),
        Preset(
            "Three classes",
            "dataset=clusters&noise=0.7&k=7",
            "The vote needs no change for more classes. A tie goes to the first class.",
        ),
        Preset(
            "A smooth boundary",
            "view=k",
            "From k = 1 to 15, training accuracy falls and validation accuracy rises.",
        ),
        Preset(
            "Overfitting at k = 1",
            "view=k&k=1",
            "Training accuracy is 100%, and the islands round noisy examples cost accuracy in "
            "validation.",
        ),
        Preset(
            "Underfitting at a large k",
            "view=k&k=75",
            "Three quarters of the training set votes, so the shape of the moons is lost.",
        ),
        Preset(
            "Income drowns age",
            "view=units",
            "Age says most about the class, but in raw units the neighbours only match in income.",
        ),
    ),
    exercises=EXERCISES,
)
