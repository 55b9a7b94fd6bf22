"""The cost function that the settings name: a test function, a typed formula, or a model's."""

from contextvars import ContextVar
from dataclasses import replace

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets.generated import TWO
from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.models.objective import MAP_ROWS, Cost, data_cost
from mlviz.models.starts import start_of
from mlviz.models.surfaces import formula_cost, rosenbrock_cost, valley_cost, wells_cost
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.settings.common import OWN_FILE
from mlviz.settings.formula import parse
from mlviz.words import say, sentences

# The last search, so that suiting α and drawing share one. It holds only for that request's data.
_searched: ContextVar[tuple[Dataset, str, Cost] | None] = ContextVar("searched", default=None)


def cost_of(s: Settings, data: Dataset) -> Cost:
    """Return the chosen cost, with the chosen start."""
    J = _surface(s, data)
    if not s.start or s.view == "starts":
        return J
    if not uses_data(s) and len(s.start) != 2:
        raise SettingError("start", say("start needs 2 numbers on this surface."))
    start = J.scaler.to_scaled_units(start_of(s.start, len(J.start)))
    if not J.is_defined_at(start):
        message = say("At this start the cost or its slope is undefined, or too large to hold.")
        raise SettingError("start", message)
    return replace(J, start=start)


def _surface(s: Settings, data: Dataset) -> Cost:
    match s.surface:
        case "valley":
            return valley_cost(s.ratio)
        case "rosenbrock":
            return rosenbrock_cost()
        case "wells":
            return wells_cost()
        case "formula":
            return _typed(s.formula, data)
    return _of_data(s, data)


def _typed(text: str, data: Dataset) -> Cost:
    if known := _searched.get():
        known_data, known_text, J = known
        if known_data is data and known_text == text:
            return J
    formula = parse(text)
    J = formula_cost(formula.J, formula.size)
    _searched.set((data, text, J))
    return J


def _of_data(s: Settings, data: Dataset) -> Cost:
    is_logistic = s.surface == "logistic"
    predicts_own_y = len(data.classes) == (2 if is_logistic else 0)
    data, about_target = _with_target(s, data)
    J = data_cost(data, is_logistic, s.lam, s.scale)
    m = data.train.m
    notes = [about_target]
    if J.sketch:
        notes.append(say("Contours from {some} of the {m:,} examples.", some=MAP_ROWS, m=m))
    if J.heldout:
        notes.append(say("J is over the {m:,} training examples.", m=m))
    return replace(J, data=data if predicts_own_y else None, note=sentences(*notes))


def _with_target(s: Settings, data: Dataset) -> tuple[Dataset, str]:
    """Return the data with a y that the chosen cost can take, and say what was done to get it."""
    if not data.classes:
        if s.surface == "linear":
            return data, ""
        above = data.y > np.median(data.train.y)
        return replace(data, y=above.astype(int)), say("Class 1: the target is above its median.")
    if s.dataset != OWN_FILE:
        data = two_of(data, s.positive, s.negative)
        data.check_trainable()
    if s.surface == "logistic" and tuple(map(key_of, data.classes)) == TWO:
        return data, ""
    return data, say("y is 1 for “{name}”, else 0.", name=data.classes[1][:20])
