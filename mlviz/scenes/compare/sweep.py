"""A grid of two settings, each pair scored by k-fold cross-validation."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.split import folds
from mlviz.learn.run import Array
from mlviz.scenes.compare.models import Candidate, in_turn, need_held_out, open_gap, refuse_too_much
from mlviz.scenes.compare.settings import Settings, axes_of
from mlviz.scenes.neural_network.settings import MOST_LAYERS

DECADES = {"c": 2, "sigma": 1, "lam": 3, "alpha": 1.5}  # swept on each side of the chosen value
WIDTHS = (1, 2, 4, 8, 16, 32, 3, 6)  # in the order that a finer grid takes them
LAM_FOR_ZERO = 0.001  # no ratio leads away from 0, so that sweep is 0 and then up from here


@dataclass(frozen=True)
class Sweep:
    """Cells are in reading order from the bottom left: cell k is (k // columns, k % columns)."""

    across: list[float]
    up: list[float]
    candidates: list[Candidate]
    scores: Array  # (cells, folds): the accuracy on each fold
    pictures: Array  # (cells, places): the scores at `places` of the fit without the first fold
    best: int
    final: Array  # the same for the winner, fitted to every training row
    training: float
    test: float
    gaps: list[float | None]  # of each fit, if it is an SVM solve that stopped early


def values_of(s: Settings, knob: str) -> list[float]:
    """Up to `grid` rising values for one axis."""
    if knob in ("degree", "depth"):
        return list(range(1, 1 + min(s.grid, MOST_LAYERS if knob == "depth" else s.grid)))
    if knob == "width":
        return sorted(WIDTHS[: s.grid] if s.grid > 3 else (1, 16, 4)[: s.grid])
    if knob == "steps":
        return sorted({round(float(v)) for v in np.geomspace(1, s.steps, s.grid)})
    if not (centre := getattr(s, knob)):
        return [0.0, *(float(f"{LAM_FOR_ZERO}e{k}") for k in range(s.grid - 1))]
    spread = centre * np.logspace(-DECADES[knob], DECADES[knob], s.grid)
    rounded = (centre if np.isclose(v, centre, 1e-9, 0) else float(f"{v:.2g}") for v in spread)
    low, high = _limits(knob)
    return sorted({min(max(value, low), high) for value in rounded})


def _limits(knob: str) -> tuple[float, float]:
    rules = Settings.model_fields[knob].metadata
    low, high = (next(getattr(r, end) for r in rules if hasattr(r, end)) for end in ("ge", "le"))
    return low, high


def run_sweep(s: Settings, data: Dataset, places: Array) -> Sweep:
    """The held-out rows take no part until the winner is known, and then score it alone."""
    need_held_out(data, "to test the winner")
    train, (first, second) = data.train, axes_of(s)
    across, up = values_of(s, first), values_of(s, second)
    candidates = [
        Candidate.of(s, s.model, data, **{first: x, second: y}) for y in up for x in across
    ]
    rows = train.m - train.m // s.folds
    work = s.folds * sum(candidate.work(rows, data.n) for candidate in candidates)
    refuse_too_much(data, work, "Use fewer values, folds, rows or steps.")
    fold = folds(train, s.folds, s.seed)
    parts = [(train.take(fold != k), train.take(fold == k)) for k in range(s.folds)]
    pictures, gaps = [], []

    def judge(job: tuple[Candidate, int]) -> float:
        candidate, k = job
        predict = candidate.fit(parts[k][0])
        gaps.append(open_gap(predict))
        if k == 0:
            pictures.append(predict(places))
        return candidate.accuracy(predict, parts[k][1])

    jobs = [(candidate, k) for candidate in candidates for k in range(s.folds)]
    scores = np.reshape(list(in_turn(jobs, judge)), (-1, s.folds))
    best = _winner(scores.mean(axis=1).reshape(len(up), len(across)))
    winner = candidates[best]
    predict = winner.fit(train)
    training, test = (winner.accuracy(predict, part) for part in (train, data.heldout))
    gaps.append(open_gap(predict))
    final = predict(places)
    return Sweep(
        across, up, candidates, scores, np.array(pictures), best, final, training, test, gaps
    )


def _winner(means: Array) -> int:
    """The best cell. Of equal ones, that with the best neighbours: it owes the least to luck."""
    padded = np.pad(means, 1, mode="edge")
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return int(np.where(means > means.max() - 1e-12, around, -1).argmax())
