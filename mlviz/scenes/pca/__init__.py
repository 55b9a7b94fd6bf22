"""Principal component analysis: fewer features, along the directions of most variance."""

from mlviz.learn import pca
from mlviz.scenes.pca.components import rebuild, scree
from mlviz.scenes.pca.exercises import EXERCISES
from mlviz.scenes.pca.settings import BEST_ANGLE, IMAGES, TUNING, Settings
from mlviz.scenes.pca.turning import turning_line
from mlviz.settings.topic import Listing, Preset, Topic, View

TOPIC = Topic(
    "pca",
    "A few new features, each a mix of the old ones, keep most of the variance.",
    Settings,
    defaults="dataset=cloud&size=60&noise=0.35",
    views={
        "line": View(
            "A turning line",
            turning_line,
            "The line with the most variance along it has the smallest perpendicular residuals.",
            task="unlabelled",
            controls=("angle", "scale"),
            more=("k", "holdout"),
            suit=[BEST_ANGLE],
            source=lambda s: [Listing(pca.variance_along), Listing(pca.principal_components)],
            tuning=TUNING,
        ),
        "scree": View(
            "Scree plot",
            scree,
            "Each component is a mix of the features, and explains no more than the one before.",
            task="unlabelled",
            controls=("k", "scale"),
            more=("holdout",),
            defaults="dataset=cancer&scale=true",
            source=lambda s: [Listing(pca.principal_components), Listing(pca.project)],
            tuning=TUNING,
        ),
        "rebuild": View(
            "Reconstruction",
            rebuild,
            "An example is rebuilt from k numbers: it is the mean, plus some of each component.",
            task="unlabelled",
            controls=("k", "scale"),
            more=("images", "holdout"),
            defaults="dataset=digits&k=12&images=rows",
            suit=[IMAGES],
            source=lambda s: [Listing(pca.project), Listing(pca.reconstruct)],
            tuning=TUNING,
        ),
    },
    presets=(
        Preset(
            "PCA is not regression",
            "",
            "PCA shortens perpendicular residuals. Regression shortens upright ones instead.",
        ),
        Preset(
            "No direction stands out",
            "dataset=circles&noise=0.1",
            "Round data varies about equally at every angle, so any line loses about half.",
        ),
        Preset(
            "Thirty features in two",
            "view=scree",
            "Two components keep 63% of the variance. They nearly separate the classes, "
            "with no labels.",
        ),
        Preset(
            "PCA needs feature scaling",
            "view=scree&dataset=penguins&scale=false&k=1",
            "In grams, body mass has nearly all the variance, so the first component is just that.",
        ),
        Preset(
            "Digits from 12 numbers",
            "view=rebuild",
            "Each digit has 64 pixels, but 12 components are enough to read it.",
        ),
    ),
    exercises=EXERCISES,
)
