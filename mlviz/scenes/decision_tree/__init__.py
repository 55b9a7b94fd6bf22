"""Decision trees: questions about one column at a time, and forests of such trees."""

from mlviz.learn import tree
from mlviz.learn.numerics.forest import grow_all
from mlviz.scenes.decision_tree.exercises import EXERCISES
from mlviz.scenes.decision_tree.growing import forest, growing
from mlviz.scenes.decision_tree.settings import BEST_SPLIT, TUNING, Settings
from mlviz.scenes.decision_tree.splitting import one_split
from mlviz.settings.topic import Listing, Preset, Topic, View

_GROW = [Listing(tree.grow, grow_all), Listing(tree.best_split, grow_all)]
_NOISY = "size=240&noise=0.55&holdout=0.5&depth=20"

TOPIC = Topic(
    "decision-tree",
    "A tree asks about one feature at a time, and a forest averages many trees.",
    Settings,
    defaults="dataset=moons&size=120&noise=0.3&holdout=0.3",
    views={
        "tree": View(
            "Growing a tree",
            growing,
            "Each split asks about one feature, and is chosen to make its branches purest.",
            task="classes",
            controls=("depth", "criterion"),
            more=("trees", "traced", "holdout"),
            source=lambda s: [*_GROW, Listing(tree.IMPURITIES[s.criterion])],
            tuning=TUNING,
        ),
        "split": View(
            "Choosing a split",
            one_split,
            "The gain is the fall in impurity. A tree takes the split with the greatest gain.",
            task="classes",
            controls=("below", "criterion"),
            more=("column", "holdout"),
            defaults="size=40&holdout=0&below=0.375",
            suit=BEST_SPLIT,
            source=lambda s: [
                Listing(tree.gain),
                Listing(tree.IMPURITIES[s.criterion]),
                Listing(tree.threshold_splits),
            ],
        ),
        "forest": View(
            "A forest",
            forest,
            "Each tree is grown on its own bootstrap sample, and the forest averages them.",
            task="classes",
            controls=("trees", "depth", "criterion"),
            more=("holdout",),
            defaults="dataset=circles&size=400&noise=0.35&holdout=0.7&depth=20&trees=30",
            source=lambda s: [Listing(tree.bootstrap), *_GROW],
            tuning=TUNING,
        ),
    },
    presets=(
        Preset(
            "Three questions deep",
            "",
            "Each split cuts one box in two. Each box is one leaf of the tree.",
        ),
        Preset(
            "Pure leaves overfit",
            _NOISY,
            "Training accuracy climbs to 100%, but validation accuracy was higher early on.",
        ),
        Preset(
            "A tree on words",
            "dataset=picnics&criterion=entropy&holdout=0",
            "A column of words has a branch for each word. The sky is asked about first.",
        ),
        Preset(
            "The best threshold",
            "view=split",
            "The gain is greatest where the threshold leaves each side mostly in one class.",
        ),
        Preset(
            "Information gain of words",
            "view=split&dataset=picnics&criterion=entropy",
            "Of the three columns, the sky lowers the entropy most.",
        ),
        Preset(
            "More trees do not overfit",
            "view=forest",
            "Each deep tree overfits in its own way. Their mean does better, and then levels off.",
        ),
    ),
    exercises=EXERCISES,
)
