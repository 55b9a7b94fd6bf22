"""`mlviz.animate` for 30 frames, against DecisionBoundaryDisplay with matplotlib's `to_jshtml`.

Both start from an unfitted estimator and end with HTML, and both evaluate a grid of 64 × 64.
matplotlib draws only the regions and the examples, at 640 × 480 pixels; mlviz also draws accuracy
and a confusion matrix, so it alone scores the examples.
The estimator's own time is that of a bare loop, which fits it
and scores the examples and the grid once a frame. Times are processor time, on one thread.
"""

import time
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlviz
from benchmarks.timing import print_table
from mlviz.player.export import scene_page

CASES = [
    (DecisionTreeClassifier, "max_depth", range(1, 31), (200, 20_000)),
    (LogisticRegression, "C", np.logspace(-3, 3, 30), (200, 20_000)),
    (KNeighborsClassifier, "n_neighbors", range(1, 31), (200, 20_000)),
    (SVC, "C", np.logspace(-2, 2, 30), (200,)),  # on 20,000 rows, its own fits take minutes
]
GRID = np.stack(np.meshgrid(np.linspace(-2, 3, 64), np.linspace(-2, 2, 64)), axis=2).reshape(-1, 2)


def alone(estimator: Any, name: str, values: Any, X: Any, y: Any) -> None:
    examples = np.concatenate([X, GRID])
    for value in values:
        fitted = clone(estimator).set_params(**{name: value}).fit(X, y)
        has_scores = hasattr(fitted, "decision_function")
        (fitted.decision_function if has_scores else fitted.predict_proba)(examples)


def with_mlviz(estimator: Any, name: str, values: Any, X: Any, y: Any) -> mlviz.Scene:
    return mlviz.animate(estimator, (X, y), over={name: values})


def with_matplotlib(estimator: Any, name: str, values: Any, X: Any, y: Any) -> str:
    figure = Figure()
    axes = figure.subplots()

    def draw(value: Any) -> None:
        axes.clear()
        fitted = clone(estimator).set_params(**{name: value}).fit(X, y)
        DecisionBoundaryDisplay.from_estimator(fitted, X, grid_resolution=64, ax=axes, alpha=0.4)
        axes.scatter(*X[:600].T, c=y[:600])  # as many as mlviz draws

    return FuncAnimation(figure, draw, list(values), init_func=list).to_jshtml()


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = job(*arguments)
    return 1000 * (time.process_time() - start), result


def compare(kind: type, name: str, values: Any, rows: int) -> list[object]:
    task = (kind(), name, values, *make_moons(rows, noise=0.25, random_state=0))
    rounds = []
    for _ in range(15 if rows <= 200 else 3):
        animating, scene = timed(with_mlviz, *task)
        writing, page = timed(scene_page, scene)
        rounds.append([timed(alone, *task)[0], animating, writing])
    own, animating, writing = np.median(rounds, axis=0).tolist()
    theirs, their_page = timed(with_matplotlib, *task)
    size = len(page.encode())
    times = [own, animating - own, writing, theirs, theirs / (animating + writing), theirs / own]
    return [kind.__name__, rows, *times, size // 1000, len(their_page) / size]


def main() -> None:
    matplotlib.use("agg")
    header = ["Estimator", "Rows", "Its own ms", "animate adds", "HTML adds", "matplotlib ms"]
    header += ["Times faster", "If mlviz took no time", "mlviz kB", "Times smaller"]
    jobs = [(kind, name, values, rows) for kind, name, values, sizes in CASES for rows in sizes]
    print_table(header, (compare(*job) for job in jobs))
