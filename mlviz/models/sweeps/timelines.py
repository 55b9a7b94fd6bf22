"""The scores of a view whose own timeline runs over a hyperparameter."""

from mlviz.data.errors import TooFew
from mlviz.models import budgets, training
from mlviz.models.frames import Frames
from mlviz.models.sweeps.folds import folds_of
from mlviz.models.sweeps.grid import Grid
from mlviz.models.sweeps.scoring import check_probabilities, standard_errors_of
from mlviz.models.sweeps.search import Scores, cross_validate

FEWER_FOLDS = (5, 3, 2)  # tried in turn, if the data or the work does not allow those asked for
MOST_WORK = 0.5 * training.MOST_WORK


def scores_over(frames: Frames, metric: str, fold_count: int, seed: int) -> Scores | None:
    """Score each value on the validation set or, with none, by cross-validation if that can be."""
    whole = frames.whole
    check_probabilities(whole.fit, metric)
    values = whole.places.tolist()
    cells = [{whole.over: value} for value in values]
    grid = Grid({whole.over: values}, cells, [fit.model for fit in whole.fits])
    if whole.has_validation:
        on_training = whole.training(metric)[:, None]
        on_validation = whole.validation(metric)[:, None]
        errors = standard_errors_of(whole, metric, whole.data.heldout)
        return Scores(grid, metric, on_training, on_validation, errors)
    fewer = [k for k in FEWER_FOLDS if k < fold_count]
    for k in [fold_count, *fewer]:
        try:
            folds = folds_of(whole.data, k, seed)
        except TooFew:
            continue
        work = k * sum(budgets.usual_work(model, folds[0].train) for model in grid.models)
        if work <= MOST_WORK:
            scores, _ = cross_validate(grid, folds, metric, share=0.25)
            return scores
    return None
