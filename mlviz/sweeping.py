"""`mlviz.sweep`: the Python interface for validation curves and grid searches."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from mlviz.api import language_of
from mlviz.data.origins import paths_behind
from mlviz.player.scene import Scene
from mlviz.progress import printed_progress
from mlviz.words import speaking

PATIENCE = 30  # times the app's limit on work, as nobody else is waiting for this machine


def sweep(
    model: Any,
    data: Any,
    values: Mapping[str, Iterable[Any]],
    folds: Any = 5,
    metric: str = "",
    *,
    validation: Any = None,
    test: Any = None,
    **settings: Any,
) -> Scene:
    """Cross-validate a model at each value of one hyperparameter, or each pair of values of two.

    `model` is a link, such as "svm?kernel=rbf", or a scikit-learn-style estimator or pipeline.
    `data` is as for `mlviz.run`, the name of a built-in set, or None for the link's own. `folds` is
    a number, a splitter or a list of index pairs; a `validation` set replaces the folds. `metric`
    is accuracy, f1, precision, recall, roc_auc, log_loss, mse or r2. Keywords are settings.

    `result["training"]` and `result["validation"]` have an axis for each name and one for the
    folds. `result["best"]` maps names to values, `scene.model` is that model refitted, and
    `scene.table()` is a DataFrame of all the scores.
    """
    from mlviz.live import sweeping  # pandas is slow to import
    from mlviz.models.training import allowing

    link = model if isinstance(model, str) else ""
    language = settings.get("lang") or language_of(link)
    with speaking(language), printed_progress(), allowing(PATIENCE):
        asked = sweeping.Asked.of(values, folds, metric or "")
        if isinstance(model, str):
            scene = sweeping.of_link(model, data, validation, test, asked, settings)
        else:
            scene = sweeping.of_estimator(model, data, validation, test, asked, settings)
    return replace(scene, data_files=paths_behind(data, validation, test))
