"""The cost that the settings name: made up, typed, or of the data."""

from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets.generated import TWO
from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.learn import autodiff, surfaces
from mlviz.learn.minima import search
from mlviz.learn.run import Array
from mlviz.models.objective import MAP_ROWS, Cost, data_cost, to_the_bottom
from mlviz.models.starts import start_of
from mlviz.progress import tick
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.scenes.optimizers.window import start_in, window_for
from mlviz.settings.common import OWN_FILE
from mlviz.settings.formula import Formula, parse
from mlviz.words import say, sentences

MOST_MINIMA = 6  # of a formula: one for each colour

# The last search, so that suiting α and drawing share one. It holds only for that request's data.
_searched: ContextVar[tuple[Dataset, str, Cost] | None] = ContextVar("searched", default=None)


def cost_of(s: Settings, data: Dataset) -> Cost:
    if uses_data(s):
        J = _of_data(s, data)
    else:
        J = _typed(s.formula, data) if s.surface == "formula" else _made_up(s)
    if not s.start or s.view == "starts":
        return J
    if not uses_data(s) and len(s.start) != 2:
        raise SettingError("start", say("start needs 2 numbers on this surface."))
    start = J.scaler.to_scaled_units(start_of(s.start, len(J.start)))
    if not np.isfinite(np.append(*J.f(start))).all():
        message = say("At this start the cost or its slope is undefined, or too large to hold.")
        raise SettingError("start", message)
    return replace(J, start=start)


def _typed(text: str, data: Dataset) -> Cost:
    known = _searched.get()
    if not known or known[0] is not data or known[1] != text:
        _searched.set(known := (data, text, _explored(parse(text))))
    return known[2]


def _explored(formula: Formula) -> Cost:
    found = search(formula.J, tick)
    if not found:
        raise SettingError(
            "formula",
            say(
                "The formula is undefined at every place tried. Look for a division by 0, or "
                "the root or logarithm of a negative number."
            ),
        )
    shown = found.minima[:MOST_MINIMA]
    middle, reach = window_for(formula.J, shown, found.lower)
    f = partial(autodiff.gradient, formula.J)
    return Cost(
        f,
        partial(autodiff.hessian, formula.J),
        f,
        shown if len(shown) else middle[None],
        start_in(formula.J, shown, middle, reach),
        middle,
        reach,
        price=600.0 * formula.size,
        endless=not len(shown),
        found=found,
    )


def _made_up(s: Settings) -> Cost:
    if s.surface == "valley":
        f = partial(surfaces.valley, ratio=s.ratio)
        hessian = partial(surfaces.valley_hessian, ratio=s.ratio)
        start, middle, reach = np.array([(-4.5, 0.8), (-1.6, -0.5), (3.6, 2.5)])
        return Cost(f, hessian, f, np.zeros((1, 2)), start, middle, reach)
    if s.surface == "rosenbrock":
        start, middle, reach = np.array([(-1.2, 1), (-0.1, 0.5), (1.5, 1.05)])
        cost, curvature, minima = surfaces.rosenbrock, surfaces.rosenbrock_hessian, np.ones((1, 2))
    else:
        start, middle, reach = np.array([(0.2, 1.6), (0, 0), (1.8, 1.75)])
        cost, curvature, minima = surfaces.wells, surfaces.wells_hessian, _bottoms_of_the_wells()
    return Cost(cost, curvature, cost, minima, start, middle, reach)


@cache
def _bottoms_of_the_wells() -> Array:
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    runs = [to_the_bottom(surfaces.wells, surfaces.wells_hessian, at, 1e-12) for at in corners]
    return np.array([run.thetas[-1] for run in sorted(runs, key=lambda run: run.costs[-1])])


def _of_data(s: Settings, data: Dataset) -> Cost:
    own_y = len(data.classes) == (2 if s.surface == "logistic" else 0)
    data, said = _with_target(s, data)
    J, m = data_cost(data, s.surface == "logistic", s.lam, s.scale), data.train.m
    note = sentences(
        said,
        say("Contours from {some} of the {rows:,} rows.", some=MAP_ROWS, rows=m) * bool(J.sketch),
        say("J is over the {m:,} training rows.", m=m) * bool(J.heldout),
    )
    return replace(J, data=data if own_y else None, note=note)


def _with_target(s: Settings, data: Dataset) -> tuple[Dataset, str]:
    """The data with a y that the chosen cost can take, and what was done to get it."""
    if data.classes:
        if s.dataset != OWN_FILE:
            data = two_of(data, s.positive, s.negative)
            data.check_trainable()
        plain = s.surface == "logistic" and tuple(map(key_of, data.classes)) == TWO
        return data, "" if plain else say("y is 1 for “{name}”, else 0.", name=data.classes[1][:20])
    if s.surface == "linear":
        return data, ""
    above = data.y > np.median(data.train.y)
    return replace(data, y=above.astype(int)), say("Class 1: the target is above its median.")
