"""k-means as a model, and the ways to judge its clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import k_means
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.trials import trial
from mlviz.progress import in_turn, tick

STARTS = {"random": k_means.random_start, "spread": k_means.spread_start}
MANY_STARTS: Changes = {"restarts": 5, "init": "spread", "start": ()}
CLEARLY_LOWER = 0.95  # of J: another start that ends below this shows up a local minimum
MOST_IN_SILHOUETTE = 1000


@dataclass(frozen=True)
class Centres:
    """The centres after each step. An example's scores are its cluster and its squared distance."""

    run: k_means.Clustering  # in the units that were trained on
    scaler: Scaler

    @property
    def own(self) -> Array:
        """The centres in the data's own units: (records, k, n)."""
        return np.asarray(self.run.centres * self.scaler.deviation + self.scaler.mean)

    def scores(self, X: Array, records: Array) -> Array:
        """Return (records, examples, 2)."""
        scaled = self.scaler(X)
        distinct, places = np.unique(records, return_inverse=True)
        each = [np.column_stack(k_means.assign(scaled, self.run.centres[r])) for r in distinct]
        return np.array(each)[places]

    def grid_scores(self, x: Array, y: Array, row: Array, records: Array) -> Array:
        """Score a grid, on which a squared distance is a part for x plus a part for y."""
        distinct, places = np.unique(records, return_inverse=True)
        centres = self.own[distinct]
        deviation = self.scaler.deviation
        others = (((row - centres) / deviation)[..., 2:] ** 2).sum(axis=2, keepdims=True)
        across = ((x - centres[..., :1]) / deviation[0]) ** 2 + others
        up = ((y - centres[..., 1:2]) / deviation[1]) ** 2
        nearest = np.full((len(distinct), len(y), len(x)), np.inf)
        labels = np.zeros(nearest.shape)
        for cluster in range(centres.shape[1]):
            distances = across[:, cluster, None, :] + up[:, cluster, :, None]
            labels[distances < nearest] = cluster
            np.minimum(nearest, distances, out=nearest)
        return np.stack([labels, nearest], axis=-1).reshape(len(distinct), -1, 2)[places]

    def transform(self, X: Array) -> Array:
        """Return each example's distance from each of the final centres."""
        return np.sqrt(k_means.squared_distances(self.scaler(X), self.run.centres[-1]).T)


@dataclass(frozen=True)
class KMeans:
    """Runs from `start` if that is given, and otherwise keeps the best of `restarts` runs."""

    k: int = 3
    start: tuple[float, ...] = ()  # the centres, row by row, in the data's own units
    steps: int = 100
    init: str = "random"
    restarts: int = 1
    scale: bool = False
    seed: int = 0

    def work(self, m: int, n: int, k: int) -> float:
        runs = 1 if self.start else self.restarts
        one_step = 2 * m * (n + 4) * self.k + 4000 * (n + 10)
        return runs * (self.steps + 4) * one_step

    def fit(self, train: Dataset) -> Fit[Centres]:
        scaler = fit_scaler(train.X, self.scale)
        X = np.asfortranarray(scaler(train.X))  # distances are summed a column at a time
        runs = in_turn(self._starts(X, scaler), lambda at: k_means.k_means(X, at, self.steps, tick))
        best = min(runs, key=lambda run: run.costs[-1])
        findings: set[Finding] = set()
        if best.had_empty_cluster:
            findings.add("empty-cluster")
        if best.stop == "max-steps":
            findings.add("unfinished")
        return Fit(
            self,
            train,
            Centres(best, scaler),
            np.arange(len(best.costs)),
            best.costs,
            best.stop,
            findings=frozenset(findings),
            classify=lambda scores: scores[:, 0].astype(int),
            loss=lambda scores, y: scores[..., 1].mean(axis=-1),
            clusters=self.k,
        )

    def remedies(self, fit: Fit[Any], finding: Finding) -> Iterator[Changes]:
        if finding == "unfinished":
            yield {"steps": 100 if self.steps < 50 else 1000}
        if finding == "local-minimum":
            yield MANY_STARTS
        if finding == "empty-cluster":
            distinct = len(np.unique(fit.train.X, axis=0))
            yield MANY_STARTS if distinct >= self.k else {"k": distinct, **MANY_STARTS}

    def _starts(self, X: Array, scaler: Scaler) -> list[Array]:
        if self.start:
            return [scaler(np.reshape(self.start, (self.k, -1)))]
        rng = np.random.default_rng([self.seed, 3])
        return [STARTS[self.init](X, self.k, rng) for _ in range(self.restarts)]


def held_against_other_starts(fit: Fit[Centres]) -> Fit[Centres]:
    """Add the finding "local-minimum" if other starts end on a clearly lower J."""
    assert isinstance(fit.model, KMeans)
    rival = trial(replace(fit.model, **MANY_STARTS), fit.train) if not fit.findings else None
    rounding = 1e-12 * fit.learned.scaler(fit.train.X).var(axis=0).sum()
    if rival is None or rival.costs[-1] >= CLEARLY_LOWER * fit.costs[-1] - rounding:
        return fit
    evidence = {"other_cost": float(rival.costs[-1])}
    return replace(fit, findings=frozenset(["local-minimum"]), evidence=evidence)


@dataclass(frozen=True)
class HalfSteps:
    """A run with its assigning and its moving apart. Half-step 0 is the start; odd ones assign."""

    labels: Array  # (half-steps, examples asked about); −1 before the first assignment
    costs: Array  # nan before the first assignment
    changes: Array  # how many training examples change cluster


def half_steps(fit: Fit[Centres], X: Array) -> HalfSteps:
    """Replay a run, for J after each half of a step and for the clusters of the examples X."""
    learned = fit.learned
    centres = learned.run.centres
    train = np.asfortranarray(learned.scaler(fit.train.X))
    costs = [np.nan]
    changes = [0]
    previous = np.full(len(train), -1)
    for step in fit.steps:
        labels, _ = k_means.assign(train, centres[step])
        costs.append(fit.costs[step])
        changes.append(int((labels != previous).sum()))
        if step < fit.steps[-1]:
            costs.append(((train - centres[step + 1][labels]) ** 2).sum(axis=1).mean())
            changes.append(0)
        previous = labels
    assigned = learned.scores(X, fit.steps)[..., 0].astype(int)
    labels = np.vstack([np.full(len(X), -1), assigned.repeat(2, axis=0)[:-1]])
    return HalfSteps(labels, np.array(costs), np.array(changes))


def silhouette_sample(train: Dataset) -> Array:
    """Choose the examples on which the silhouette is measured: all, unless they are too many."""
    most = min(MOST_IN_SILHOUETTE, int(np.sqrt(1e8 / train.n)))
    return np.random.default_rng(0).permutation(train.m)[:most]


def silhouettes(fits: Sequence[Fit[Centres]]) -> Array:
    """Return the silhouette of each of several fits to one training set."""
    sample = silhouette_sample(fits[0].train)
    X = fits[0].learned.scaler(fits[0].train.X[sample])
    distances = np.sqrt(k_means.squared_distances(X, X))
    return np.array([k_means.silhouette(distances, fit.learned.run.labels[sample]) for fit in fits])
