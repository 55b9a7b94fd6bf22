"""Each view's own example has one or two features and trains on a few rows. A table seldom does."""

from mlviz.data.dataset import Dataset
from mlviz.models.terms import term_count
from mlviz.player.scene import Changes
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

MOST_TERMS = 80
MOST_CELLS = 1e5  # rows × terms


def _a_table(s: Settings, data: Dataset) -> bool:
    return s.dataset == OWN_FILE or data.n > 2


def _rows(s: Settings, data: Dataset) -> Changes:
    """All of them, but Remedies keeps some back, so that more data can be tried."""
    if not _a_table(s, data) or s.rows >= data.train.m:
        return {}
    return {"rows": max(s.rows, data.train.m // 3) if s.view == "remedies" else data.train.m}


def _spare(s: Settings, data: Dataset) -> Changes:
    return {"spare": 0} if s.spare and _a_table(s, data) else {}


def _degree(s: Settings, data: Dataset) -> Changes:
    """On a table, no more terms than the rows can bear."""
    m = min(s.rows, data.train.m)
    most = max(5, 50 * MOST_CELLS / data.m)
    if _a_table(s, data):
        most = min(MOST_TERMS, m / 2, MOST_CELLS / m) if data.n > 2 else min(most, max(m / 3, 3))
    degree = max(d for d in range(1, s.degree + 1) if d == 1 or term_count(data.n, d) <= most)
    degree = (
        max(degree, 2) if s.view == "refits" and term_count(data.n, 2) <= MOST_TERMS else degree
    )
    return {"degree": degree} if degree < s.degree else {}


def _penalty(s: Settings, data: Dataset) -> Changes:
    """A few rows of many features are nearly always separable, and then there is no optimum."""
    return {"lam": 1} if data.classes and data.n > 2 and s.lam < 0.1 else {}


def _penalty_in_a_plane(s: Settings, data: Dataset) -> Changes:
    """So are a few rows of many terms, but a degree that was chosen is shown as it is."""
    return {"lam": 1} if data.classes and s.dataset == OWN_FILE and s.lam < 0.1 else {}


def _remedy(s: Settings, data: Dataset) -> Changes:
    """With every row in use there is no more data to try."""
    return {"remedy": "terms"} if s.rows >= data.train.m else {}


REMEDY = Suiting(("remedy",), _remedy)
SUIT = [
    Suiting(("rows",), _rows),
    Suiting(("spare",), _spare),
    Suiting(("degree",), _degree),
    Suiting(("lam",), _penalty),
    Suiting(("lam", "degree"), _penalty_in_a_plane),
]
