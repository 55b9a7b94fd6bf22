"""The settings of the decision-tree page, and the models that they name."""

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.tree import first_best
from mlviz.models import training
from mlviz.models.columns import columns_of
from mlviz.models.first_split import Candidates, candidates, root_gains
from mlviz.models.tree import DecisionTree, Forest
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, evenly, integer, number
from mlviz.settings.topic import Suiting, Tuning
from mlviz.words import later, say

TOO_MUCH = later("Use fewer trees, examples or features, or a smaller depth.")


class Settings(PageSettings):
    """The settings of the decision-tree page."""

    depth: int = integer(
        3,
        "Maximum depth",
        1,
        100,
        range(1, 21),
        help="The hyperparameter that limits how many questions lead from the root to a leaf.",
    )
    criterion: str = choice(
        "gini",
        "Impurity",
        {"gini": "Gini", "entropy": "Entropy"},
        help="How mixed a node's classes are. The fall in entropy is called the information gain.",
    )
    trees: int = integer(
        1,
        "Trees",
        1,
        1000,
        by_ratio(1, 200),
        help="In a forest, each tree is grown on its own bootstrap sample of the training set.",
    )
    traced: int = integer(
        1,
        "Example to follow",
        1,
        200_000,
        range(1, 101),
        help="The number of the training example whose path is shown. Past the last, the count "
        "starts again.",
        when=lambda s: s.trees == 1,
    )
    column: int = integer(
        1,
        "Column to split",
        1,
        100_000,
        range(1, 5),
        help="Its number among the chosen columns. A click on a column's bar chooses it too.",
        placed=True,
    )
    below: float = number(
        0.5,
        "Share below the threshold",
        0,
        1,
        evenly(0, 1, 0.01),
        help="Places the threshold, by the share of the training examples that lie below it.",
    )


def model_of(s: Settings) -> DecisionTree | Forest:
    """Return the model that the settings name."""
    if s.view == "forest" or s.trees > 1 or "trees" in s.swept:
        return Forest(s.criterion, s.depth, s.trees, s.seed)
    return DecisionTree(s.criterion, s.depth)


def candidates_of(s: Settings, train: Dataset) -> Candidates:
    """Return the splits on the column that the settings name."""
    columns = columns_of(train)
    if s.column > len(columns):
        raise SettingError("column", say("column can be at most {n} here.", n=len(columns)))
    return candidates(columns[s.column - 1], train, s.criterion)


def afford_first_split(train: Dataset) -> None:
    """Refuse data on which even the root's split is too much work."""
    training.afford(training.work_of(DecisionTree(depth=3), train), say(TOO_MUCH))


def _best_column(s: Settings, data: Dataset) -> Changes:
    afford_first_split(data.train)
    return {"column": first_best(root_gains(data.train, s.criterion)) + 1}


def _best_threshold(s: Settings, data: Dataset) -> Changes:
    splits = candidates_of(s, data.train)
    if splits.column.words:
        return {}
    return {"below": splits.split(splits.best).share_below}


BEST_SPLIT = [
    Suiting[Settings](["column"], _best_column),
    Suiting[Settings](["below"], _best_threshold),
]
TUNING = Tuning[Settings](
    lambda s, data: model_of(s), ("depth", "trees", "criterion"), ignores=("traced",)
)
