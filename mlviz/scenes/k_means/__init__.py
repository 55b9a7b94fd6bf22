"""k-means: clusters, by assigning examples and moving centres in turn."""

from mlviz.learn import k_means
from mlviz.scenes.k_means.elbow import elbow
from mlviz.scenes.k_means.exercises import EXERCISES
from mlviz.scenes.k_means.settings import AFFORDABLE, TUNING, Settings
from mlviz.scenes.k_means.steps import assign_and_move
from mlviz.settings.topic import Listing, Preset, Topic, View

TOPIC = Topic(
    "k-means",
    "With no labels, centres and examples take turns until the clusters settle.",
    Settings,
    defaults="dataset=clusters&size=150&noise=0.45",
    views={
        "steps": View(
            "Assign and move",
            assign_and_move,
            "Examples join their nearest centre, and centres move to their mean. Neither raises J.",
            task="unlabelled",
            controls=("k", "init"),
            more=("restarts", "steps", "start", "scale", "holdout"),
            suit=[AFFORDABLE],
            source=lambda s: [
                Listing(k_means.k_means),
                Listing(k_means.assign),
                Listing(k_means.move),
            ],
            tuning=TUNING,
        ),
        "elbow": View(
            "Choosing k",
            elbow,
            "More clusters lower the cost J, so the lowest J cannot choose k. The silhouette can.",
            task="unlabelled",
            controls=("k", "restarts"),
            more=("init", "steps", "scale", "holdout"),
            defaults="classes=4&k=4&noise=0.25&init=spread&restarts=2",
            suit=[AFFORDABLE],
            source=lambda s: [Listing(k_means.silhouette), Listing(k_means.k_means)],
            tuning=TUNING,
        ),
    },
    presets=(
        Preset("Three clusters", "", "Assigning and moving take turns, until no example changes."),
        Preset(
            "A bad start",
            "classes=4&k=4&noise=0.1&start=2.5,1.8,3,0,-0.5,0.2,1.5,-2.8",
            "Two centres share one group, while one centre covers two groups. No step mends that.",
        ),
        Preset(
            "Rings defeat it",
            "dataset=circles&noise=0.1&k=2",
            "The border between two centres is straight, so each cluster takes half of both rings.",
        ),
        Preset(
            "An empty cluster",
            "start=-1,0,1,0,4,-3",
            "Centre 3 is the nearest to no example, so it never moves.",
        ),
        Preset(
            "Units decide the clusters",
            "dataset=penguins&init=spread&restarts=5",
            "Body mass, in grams, outweighs every other feature. Try feature scaling.",
        ),
        Preset(
            "A clear elbow",
            "view=elbow",
            "J falls steeply until k = 4, and slowly after it. The silhouette peaks there too.",
        ),
        Preset(
            "The silhouette and the labels differ",
            "view=elbow&dataset=iris&k=2",
            "There are three species, but two of them touch, so the silhouette prefers k = 2.",
        ),
    ),
    exercises=EXERCISES,
)
