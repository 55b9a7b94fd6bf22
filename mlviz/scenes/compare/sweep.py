"""A grid of two settings, each pair scored on rows that it did not train on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.split import folds
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.player.scene import Changes
from mlviz.progress import in_turn
from mlviz.scenes.compare.rivals import Rival, accuracy, afford, need_held_out, with_second_tries
from mlviz.scenes.compare.settings import MOST_LAYERS, Settings, axes_of

DECADES = {"c": 2, "sigma": 1, "lam": 3, "alpha": 1.5}  # swept on each side of the chosen value
WIDTHS = (1, 2, 4, 8, 16, 32, 3, 6)  # in the order that a finer grid takes them
LAM_FOR_ZERO = 0.001  # no ratio leads away from 0, so that sweep is 0 and then up from here
# The usual work of a sweep whose size is left to suit the data.
BRISK = 0.6 * training.MOST_WORK


@dataclass(frozen=True)
class Sweep:
    """Cells are in reading order from the bottom left: cell k is (k // columns, k % columns)."""

    across: list[float]
    up: list[float]
    rivals: list[Rival]
    fits: list[list[Fit[Any]]]  # for each cell, one a fold
    scores: Array  # (cells, folds): the accuracy on each fold
    best: int
    final: Fit[Any]  # the winner, fitted to every training row
    test: Dataset | None  # the rows that only the winner meets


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
    rounded = (centre if abs(v / centre - 1) < 1e-9 else float(f"{v:.2g}") for v in spread)
    low, high = _limits(knob)
    return sorted({min(max(value, low), high) for value in rounded})


def _limits(knob: str) -> tuple[float, float]:
    rules = Settings.model_fields[knob].metadata
    low, high = (next(getattr(r, end) for r in rules if hasattr(r, end)) for end in ("ge", "le"))
    return low, high


def has_validation_rows(data: Dataset) -> bool:
    return data.parts_given and bool(data.held.any())


def run_sweep(s: Settings, data: Dataset) -> Sweep:
    """The test rows take no part until the winner is known, and then score it alone.

    Where the user gave validation rows, those score each pair, in place of the folds.
    """
    train, test = data.train, data.test
    if has_validation_rows(data):
        parts = [(train, data.heldout)]
    else:
        if test is None:
            need_held_out(data)
            test = data.heldout
        fold = folds(train, s.folds, s.seed)
        parts = [(train.take(fold != k), train.take(fold == k)) for k in range(s.folds)]
    (first, second), rivals = axes_of(s), rivals_of(s)
    across, up = values_of(s, first), values_of(s, second)
    models = [rival.model(len(rivals) * len(parts)) for rival in rivals]
    afford([(model, rows) for model in models for rows, _ in parts])

    # Along a line of the grid, a model may start each fit from the one before. λ suits that best.
    table = np.arange(len(models)).reshape(len(up), len(across))
    knob, values, lines = (second, up, table.T) if second == "lam" else (first, across, table)

    def fit_line(job: tuple[Array, Dataset]) -> list[Fit[Any]]:
        line, rows = job
        if hasattr(models[0], knob):
            return training.over(models[line[0]], knob, values, rows)
        return training.fit_each([(models[cell], rows) for cell in line])

    jobs = [(line, rows) for rows, _ in parts for line in lines]
    done = with_second_tries([fit for line in in_turn(jobs, fit_line) for fit in line])
    fits = [done[place :: len(models)] for place in lines.argsort(axis=None)]
    scores = np.array(
        [[accuracy(fit, rows) for fit, (_, rows) in zip(cell, parts, strict=True)] for cell in fits]
    )
    best = _winner(scores.mean(axis=1).reshape(len(up), len(across)))
    final = fits[best][0] if len(parts) == 1 else training.fit(rivals[best].model(2), train)
    return Sweep(across, up, rivals, fits, scores, best, final, test)


def suit_size(s: Settings, data: Dataset) -> Changes:
    """Fewer values, and then fewer folds, where each fit is long."""
    m = int((~data.held).sum())
    sizes = [(grid, s.folds) for grid in range(s.grid, 2, -1)] + [(min(s.grid, 3), 2), (2, 2)]
    for grid, k in sizes:
        count, rows = (1, m) if has_validation_rows(data) else (k, m - m // k)
        rivals = rivals_of(s.model_copy(update={"grid": grid}))
        if count * sum(rival.work(rows, data.n) for rival in rivals) <= BRISK:
            break
    rarest = int(np.bincount(data.y[~data.held]).min())
    chosen = {
        "grid": grid,
        "folds": s.folds if has_validation_rows(data) else max(min(k, rarest), 2),
    }
    return {name: value for name, value in chosen.items() if value != getattr(s, name)}


def rivals_of(s: Settings) -> list[Rival]:
    first, second = axes_of(s)
    across, up = values_of(s, first), values_of(s, second)
    return [Rival.of(s, s.model, **{first: x, second: y}) for y in up for x in across]


def _winner(means: Array) -> int:
    """The best cell. Of equal ones, that with the best neighbours: it owes the least to luck."""
    padded = np.pad(means, 1, mode="edge")
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return int(np.where(means > means.max() - 1e-12, around, -1).argmax())
