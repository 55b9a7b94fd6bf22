"""k-means: assign each example to its nearest centre, move each centre to its examples' mean."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array, Stop, Tick, quietly


@dataclass(frozen=True)
class Clustering:
    """A run of k-means. Row t of `centres` and of `costs` is the state after t steps."""

    centres: Array  # (steps + 1, k, n)
    costs: Array  # J, with every example assigned to the nearest of those centres
    labels: Array  # each example's cluster at the end
    stop: Stop
    had_empty_cluster: bool


def squared_distances(X: Array, centres: Array) -> Array:
    """Return ‖x − μ‖² from each centre to each example: (k, m)."""
    distances = np.zeros((len(centres), len(X)))
    for j in range(X.shape[1]):
        distances += (X[:, j] - centres[:, j, None]) ** 2
    return distances


def assign(X: Array, centres: Array) -> tuple[Array, Array]:
    """Return each example's nearest centre, the first of any tie, and its squared distance."""
    distances = squared_distances(X, centres)
    return distances.argmin(axis=0), distances.min(axis=0)


def move(X: Array, labels: Array, centres: Array) -> Array:
    """Move each centre to the mean of its examples. One that has none stays where it is."""
    is_member = labels == np.arange(len(centres))[:, None]
    sizes = is_member.sum(axis=1, keepdims=True)
    means = is_member @ X / np.maximum(sizes, 1)
    return np.where(sizes > 0, means, centres)


def k_means(X: Array, start: Array, steps: int, tick: Tick = quietly) -> Clustering:
    """Assign and move in turn, until no example changes its cluster or the steps run out."""
    centres = [start]
    labels, distances = assign(X, start)
    costs = [distances.mean()]
    had_empty_cluster = has_empty_cluster(labels, len(start))
    stop: Stop = "max-steps"
    for step in range(steps):
        tick(step / steps)
        centres.append(move(X, labels, centres[-1]))
        previous = labels
        labels, distances = assign(X, centres[-1])
        costs.append(distances.mean())
        if np.array_equal(labels, previous):
            stop = "converged"
            break
        had_empty_cluster |= has_empty_cluster(labels, len(start))
    return Clustering(np.array(centres), np.array(costs), labels, stop, had_empty_cluster)


def has_empty_cluster(labels: Array, k: int) -> bool:
    """Say whether some centre is the nearest to no example."""
    return bool(np.count_nonzero(np.bincount(labels)) < k)


def random_start(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Pick k examples as the first centres. They repeat only if there are fewer than k."""
    return np.asarray(X[np.resize(rng.permutation(len(X)), k)])


def spread_start(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Pick the first centres by k-means++, which favours examples far from those picked so far.

    A few candidates are drawn for each centre, and the one that lowers J most is kept.
    """
    picked = [rng.integers(len(X))]
    nearest = squared_distances(X, X[picked])[0]
    for _ in range(k - 1):
        running_total = nearest.cumsum()
        candidates = running_total.searchsorted(rng.random(3) * running_total[-1])
        nearest_with = np.minimum(nearest, squared_distances(X, X[candidates]))
        best = nearest_with.sum(axis=1).argmin()
        picked.append(candidates[best])
        nearest = nearest_with[best]
    return np.asarray(X[picked])


def silhouette(distances: Array, labels: Array) -> float:
    """Return the mean of (b − a)/max(a, b), given the distance between every two examples.

    a is an example's mean distance to the rest of its cluster, and b that to the nearest other
    cluster. An example that is alone counts as 0. With one cluster the result is nan.
    """
    is_member = labels == np.unique(labels)[:, None]
    if len(is_member) < 2:
        return np.nan
    sizes = is_member.sum(axis=1)
    totals = is_member @ distances  # from each cluster to each example
    companions = sizes @ is_member - 1
    a = (totals * is_member).sum(axis=0) / np.maximum(companions, 1)
    b = np.where(is_member, np.inf, totals / sizes[:, None]).min(axis=0)
    larger = np.maximum(a, b)
    scores = (b - a) / np.where(larger > 0, larger, 1)
    return float(np.where(companions > 0, scores, 0).mean())


def purity(labels: Array, y: Array) -> float:
    """Return the share of examples whose class is the most common one in their cluster."""
    matched = sum(np.bincount(y[labels == cluster]).max() for cluster in np.unique(labels))
    return float(matched / len(y))
