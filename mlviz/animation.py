"""`mlviz.animate`: the Python interface for your own models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Task
from mlviz.data.origins import paths_behind
from mlviz.errors import InputError
from mlviz.player.scene import Panel, Scene
from mlviz.progress import printed_progress
from mlviz.words import language, say, speaking


def animate(
    model: Any,
    data: Any,
    validation: Any = None,
    test: Any = None,
    *,
    predict: Callable[[Any, Any], Any] | None = None,
    over: Mapping[str, Sequence[float]] | None = None,
    task: Task = "any",
    panels: Callable[[Any], Sequence[Panel]] | None = None,
    **settings: Any,
) -> Scene:
    """Animate a scikit-learn-style estimator or pipeline, or your own training loop.

    A copy of an estimator is fitted. It gets a frame for each stage or epoch if it has them, or
    for each value in `over`, such as `{"max_depth": range(1, 13)}`.

    A loop is an iterable of functions, one a step. Each takes rows and returns predictions or, for
    two classes, a score that is class 1 from 0 up. With `predict`, a function of (theta, rows), the
    loop is a history of θ. `task` says "regression" or "classes" where y could be either.

    `data` is as for `mlviz.run`, or the name of a built-in set. `settings` are those that every
    page has, such as `target`, `features` and `holdout`. `panels(frames)` draws your own picture.
    """
    from mlviz.live import animation, experiment  # pandas is slow to import

    with speaking(settings.get("lang") or language()), printed_progress():
        tables = animation.tables_of(model, data, validation, test, settings)
        if animation.is_estimator(model):
            if predict:
                raise InputError(say("predict goes with a history of θ, not with an estimator."))
            tables = animation.with_gaps_kept(tables, model)
            topic = animation.estimator_topic(model, data, {}, over, panels, tables.stand_ins)
        else:
            if over:
                raise InputError(say("over goes with an estimator, not with a loop."))
            topic = animation.loop_topic(model, task, predict, panels)
        scene = experiment.build(topic, tables.settings, tables.files)
    return replace(scene, link="", data_files=paths_behind(data, validation, test))
