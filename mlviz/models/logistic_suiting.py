"""Whether a fixed learning rate will do for logistic regression on some data."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.logistic import FAR, Logistic
from mlviz.models.trials import trial

HOPELESS = 100  # α × the sharpest curvature; descent is sure to go down below 2
SLIGHT = 0.03  # of the examples


def descends_well(model: Logistic, train: Dataset) -> bool:
    """Say whether the descent goes steadily down, and ends about as good as the optimum."""
    curvatures = model.curvatures(model.terms(train)(train.X))
    flattest = model.alpha * curvatures[0]
    sharpest = model.alpha * curvatures[-1]
    if sharpest < 2 and flattest * model.steps > 2:
        return True
    if sharpest > HOPELESS:
        return False
    fit = trial(model, train)
    if fit is None or "overshoot" in fit.findings:
        return False
    error = fit.error(train)
    if error <= SLIGHT:
        return True
    best = replace(model, optimizer="").fit(train)
    return bool(fit.costs[-1] <= best.costs[-1] + FAR or error <= best.error(train) + SLIGHT)
