"""Defaults for a user's table. The views' own examples are small, and a table seldom is."""

from mlviz.data.dataset import Dataset
from mlviz.models.terms import term_count
from mlviz.player.scene import Changes
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

MOST_TERMS = 80
MOST_CELLS = 1e5  # examples × terms


def _is_a_table(s: Settings, data: Dataset) -> bool:
    return s.dataset == OWN_FILE or data.n > 2


def _rows(s: Settings, data: Dataset) -> Changes:
    """Train on a whole table. Remedies keeps some of it back, so that more data can be tried."""
    m = data.train.m
    if not _is_a_table(s, data) or s.rows >= m:
        return {}
    if s.view == "remedies":
        return {"rows": max(s.rows, m // 3)}
    return {"rows": m}


def _spare(s: Settings, data: Dataset) -> Changes:
    """Use every feature of a table."""
    return {"spare": 0} if s.spare and _is_a_table(s, data) else {}


def _degree(s: Settings, data: Dataset) -> Changes:
    """Lower the degree until there are no more terms than the examples can bear."""
    degree = s.degree
    while degree > 1 and term_count(data.n, degree) > _most_terms(s, data):
        degree -= 1
    if s.view == "refits" and term_count(data.n, 2) <= MOST_TERMS:
        degree = max(degree, 2)  # so that it differs from the line beside it
    return {"degree": degree} if degree < s.degree else {}


def _most_terms(s: Settings, data: Dataset) -> float:
    m = min(s.rows, data.train.m)
    if data.n > 2:
        return min(MOST_TERMS, m / 2, MOST_CELLS / m)
    affordable = max(5, 50 * MOST_CELLS / data.m)
    if s.dataset == OWN_FILE:
        return min(affordable, max(m / 3, 3))
    return affordable


def _lambda_for_many_features(s: Settings, data: Dataset) -> Changes:
    """Default λ to 1 on classes with many features, which are often linearly separable."""
    return {"lam": 1} if data.classes and data.n > 2 and s.lam < 0.1 else {}


def _lambda_for_own_classes(s: Settings, data: Dataset) -> Changes:
    """Default λ to 1 on a user's classes, which polynomial terms often make separable."""
    return {"lam": 1} if data.classes and s.dataset == OWN_FILE and s.lam < 0.1 else {}


def _remedy(s: Settings, data: Dataset) -> Changes:
    """Open on another remedy than more data if every example is in use."""
    return {"remedy": "terms"} if s.rows >= data.train.m else {}


REMEDY = Suiting(("remedy",), _remedy)
SUIT = [
    Suiting(("rows",), _rows),
    Suiting(("spare",), _spare),
    Suiting(("degree",), _degree),
    Suiting(("lam",), _lambda_for_many_features),
    Suiting(("lam", "degree"), _lambda_for_own_classes),
]
