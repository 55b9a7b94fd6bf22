"""From the arguments of `mlviz.animate` and `mlviz.explore` to a page, its link and its files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from mlviz.data.arguments import file_of
from mlviz.data.choice import NO_TARGET, Choice
from mlviz.data.dataset import Dataset, Task
from mlviz.data.frames import frame_without_labels, from_dataset
from mlviz.data.names import joined
from mlviz.data.own import OwnFile
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.live.gaps import StandIns, stand_ins_for, with_gaps_again
from mlviz.live.links import as_settings
from mlviz.models.guests.estimators import Estimator, Presenter, kind_of, parts_of, takes_gaps
from mlviz.models.guests.loops import Loop, with_each_theta
from mlviz.player.scene import Notice, Scene
from mlviz.scenes.guests.picture import OwnPanels, estimator_scene, loop_scene
from mlviz.scenes.guests.topics import GuestSettings, Range, hyperparameter, topic_of
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Topic
from mlviz.words import say, sentences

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
    stand_ins: StandIns = field(default_factory=dict)  # for gaps that the estimator is to get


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
        frame = frame_without_labels(data.reshape(len(data), -1))
        files["data"] = file_of(frame)
        settings |= {"target": NO_TARGET, "features": joined(frame.columns)}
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
    if not is_estimator(model):
        return ()
    if hasattr(model, "feature_names_in_"):
        return tuple(map(str, model.feature_names_in_))
    if not any(hasattr(part, "transformers") for part in parts_of(model)):
        return ()
    target = file.dataset(Choice(TASKS[kind_of(model)], target=target)).target
    return tuple(name for name in file.read().columns if name != target)


def with_gaps_kept(tables: Tables, estimator: Any) -> Tables:
    """Keep the examples that have gaps in their features, if the estimator deals with gaps."""
    if "data" not in tables.files or not takes_gaps(estimator):
        return tables
    known = {
        name: text for name, text in tables.settings.items() if name in GuestSettings.model_fields
    }
    try:
        s = GuestSettings.model_validate(known)
    except ValidationError:
        return tables  # the page says which setting is wrong
    choice = loading.choice_of(s, TASKS[kind_of(estimator)])
    read = {part: file.table(choice.reading) for part, file in tables.files.items()}
    if not any(table.isna().any(axis=None) for table in read.values()):
        return tables
    target = tables.files["data"].outline(choice).target
    features = [name for name in read["data"].columns if name != target]
    stand_ins = stand_ins_for(list(read.values()), features)
    files = {
        part: OwnFile(tables.files[part].name, table.fillna(dict(stand_ins)))
        for part, table in read.items()
    }
    return Tables(files, tables.settings, stand_ins)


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
    stand_ins: StandIns | None = None,
) -> Topic[Any]:
    """Make a page that fits the estimator, with a control for each parameter in `controls`."""
    model = Estimator(estimator)
    task = TASKS[kind_of(estimator)]
    timeline = _timeline(model, over) if over else None
    declared = {
        name: hyperparameter(name, takes, model.value_of(name)) for name, takes in controls.items()
    }

    def build(values: dict[str, Any], s: GuestSettings, dataset: Dataset) -> Scene:
        configured = Estimator(estimator, presenter(data, dataset, stand_ins), values)
        scene = estimator_scene(configured, dataset, s.axes, timeline, panels)
        if not (stand_ins and stand_ins.keys() & set(dataset.columns)):
            return scene
        gaps = say(
            "Your model gets the gaps too. A missing number is drawn at its column's median."
        )
        earlier = scene.notice.text if scene.notice else ""
        return replace(scene, notice=Notice(sentences(earlier, gaps), alert=False))

    def finished(values: dict[str, Any], s: GuestSettings, dataset: Dataset) -> Estimator:
        return Estimator(estimator, presenter(data, dataset, stand_ins), values, in_stages=False)

    name = f"{model.name.lower()}-{next(_numbers)}"
    return topic_of(name, model.name, task, declared, build, model=finished)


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
        if data.held.any() and not data.parts_given:
            raise InputError(
                say(
                    "Your loop has its own data, so holdout cannot keep examples from it. "
                    "Split the data yourself, and give the other part as validation=."
                )
            )
        labels = data.labels(np.arange(len(data.classes))).tolist() if data.classes else []
        return loop_scene(Loop(title, lambda train: functions, tuple(labels)), data, s.axes, panels)

    return topic_of("loop", title, task, {}, build)


def presenter(data: Any, dataset: Dataset, stand_ins: StandIns | None = None) -> Presenter:
    """Hand the estimator arrays if the data is arrays, and else a DataFrame with its names."""
    X = data[0] if isinstance(data, tuple | list) else data
    is_built_in = isinstance(X, str) and X in CATALOGUE
    takes_arrays = is_built_in or isinstance(X, np.ndarray | list)
    if takes_arrays and not stand_ins and not dataset.words:
        return np.copy
    own_names = {str(name): name for name in getattr(X, "columns", ())}

    def as_frame(X: Array) -> pd.DataFrame:
        if not dataset.words:
            frame = pd.DataFrame(X, columns=list(dataset.features), copy=True)
        else:
            frame = from_dataset(replace(dataset, X=X, y=np.zeros(len(X)), target="")).frame()
        return with_gaps_again(frame, stand_ins or {}).rename(columns=own_names)

    if takes_arrays:
        return lambda X: as_frame(X).to_numpy()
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
