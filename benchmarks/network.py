"""An 8,8,8 tanh network on the spiral, by full-batch Adam, against scikit-learn's MLPClassifier.

"With frames" is the loop behind the picture: every step, and at each of 60 frames the loss on all
the rows and the output on a 60 x 60 grid. scikit-learn runs it with `partial_fit`. "Fit only" is
our training against one call of `fit`, which records nothing. Our passes are in single precision,
so scikit-learn is timed on both its usual float64 and on float32.

The last table is the Spiral preset, from link to encoded scene, and then from a change of seed to
the picture in a browser.
"""

import time
import warnings
from collections.abc import Iterator
from itertools import product, starmap

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import mlviz
from benchmarks.timing import milliseconds, print_table
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.live import links
from mlviz.models.frames import MOST_FRAMES, thin
from mlviz.player.encoding import encode
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.neural_network.settings import network_of
from mlviz.scenes.neural_network.training import train
from mlviz.settings import loading
from tools.driver import PROJECTOR, Screen, app_server, chromium

SPIRAL = "neural-network?dataset=spiral&layers=8,8,8"


def compare(m: int, precision: type) -> list[object]:
    s = links.parse(f"{SPIRAL}&size={m}&batch_size={m}&holdout=0")[1]
    data = loading.load(s, "any")
    grid, frames, scaler = Plane(data, 60).grid, set(thin(s.steps, MOST_FRAMES)), fit_scaler(data.X)
    X: Array = scaler(data.X).astype(precision)
    scaled_grid: Array = scaler(grid).astype(precision)

    def classifier() -> MLPClassifier:
        limits = {"batch_size": m, "max_iter": s.steps, "n_iter_no_change": s.steps}
        return MLPClassifier(
            s.layers, "tanh", alpha=0, learning_rate_init=s.alpha, shuffle=False, **limits
        )

    def ours() -> object:
        return train(s, data).scores(grid)

    def theirs() -> object:
        network, kept = classifier(), []
        for step in range(s.steps):
            network.partial_fit(X, data.y, classes=[0, 1])
            if step in frames or step == s.steps - 1:
                h = network.predict_proba(X)[np.arange(m), data.y]
                kept.append((-np.log(h + 1e-30).mean(), network.predict_proba(scaled_grid)))
        return kept

    a, b, c, d = milliseconds(
        ours, theirs, lambda: network_of(s).fit(data), lambda: classifier().fit(X, data.y), budget=6
    )
    return [m, precision.__name__, a, b, b / a, c, d, d / c]


def spirals() -> Iterator[list[object]]:
    with app_server() as url, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
        screen = Screen(page, url).open(f"{SPIRAL}&seed=10").on("neural-network")
        screen.field("seed")
        for seed in range(10):
            start = time.perf_counter()
            scene = mlviz.run(f"{SPIRAL}&seed={seed}")
            size, computed = len(encode(scene)), time.perf_counter()
            with screen.new_scene():
                screen.set("seed", str(seed))
            times = 1000 * (computed - start), 1000 * (time.perf_counter() - computed)
            yield [seed, f"{scene.result['heldout_accuracy']:.1%}", size // 1000, *times]


def main() -> None:
    header = [
        "m",
        "their data",
        "with frames, ms",
        "scikit-learn",
        "ratio",
        "fit only, ms",
        "scikit-learn",
        "ratio",
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        print_table(header, starmap(compare, product((200, 20_000), (np.float64, np.float32))))
    print_table(["seed", "held-out accuracy", "kB", "scene, ms", "on screen, ms"], spirals())
