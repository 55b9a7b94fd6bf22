"""The sweep: score every model of a grid on every fold, refit the best, and test it once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import budgets, training
from mlviz.models.contract import Fit
from mlviz.models.metrics import MORE_IS_BETTER
from mlviz.models.sweeps.folds import Fold, examples_to_test
from mlviz.models.sweeps.grid import Grid, Line
from mlviz.models.sweeps.scoring import frames_of, scores_of, standard_errors_of
from mlviz.progress import in_turn

TIE = 1e-12  # means that differ by a smaller share than this are equal

Chooser = Callable[[Array], int]
"""Each cell's merit, in the shape of the grid -> the chosen cell."""


@dataclass(frozen=True)
class Scores:
    """A metric for each cell of a grid on each fold: (cells, folds). NaN is not yet known."""

    grid: Grid
    metric: str
    training: Array
    validation: Array
    over_examples: Array  # with one validation set, each cell's standard error over its examples

    @property
    def means(self) -> Array:
        """Each cell's cross-validated score."""
        return np.asarray(self.validation.mean(axis=1))

    @property
    def merits(self) -> Array:
        """The same, signed so that more is better. A model that failed has −∞."""
        signed = self.means if self.metric in MORE_IS_BETTER else -self.means
        return np.where(np.isnan(signed), -np.inf, signed)

    @property
    def standard_errors(self) -> Array:
        """The standard error of each mean, s/√k over k folds, or else over the examples."""
        k = self.validation.shape[1]
        if k == 1:
            return self.over_examples
        return np.asarray(self.validation.std(axis=1, ddof=1) / np.sqrt(k))

    @property
    def has_standard_errors(self) -> bool:
        """Whether they are known. On one validation set, a metric such as F₁ has none."""
        return self.validation.shape[1] > 1 or bool(self.over_examples.any())

    def within_one_standard_error(self, best: int) -> Array:
        """Mark the cells whose score is within one standard error of this cell's."""
        least = self.merits[best] - self.standard_errors[best]
        return np.asarray(self.merits >= least - TIE * abs(least))


@dataclass(frozen=True)
class Sweep:
    scores: Scores
    folds: Sequence[Fold]
    first_fits: Sequence[Fit[Any]]  # each cell's fit in the first fold
    unfinished: Sequence[Fit[Any]]  # the SVMs that were stopped early, in any fold
    best: int
    final: Fit[Any]  # the best model, fitted to the whole training set
    test: Dataset | None
    test_score: float | None


def ties_for_best(merits: Array) -> Array:
    """Mark the cells that have the best merit."""
    top = merits.max()
    return np.asarray(merits >= top - TIE * abs(top))


def first_of_the_best(merits: Array) -> int:
    """Choose the best cell and, of equal ones, the first, as scikit-learn does."""
    return int(ties_for_best(merits).argmax())


def last_of_the_best(merits: Array) -> int:
    """Choose the best cell and, of equal ones, the last, which over λ is the simplest model."""
    return int(np.flatnonzero(ties_for_best(merits))[-1])


def best_among_neighbours(merits: Array) -> int:
    """Choose the best cell and, of equal ones, that with the best neighbours."""
    padded = np.pad(merits, 1, mode="edge")
    around = padded[1:-1, :-2] + padded[1:-1, 2:] + padded[:-2, 1:-1] + padded[2:, 1:-1]
    row_by_row = np.where(ties_for_best(merits), around, -np.inf).T
    up, across = np.unravel_index(row_by_row.argmax(), row_by_row.shape)
    return int(across * merits.shape[1] + up)


def sweep(
    grid: Grid,
    data: Dataset,
    folds: Sequence[Fold],
    metric: str,
    choose: Chooser = first_of_the_best,
    report: Callable[[Scores], object] = lambda scores: None,
) -> Sweep:
    """Cross-validate every cell, refit the best to the whole training set, and test it."""
    scores, kept = cross_validate(grid, folds, metric, report)
    best = choose(scores.merits.reshape(grid.shape))
    first_fits = [kept[cell, 0] for cell in range(len(grid.models))]
    train = data.train
    if np.array_equal(folds[0].train.rows, train.rows):
        final = first_fits[best]
    else:
        final = budgets.with_share(grid.models[best], 2, len(data.classes)).fit(train)
    unfinished = [fit for fit in [*kept.values(), final] if budgets.ran_out(fit)]
    test = examples_to_test(data)
    test_score = None if test is None else float(scores_of([final], metric, [test])[0][0])
    return Sweep(scores, folds, first_fits, unfinished, best, final, test, test_score)


def cross_validate(
    grid: Grid,
    folds: Sequence[Fold],
    metric: str,
    report: Callable[[Scores], object] = lambda scores: None,
    share: float = 1.0,
) -> tuple[Scores, dict[tuple[int, int], Fit[Any]]]:
    """Score every cell on every fold, with this share of the budget for hard problems.

    `report` is told the scores so far. The fits that are returned, by cell and fold, are those of
    the first fold and those that ran out of their budget.
    """
    count = len(grid.models) * len(folds) / share
    classes = len(folds[0].train.classes)
    grid = replace(grid, models=[budgets.with_share(each, count, classes) for each in grid.models])
    jobs = [(model, fold.train) for model in grid.models for fold in folds]
    training.afford(sum(training.work_of(*job) for job in jobs), refusals.sweep_too_large())

    shape = (len(grid.models), len(folds))
    scores = Scores(
        grid, metric, np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape[0])
    )
    kept: dict[tuple[int, int], Fit[Any]] = {}

    def record(cells: list[int], k: int, fits: list[Fit[Any]]) -> None:
        parts = [folds[k].train, folds[k].validation]
        scores.training[cells, k], scores.validation[cells, k] = scores_of(fits, metric, parts)
        if len(folds) == 1:
            frames = frames_of(fits, folds[k].train)
            scores.over_examples[cells] = standard_errors_of(frames, metric, folds[k].validation)
        for cell, fit in zip(cells, fits, strict=True):
            if k == 0 or budgets.ran_out(fit) or (cell, k) in kept:
                kept[cell, k] = fit
        report(scores)

    def fit_line(job: tuple[Line, int]) -> None:
        line, k = job
        record(line.cells, k, line.fit(folds[k].train))

    report(scores)
    in_turn([(line, k) for line in grid.lines() for k in range(len(folds))], fit_line)

    short = [place for place, fit in kept.items() if budgets.ran_out(fit)]
    if short:
        spent = (1 - share) * budgets.BUDGET + sum(budgets.usual_work(*job) for job in jobs)
        again = budgets.second_tries([kept[place] for place in short], spent)
        for (cell, k), fit in zip(short, again, strict=True):
            record([cell], k, [fit])
    return scores, kept
