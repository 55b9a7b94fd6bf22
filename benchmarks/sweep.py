"""A 7 x 7 five-fold sweep on 200 points of the moons, against scikit-learn's GridSearchCV.

Ours is the whole scene: 245 fits, the refit, 49 boundaries and the encoding. GridSearchCV gets
the same rows, folds and values, standardises inside each fit as we do, and draws nothing. The
target is 2,000 ms. Held-out test rows come on top of the 200 that are cross-validated.
"""

from typing import Any
from warnings import catch_warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

import mlviz
from benchmarks.timing import milliseconds, print_table
from mlviz.data.split import folds
from mlviz.live import links
from mlviz.player.encoding import encode
from mlviz.settings import loading

LINK = "compare?view=sweep&dataset=moons&size=250&holdout=0.2&grid=7&folds=5&model="


def rival(model: str, values: dict[str, list[Any]], steps: int) -> tuple[Pipeline, dict[str, Any]]:
    """The same model in scikit-learn, and the same grid in its terms."""
    if model == "gaussian":
        grid = {"fit__C": values["c"], "fit__gamma": [0.5 / s**2 for s in values["sigma"]]}
        return Pipeline([("scale", StandardScaler()), ("fit", SVC())]), grid
    if model == "logistic":
        grid = {"terms__degree": values["degree"], "fit__C": [1 / lam for lam in values["lam"]]}
        fit = LogisticRegression(solver="newton-cholesky")
        terms = PolynomialFeatures(include_bias=False)
        return Pipeline([("terms", terms), ("scale", StandardScaler()), ("fit", fit)]), grid
    grid = {"fit__learning_rate_init": values["alpha"], "fit__hidden_layer_sizes": values["width"]}
    fit = MLPClassifier(activation="tanh", max_iter=steps, n_iter_no_change=steps, random_state=0)
    return Pipeline([("scale", StandardScaler()), ("fit", fit)]), grid


def row(model: str) -> list[object]:
    link = LINK + model
    s, result = links.parse(link)[1], mlviz.run(link).result
    train = loading.load(s, "binary").train
    split = PredefinedSplit(folds(train, s.folds, s.seed))
    search = GridSearchCV(*rival(model, result["values"], s.steps), cv=split)
    ours, theirs = milliseconds(
        lambda: encode(mlviz.run(link)), lambda: search.fit(train.X, train.y), repeats=3
    )
    best = (f"{100 * score:.1f}%" for score in (np.max(result["scores"]), search.best_score_))
    return [f"{model}: {' and '.join(result['values'])}", ours, theirs, theirs / ours, *best]


def main() -> None:
    header = ["Sweep", "ours, ms", "scikit-learn, ms", "times faster", "our best", "its best"]
    with catch_warnings(action="ignore", category=ConvergenceWarning):
        print_table(header, map(row, ("gaussian", "logistic", "network")))
