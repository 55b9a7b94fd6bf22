"""The fit and a 64 x 64 grid for each frame, against scikit-learn doing the same work.

The data is moons with noise 0.4, at the usual size and at 100 times it. Times are the least
processor time of three runs, on one thread. scikit-learn fits a tree for each number of leaves and
a search for each k, as it has no other way to give those frames; its forest and its AdaBoost are
fitted once.
"""

import time
from collections.abc import Callable

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import print_table
from mlviz.data.dataset import Dataset
from mlviz.data.sets.generated import moons
from mlviz.learn.run import Array
from mlviz.models.boosting import AdaBoost
from mlviz.models.frames import Frames, of_fits, over_steps
from mlviz.models.nearest_neighbours import NearestNeighbours
from mlviz.models.tree import DecisionTree, Forest

TICKS = np.linspace(-3, 3, 64)
GRID = np.column_stack([axis.ravel() for axis in np.meshgrid(TICKS, TICKS)])
KS = range(1, 16)
DEPTH = 3
TREES = 30
ROUNDS = 50


def our_neighbours(data: Dataset) -> Frames:
    return of_fits(NearestNeighbours().at_each_k(KS, data), "k", KS, data)


def their_neighbours(data: Dataset) -> list[Array]:
    return [KNeighborsClassifier(k).fit(data.X, data.y).predict_proba(GRID) for k in KS]


def their_tree(data: Dataset) -> list[Array]:
    whole = DecisionTreeClassifier(max_depth=DEPTH).fit(data.X, data.y)
    grids = [whole.predict_proba(GRID)]
    for leaves in range(2, whole.get_n_leaves()):
        tree = DecisionTreeClassifier(max_depth=DEPTH, max_leaf_nodes=leaves)
        grids.append(tree.fit(data.X, data.y).predict_proba(GRID))
    return grids


def their_forest(data: Dataset) -> Array:
    forest = RandomForestClassifier(TREES, max_depth=20, max_features=None).fit(data.X, data.y)
    return np.cumsum([tree.predict_proba(GRID) for tree in forest.estimators_], axis=0)


def their_boosting(data: Dataset) -> list[Array]:
    boosted = AdaBoostClassifier(n_estimators=ROUNDS).fit(data.X, data.y)
    return list(boosted.staged_decision_function(GRID))


JOBS: dict[str, tuple[Callable[[Dataset], Frames], Callable[[Dataset], object]]] = {
    "Neighbours, k = 1 to 15": (our_neighbours, their_neighbours),
    "Tree of depth 3": (lambda data: over_steps(DecisionTree(depth=DEPTH), data), their_tree),
    "Forest of 30": (lambda data: over_steps(Forest(trees=TREES), data), their_forest),
    "AdaBoost, 50 rounds": (lambda data: over_steps(AdaBoost(ROUNDS), data), their_boosting),
}


def least_milliseconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def compare(name: str, m: int) -> list[object]:
    data = moons(np.random.default_rng(0), m, 0.4)
    ours, theirs = JOBS[name]
    mine = least_milliseconds(lambda: ours(data).grid_scores(TICKS, TICKS, np.zeros(2)))
    other = least_milliseconds(lambda: theirs(data))
    return [name, m, mine, other, other / mine]


def main() -> None:
    rows = (compare(name, m) for name in JOBS for m in (100, 10_000))
    print_table(["Model", "Examples", "Ours, ms", "scikit-learn, ms", "Times as fast"], rows)
