"""What a sweep may have to say beside its best value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlviz.models.contract import Fit
from mlviz.models.sweeps.search import Scores, Sweep, ties_for_best
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.scenes.sweeps.charts import is_numeric
from mlviz.scenes.sweeps.wording import Namer
from mlviz.words import say, say_count
from mlviz.words.numbers import percent

Beyond = Callable[[str, Sequence[Any], Any], Fix | None]
"""(a name, its values, the best, which is at an end of them) -> how to look beyond that end."""


def notice_of(done: Sweep, named: Namer, beyond: Beyond | None) -> Notice | None:
    """Return the most important thing to know about a sweep, if there is any."""
    if np.isnan(done.scores.means).all():
        text = say(
            "No value has a score. The metric is undefined on some fold, such as one with a "
            "single class, or every model diverged."
        )
        return Notice(text)
    notice = stopped_early(done.unfinished) or _only_guesses(done)
    return notice or at_an_edge(done.scores, done.best, named, beyond)


def stopped_early(svms: Sequence[Fit[Any]]) -> Notice | None:
    """Say how far from their optimum these SVMs may be."""
    if not svms:
        return None
    excess = max(fit.evidence["duality_gap"] / (fit.costs[-1] or 1) for fit in svms)
    text = say_count(
        "{n:,} SVM stopped early, with a cost up to {share} too high. A smaller C, or "
        "standardised features, are easier.",
        "{n:,} SVMs stopped early, with a cost up to {share} too high. A smaller C, or "
        "standardised features, are easier.",
        len(svms),
        share=percent(min(excess, 1)),
    )
    return Notice(text)


def _only_guesses(done: Sweep) -> Notice | None:
    if done.scores.metric != "accuracy":
        return None
    commonest = np.bincount(done.final.train.y).argmax()
    guess = float(np.mean([np.mean(fold.validation.y == commonest) for fold in done.folds]))
    if done.scores.means[done.best] > guess + 1e-9:
        return None
    text = say(
        "No value beats always predicting the commonest class, whose accuracy is {share}.",
        share=percent(guess),
    )
    return Notice(text, alert=False)


def at_an_edge(scores: Scores, cell: int, named: Namer, beyond: Beyond | None) -> Notice | None:
    """Say that the best value is the first or last tried, unless the setting itself ends there.

    Nothing is said where a value inside the range scores as well.
    """
    grid = scores.grid
    chosen = grid.cells[cell]
    tied = [grid.cells[k] for k in np.flatnonzero(ties_for_best(scores.merits)).tolist()]

    def best_without(name: str) -> float:
        others = [each[name] is not chosen[name] for each in grid.cells]
        return float(scores.merits[others].max(initial=-np.inf))

    for name in sorted(chosen, key=best_without):  # first the edge that is furthest ahead
        best = chosen[name]
        values = grid.values[name]
        if not is_numeric(values) or best == 0:
            continue
        if any(min(values) < each[name] < max(values) for each in tied):
            continue
        fixes = []
        if beyond:
            fix = beyond(name, values, best)
            if fix is None:
                continue
            fixes.append(fix)
        text = say(
            "The best value, {name} = {value}, is at the edge of the range, so a better one may "
            "lie beyond it.",
            name=symbol_of(name),
            value=named(name, best),
        )
        return Notice(text, fixes, alert=False)
    return None
