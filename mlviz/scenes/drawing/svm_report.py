"""The results that every view of an SVM reports."""

from typing import Any

from mlviz.models.contract import Fit
from mlviz.models.svm import Machine


def margin_results(fit: Fit[Machine]) -> dict[str, Any]:
    """Return the results that only an SVM has."""
    last = fit.learned.last
    return {
        "cost": last.cost,
        "support_vectors": len(last.support),
        "gap": last.gap,
        "margin_width": last.width,
    }
