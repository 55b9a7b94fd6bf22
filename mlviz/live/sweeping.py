"""From the arguments of `mlviz.sweep` to its scene."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.live import animation, experiment, links
from mlviz.models.guests.estimators import Estimator, kind_of
from mlviz.models.sweeps.folds import folds_of
from mlviz.models.sweeps.grid import Grid
from mlviz.models.sweeps.scoring import checked_metric, metrics_for
from mlviz.player.scene import Scene
from mlviz.scenes.guests.topics import GuestSettings, topic_of
from mlviz.scenes.sweeps.scene import Presentation, run_sweep, sweep_scene
from mlviz.scenes.sweeps.views import MOST_CELLS_SWEPT, WATCH
from mlviz.settings.ranges import written_range
from mlviz.settings.sweeps import RANGES
from mlviz.words import say


@dataclass(frozen=True)
class Asked:
    """What is to be swept, and how it is scored."""

    values: dict[str, list[Any]]
    folds: Any
    metric: str

    @staticmethod
    def of(values: Mapping[str, Iterable[Any]], folds: Any, metric: str) -> "Asked":
        """Check the arguments, and turn each name's values into a plain list."""
        example = '{"C": [0.1, 1, 10]}'
        usage = say(
            "Give one or two names, each with its values, such as {example}.", example=example
        )
        if not isinstance(values, Mapping) or len(values) not in (1, 2):
            raise InputError(usage)
        listed = {}
        for name, given in values.items():
            if isinstance(given, str) or not isinstance(given, Iterable):
                raise InputError(usage)
            listed[name] = [v.item() if isinstance(v, np.generic) else v for v in given]
        count = np.prod([len(each) for each in listed.values()])
        if not count:
            raise InputError(usage)
        if count > MOST_CELLS_SWEPT:
            most = MOST_CELLS_SWEPT
            raise InputError(say("A sweep may try at most {most} combinations.", most=most))
        if isinstance(folds, Integral) and int(folds) < 2:
            raise refusals.bad_folds()
        return Asked(listed, folds, metric)


def of_link(
    link: str, data: Any, validation: Any, test: Any, asked: Asked, chosen: Mapping[str, Any]
) -> Scene:
    """Sweep a page's own model. The folds take every example, unless a share is held out."""
    link = links.with_settings(link, chosen)
    if data is None and (validation is not None or test is not None):
        raise refusals.no_training_set()
    tables = animation.Tables({}, {})
    if data is not None:
        tables = animation.tables_of(link, data, validation, test, {})
    overrides = {**tables.settings, **_as_settings(asked)}
    if "features" in dict(links.split(link)[1]):
        overrides.pop("features", None)
    topic, given, _ = links.chosen(link, **overrides)
    setup = experiment.set_up(topic, {"holdout": 0, **given}, tables.files)
    if isinstance(asked.folds, Integral):
        return experiment.run(setup)
    return replace(experiment.run(replace(setup, folds=asked.folds)), link="")


def _as_settings(asked: Asked) -> dict[str, str]:
    settings = {"sweep": ",".join(asked.values), "second_range": ""}
    for box, values in zip(RANGES, asked.values.values(), strict=False):
        settings[box] = written_range(values, separator="; ")
    if asked.metric:
        settings["metric"] = asked.metric
    if isinstance(asked.folds, Integral):
        settings["folds"] = str(asked.folds)
    return settings


def of_estimator(
    estimator: Any, data: Any, validation: Any, test: Any, asked: Asked, chosen: Mapping[str, Any]
) -> Scene:
    """Sweep the parameters of a user's estimator or pipeline, which is never altered."""
    if not animation.is_estimator(estimator) or kind_of(estimator) == "clusterer":
        raise InputError(say("A sweep takes a link, or an estimator that learns from labels."))
    original = Estimator(estimator, in_stages=False)
    for name in asked.values:
        original.value_of(name)
    tables = animation.tables_of(estimator, data, validation, test, chosen)
    tables = animation.with_gaps_kept(tables, estimator)

    def build(_: dict[str, Any], s: GuestSettings, dataset: Dataset) -> Scene:
        metric = checked_metric(asked.metric, metrics_for(dataset))
        model = replace(original, present=animation.presenter(data, dataset, tables.stand_ins))
        grid = Grid.of(asked.values, lambda cell: model.with_changes(**cell))
        look = Presentation(s.axes)
        done = run_sweep(grid, dataset, folds_of(dataset, asked.folds, s.seed), metric, look)
        return replace(sweep_scene(done, dataset, look), model=done.final.learned.estimator)

    task = animation.TASKS[kind_of(estimator)]
    topic = topic_of("sweep", original.name, task, {}, build, summary=WATCH)
    scene = experiment.build(topic, tables.settings, tables.files)
    return replace(
        scene, link="", title=say("{page}: {view}", page=original.name, view=say("Sweep"))
    )
