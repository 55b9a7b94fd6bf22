"""From the arguments of `mlviz.animate` and `mlviz.explore` to a page, its link and its files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlviz.data.arguments import file_of
from mlviz.data.choice import NO_TARGET, Choice
from mlviz.data.dataset import Dataset, Task, default_names
from mlviz.data.frames import from_dataset
from mlviz.data.names import joined
from mlviz.data.own import OwnFile
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.live.links import as_settings
from mlviz.models.guests.estimators import Estimator, Presenter, kind_of
from mlviz.models.guests.loops import Loop, with_each_theta
from mlviz.player.scene import Scene
from mlviz.scenes.guests.picture import OwnPanels, estimator_scene, loop_scene
from mlviz.scenes.guests.topics import GuestSettings, Range, hyperparameter, topic_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Topic
from mlviz.words import say

TASKS: dict[str, Task] = {
    "classifier": "classes",
    "regressor": "regression",
    "clusterer": "unlabelled",
    "": "any",
}
MOST_VALUES = 200
_numbers = count(1)


@dataclass(frozen=True)
class Tables:
    """The data as a page takes it: files by name, and the settings that choose them."""

    files: dict[str, OwnFile]
    settings: dict[str, Any]


def tables_of(
    model: Any, data: Any, validation: Any, test: Any, chosen: Mapping[str, Any]
) -> Tables:
    """Take a built-in set by name, a path, a DataFrame, (X, y), or for clusters X alone."""
    files: dict[str, OwnFile] = {}
    settings: dict[str, Any] = {"dataset": OWN_FILE, "file": "data"}
    if isinstance(data, str) and data in CATALOGUE:
        settings = {"dataset": data}
    elif isinstance(data, np.ndarray):
        if not is_estimator(model) or kind_of(model) != "clusterer":
            raise InputError(say("This model learns from labels, so give the data as (X, y)."))
        X = data.reshape(len(data), -1)
        names = default_names(X.shape[1])
        files["data"] = file_of(pd.DataFrame(X, columns=names))
        settings |= {"target": NO_TARGET, "features": joined(names)}
    else:
        files["data"] = file_of(data)
        if names := _stated_features(model, data, files["data"], chosen.get("target", "")):
            settings["features"] = joined(names)
    for part, examples in (("validation", validation), ("test", test)):
        if examples is not None:
            files[part] = file_of(examples, part)
            settings[part] = part
    return Tables(files, settings | as_settings(chosen))


def _stated_features(model: Any, data: Any, file: OwnFile, target: str) -> tuple[str, ...]:
    """Name all the columns of X, or all that a pipeline which picks its own columns may want."""
    if isinstance(data, tuple | list):
        return tuple(file.read().columns)[:-1]
    steps = getattr(model, "steps", [])
    if not any(hasattr(step, "transformers") for _, step in steps):
        return ()
    target = file.dataset(Choice(TASKS[kind_of(model)], target=target)).target
    return tuple(name for name in file.read().columns if name != target)


def example_data(estimator: Any) -> str:
    """Name a built-in set that suits the estimator."""
    return "curve" if kind_of(estimator) == "regressor" else "moons"


def is_estimator(model: Any) -> bool:
    """Say whether the model is fitted by `fit`, and is not a loop."""
    if isinstance(model, type):
        raise InputError(say("Give an instance, such as {name}().", name=model.__name__))
    return hasattr(model, "fit")


def estimator_topic(
    estimator: Any,
    data: Any,
    controls: Mapping[str, Range],
    over: Mapping[str, Sequence[float]] | None = None,
    panels: OwnPanels | None = None,
) -> Topic[Any]:
    """Make a page that fits the estimator, with a control for each parameter in `controls`."""
    model = Estimator(estimator)
    task = TASKS[kind_of(estimator)]
    timeline = _timeline(model, over) if over else None
    declared = {
        name: hyperparameter(name, takes, model.value_of(name)) for name, takes in controls.items()
    }

    def build(values: dict[str, Any], s: GuestSettings, dataset: Dataset) -> Scene:
        configured = Estimator(estimator, presenter(data, dataset), values)
        return estimator_scene(configured, dataset, s.axes, timeline, panels)

    name = f"{model.name.lower()}-{next(_numbers)}"
    return topic_of(name, model.name, task, declared, build)


def loop_topic(
    steps: Any, task: Task, predict: Callable[..., Any] | None, panels: OwnPanels | None
) -> Topic[Any]:
    """Make a page that shows the functions, or the history of θ, that `steps` yields."""
    if isinstance(steps, str) or not hasattr(steps, "__iter__"):
        raise InputError(
            say(
                "The model must be an estimator, or yield one function a step. "
                "If it is a generator function, call it first."
            )
        )
    if isinstance(steps, pd.DataFrame):
        steps = steps.to_numpy()
    functions = with_each_theta(steps, predict) if predict else steps
    title = say("Your training loop")

    def build(values: dict[str, Any], s: GuestSettings, data: Dataset) -> Scene:
        labels = data.labels(np.arange(len(data.classes))).tolist() if data.classes else []
        return loop_scene(Loop(title, lambda train: functions, tuple(labels)), data, s.axes, panels)

    return topic_of("loop", title, task, {}, build)


def presenter(data: Any, dataset: Dataset) -> Presenter:
    """Hand the estimator arrays if the data is arrays, and else a DataFrame with its names."""
    X = data[0] if isinstance(data, tuple | list) else data
    is_built_in = isinstance(X, str) and X in CATALOGUE
    if is_built_in or isinstance(X, np.ndarray | list):
        return np.copy
    own_names = {str(name): name for name in getattr(X, "columns", ())}

    def as_frame(X: Array) -> pd.DataFrame:
        if not dataset.words:
            frame = pd.DataFrame(X, columns=list(dataset.features), copy=True)
        else:
            frame = from_dataset(replace(dataset, X=X, y=np.zeros(len(X)), target="")).frame()
        return frame.rename(columns=own_names)

    return as_frame


def _timeline(model: Estimator, over: Mapping[str, Sequence[float]]) -> tuple[str, list[Any]]:
    (name, values), *others = over.items()
    model.value_of(name)
    if others or not 0 < len(values) <= MOST_VALUES or not all(isinstance(v, Real) for v in values):
        raise InputError(
            say(
                "over takes one parameter, with up to {most} numbers. "
                "For anything more, use mlviz.sweep.",
                most=MOST_VALUES,
            )
        )
    return name, sorted(set(np.asarray(values).tolist()))
