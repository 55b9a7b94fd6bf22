"""k-means, PCA and anomaly detection, against scikit-learn doing the same work.

That is the fit, and then for each frame what its picture needs: a grid of 64 × 64 for k-means and
for anomalies, and for PCA 600 examples rebuilt from k components. scikit-learn's KMeans keeps no
history, so it is run a step at a time. Its density is a GaussianMixture of one component, and both
sides score the grid once and then apply each ε. Times are processor time, on one thread.
"""

import time
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np
from sklearn import cluster, decomposition, mixture

from benchmarks.timing import print_table
from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.learn.run import Array
from mlviz.models.anomaly import Detector
from mlviz.models.frames import over_steps, over_values
from mlviz.models.k_means import KMeans
from mlviz.models.pca import PCA

Job = Callable[[], object]
KNOBS = {"seed": 0, "noise": 0.45, "classes": 3, "skew": 0.05}


def grid_over(data: Dataset) -> tuple[Array, Array, Array]:
    x, y = (np.linspace(*data.extent[j], 64) for j in range(2))
    return x, y, np.stack(np.meshgrid(x, y), axis=2).reshape(-1, 2)


def k_means(times: int) -> tuple[Dataset, Job, Job]:
    data = CATALOGUE["clusters"].load({**KNOBS, "size": 150 * times})
    x, y, grid = grid_over(data)
    start = data.X[[0, 3, 6]]
    model = KMeans(3, tuple(start.ravel()))
    steps = len(model.fit(data).steps) - 1

    def theirs() -> None:
        centres = start
        for _ in range(steps):
            fitted = cluster.KMeans(3, init=centres, n_init=1, max_iter=1).fit(data.X)
            fitted.predict(grid)
            centres = fitted.cluster_centers_

    return data, lambda: over_steps(model, data).grid_scores(x, y, data.X[0]), theirs


def pca(times: int) -> tuple[Dataset, Job, Job]:
    cancer = CATALOGUE["cancer"].load(KNOBS)
    data = cancer.take(np.tile(np.arange(cancer.m), times))
    drawn = data.X[:600]
    ks = range(1, data.n + 1)

    def ours() -> None:
        fits = PCA().path("k", ks, data)
        Z = fits[-1].learned.transform(drawn)
        for k, fit in zip(ks, fits, strict=True):
            fit.learned.inverse_transform(Z[:, :k])

    def theirs() -> None:
        fitted = decomposition.PCA().fit(data.X)
        Z = fitted.transform(drawn)
        for k in ks:
            fitted.inverse_transform(Z * (np.arange(data.n) < k))

    return data, ours, theirs


def anomalies(times: int) -> tuple[Dataset, Job, Job]:
    data = CATALOGUE["engines"].load({**KNOBS, "size": 300 * times})
    x, y, grid = grid_over(data)
    epsilons = np.logspace(-7, -1, 30)

    def ours() -> object:
        frames = over_values(Detector(0.1, "full"), "epsilon", epsilons.tolist(), data)
        return frames.grid_scores(x, y, data.X[0]) > -np.log(frames.places)[:, None]

    def theirs() -> object:
        fitted = mixture.GaussianMixture(init_params="random").fit(data.X)
        return fitted.score_samples(grid) < np.log(epsilons)[:, None]

    return data, ours, theirs


def processor_milliseconds(job: Job) -> float:
    taken = []
    for _ in range(15):
        start = time.process_time()
        job()
        taken.append(1000 * (time.process_time() - start))
    return median(taken)


def rows() -> Iterator[list[object]]:
    for case in (k_means, pca, anomalies):
        for times in (1, 100):
            data, *jobs = case(times)
            ours, theirs = map(processor_milliseconds, jobs)
            yield [case.__name__, data.m, ours, theirs, theirs / ours]


def main() -> None:
    print_table(["Model", "Examples", "mlviz, ms", "scikit-learn, ms", "Times as fast"], rows())
