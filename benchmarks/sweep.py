"""A whole sweep against scikit-learn's `validation_curve` and `GridSearchCV`, in processor time.

Ours is `mlviz.sweep` and the encoding of its scene: reading the data, every fit, the training and
validation scores, the refit and a picture of each value. scikit-learn gets the same examples, folds
and values, scales inside each fold as we do, and draws nothing. The target is twice its speed.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from warnings import catch_warnings

import numpy as np
from sklearn.datasets import make_blobs, make_friedman1, make_moons
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import Lasso, LogisticRegression, Perceptron, Ridge
from sklearn.model_selection import GridSearchCV, KFold, validation_curve
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlviz
from benchmarks.timing import print_table
from mlviz.player.encoding import encode

USUAL_SIZE = 200
FOLDS = KFold(5, shuffle=True, random_state=0)
DECADES = np.logspace(-3, 3, 13).tolist()
FEWER = DECADES[2:12:2]
DEGREES = [1, 2, 3, 4, 5]

Values = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Case:
    name: str
    make_data: Callable[[int], Any]
    link: str
    values: Values
    estimator: Any
    their_values: Callable[[int], Values]  # for so many training examples
    degree: int = 1

    def pipeline(self) -> Pipeline:
        steps = [("scale", StandardScaler()), ("fit", self.estimator)]
        if self.degree > 1:
            steps.insert(0, ("terms", PolynomialFeatures(self.degree, include_bias=False)))
        return Pipeline(steps)


def moons(m: int) -> Any:
    return make_moons(m, noise=0.3, random_state=0)


def numbers(m: int) -> Any:
    X, y = make_friedman1(m, noise=1, random_state=0)
    return X[:, :2], y


def clusters(m: int) -> Any:
    return make_blobs(m, centers=4, cluster_std=2, random_state=0)


def inverses(values: Sequence[float]) -> list[float]:
    return [1 / value for value in values]


def cases() -> list[Case]:
    newton = LogisticRegression(solver="newton-cholesky")
    network = MLPClassifier(
        (4, 3), "tanh", learning_rate_init=0.03, max_iter=300, n_iter_no_change=300, random_state=0
    )
    gammas = [0.1, 0.3, 1, 3, 10]
    return [
        Case(
            "Ridge, λ",
            numbers,
            "regularization?degree=5",
            {"lam": DECADES},
            Ridge(),
            lambda m: {"fit__alpha": DECADES},
            degree=5,
        ),
        Case(
            "Ridge, degree and λ",
            numbers,
            "regularization",
            {"degree": DEGREES, "lam": FEWER},
            Ridge(),
            lambda m: {"terms__degree": DEGREES, "fit__alpha": FEWER},
            degree=5,
        ),
        Case(
            "Lasso, λ",
            numbers,
            "regularization?degree=5&penalty=l1",
            {"lam": DECADES},
            Lasso(),
            lambda m: {"fit__alpha": [lam / m for lam in DECADES]},
            degree=5,
        ),
        Case(
            "Logistic regression, λ",
            moons,
            "logistic-regression?degree=4&optimizer=newton",
            {"lam": DECADES},
            newton,
            lambda m: {"fit__C": inverses(DECADES)},
            degree=4,
        ),
        Case(
            "Logistic regression, degree and λ",
            moons,
            "logistic-regression?optimizer=newton",
            {"degree": DEGREES, "lam": FEWER},
            newton,
            lambda m: {"terms__degree": DEGREES, "fit__C": inverses(FEWER)},
            degree=4,
        ),
        Case(
            "Linear SVM, C",
            moons,
            "svm?kernel=linear",
            {"C": DECADES[:11]},
            SVC(kernel="linear"),
            lambda m: {"fit__C": DECADES[:11]},
        ),
        Case(
            "Gaussian SVM, C",
            moons,
            "svm?kernel=rbf&gamma=1",
            {"C": DECADES},
            SVC(gamma=1),
            lambda m: {"fit__C": DECADES},
        ),
        Case(
            "Gaussian SVM, C and γ",
            moons,
            "svm?kernel=rbf",
            {"C": FEWER, "gamma": gammas},
            SVC(),
            lambda m: {"fit__C": FEWER, "fit__gamma": gammas},
        ),
        Case(
            "Softmax, λ",
            clusters,
            "multiclass?strategy=softmax",
            {"lam": DECADES},
            newton,
            lambda m: {"fit__C": inverses(DECADES)},
        ),
        Case(
            "One-vs-all, λ",
            clusters,
            "multiclass?strategy=ova",
            {"lam": DECADES},
            OneVsRestClassifier(newton),
            lambda m: {"fit__estimator__C": inverses(DECADES)},
        ),
        Case(
            "Perceptron, η",
            moons,
            "perceptron",
            {"eta": FEWER[:4]},
            Perceptron(),
            lambda m: {"fit__eta0": FEWER[:4]},
        ),
        Case(
            "Neural network, λ",
            moons,
            "neural-network?layers=4,3&alpha=0.03&steps=300&batch_size=2000",
            {"lam": FEWER[:3]},
            network.set_params(batch_size=2000),
            lambda m: {"fit__alpha": FEWER[:3]},
        ),
        Case(
            "Nearest neighbours, k",
            moons,
            "nearest-neighbors",
            {"k": range(1, 26, 2)},
            KNeighborsClassifier(),
            lambda m: {"fit__n_neighbors": range(1, 26, 2)},
        ),
        Case(
            "Decision tree, depth",
            moons,
            "decision-tree",
            {"depth": range(1, 11)},
            DecisionTreeClassifier(),
            lambda m: {"fit__max_depth": range(1, 11)},
        ),
        Case(
            "AdaBoost, rounds",
            moons,
            "boosting",
            {"rounds": [1, 3, 10, 30]},
            AdaBoostClassifier(),
            lambda m: {"fit__n_estimators": [1, 3, 10, 30]},
        ),
    ]


def least_milliseconds(job: Callable[[], object]) -> float:
    """Run a job up to three times, or for two seconds, and return its least processor time."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def row(case: Case, m: int) -> list[object]:
    X, y = case.make_data(m)
    grid = case.their_values(m - m // FOLDS.n_splits)

    def ours() -> None:
        encode(mlviz.sweep(case.link, (X, y), case.values, FOLDS, scale=True))

    def theirs() -> None:
        if len(grid) == 2:
            GridSearchCV(case.pipeline(), dict(grid), cv=FOLDS).fit(X, y)
            return
        ((name, values),) = grid.items()
        validation_curve(case.pipeline(), X, y, param_name=name, param_range=values, cv=FOLDS)

    our_time = least_milliseconds(ours)
    their_time = least_milliseconds(theirs)
    return [case.name, m, our_time, their_time, their_time / our_time]


def main() -> None:
    header = ["Sweep", "examples", "ours, ms", "scikit-learn, ms", "times faster"]
    with catch_warnings(action="ignore"):
        print_table(
            header, (row(case, m) for case in cases() for m in (USUAL_SIZE, 10 * USUAL_SIZE))
        )
