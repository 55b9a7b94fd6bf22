"""The Python interface. Heavy imports wait until they are needed."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from mlviz.data.origins import paths_behind
from mlviz.errors import InputError
from mlviz.words import language, say, speaking

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.data.arguments import TableLike
    from mlviz.data.own import OwnFile
    from mlviz.live.exercises import Problem
    from mlviz.player.scene import Scene


def run(
    link: str,
    data: TableLike | None = None,
    validation: TableLike | None = None,
    test: TableLike | None = None,
    **settings: Any,
) -> Scene:
    """Compute the scene that `link` shows in the app.

    `data` is a path, a DataFrame or `(X, y)`, and replaces the link's dataset. A page that needs no
    labels also takes an array X. `validation` and `test` are more rows with the same columns.
    Keywords, such as `alpha=0.1`, are settings, and replace those in the link.
    """
    from mlviz.live import experiment, links

    with speaking(settings.get("lang") or language_of(link)):
        link = links.with_settings(link, settings)
        files, overrides = files_for(link, data, validation, test)
        scene = experiment.scene_of(link, files, **overrides)
    return replace(scene, data_files=paths_behind(data, validation, test))


def check(
    link: str,
    data: TableLike | None = None,
    cost: Callable[..., Any] | None = None,
    gradient: Callable[..., Any] | None = None,
    history: Any = None,
    arguments: str = "",
    **settings: Any,
) -> Scene:
    """Mark your own cost, gradient or history, for the model and settings of `link`.

    A function's parameters are matched by name, as in `f(theta, X, y, lam)` or `f(X, y, w, b)`.
    If their names do not tell, list them in `arguments`, such as "X, y, theta". `history` has one
    θ, or one J, for each step: an array, a list, a DataFrame, a path or printed text.
    Other keywords, such as `alpha=0.1`, are settings, and replace those in the link.

    The result has `verdict` ("right", "wrong" or "unclear"), `slip`, `step` and `explanation`.
    If it is unclear, `question` asks what is missing, and `argument` names what answers it.
    """
    from mlviz.data.arguments import file_of
    from mlviz.live import links
    from mlviz.live.checking import Work, checked

    with speaking(settings.get("lang") or language_of(link)):
        link = links.with_settings(link, settings)
        file = None if data is None else file_of(data)
        scene = checked(link, file, Work(cost, gradient, history, arguments))
    return replace(scene, data_files=paths_behind(data, history))


def exercise(link: str) -> Problem:
    """Set the exercise that `link` names, such as "gradient-descent?exercise=one-step&seed=7".

    The result has the `question` that the app asks for that seed, its `answer`, and `mark(text)`,
    which is true for a right answer.
    """
    from mlviz.live.exercises import problem_of

    with speaking(language_of(link)):
        return problem_of(link)


def language_of(link: str) -> str:
    """Find a link's language before the link is checked, so that its faults are told in it too."""
    found = re.search(r"[?&#]lang=([\w-]+)", link)
    return found[1] if found else language()


def files_for(
    link: str,
    data: TableLike | None = None,
    validation: TableLike | None = None,
    test: TableLike | None = None,
) -> tuple[dict[str, OwnFile], dict[str, str]]:
    """Return the arguments of `run` as files by name, and the settings that use them."""
    from mlviz import refusals
    from mlviz.live import links
    from mlviz.settings.common import OWN_FILE

    if data is None:
        if validation is not None or test is not None:
            raise refusals.no_training_set()
        return {}, {}
    import numpy as np

    from mlviz.data.arguments import file_of
    from mlviz.data.choice import NO_TARGET
    from mlviz.data.frames import frame_without_labels

    topic, settings, _ = links.parse(link, dataset=OWN_FILE)
    task = topic.views[settings.view].task_for(settings)
    if task is None:
        raise InputError(
            say(
                "With these settings, the view “{view}” of {page} takes no data.",
                view=settings.view,
                page=topic.name,
            )
        )
    overrides = {"dataset": OWN_FILE}
    if task == "unlabelled" and isinstance(data, np.ndarray):
        data = frame_without_labels(data)
        if validation is None:
            overrides["target"] = NO_TARGET
    files = {settings.file: file_of(data)}
    for part, rows in (("validation", validation), ("test", test)):
        if rows is not None:
            file = file_of(rows, part)
            name = overrides[part] = f"{part}/{file.name}" if file.name in files else file.name
            files[name] = file
    return files, overrides


def read_table(
    path: str | PathLike[str],
    *,
    separator: str = "",
    decimal: str = "",
    encoding: str = "",
    skip: int | str = "",
    header: bool | int | str | None = "",
    sheet: int | str = "",
    keep: str | tuple[str, ...] = (),
) -> pd.DataFrame:
    """Read a data file as the app does, with number columns as numbers.

    What is not given is worked out, and `attrs["notes"]` says how. `skip` counts leading lines.
    `header` is True or False or, as in pandas, None or the number of its line from 0. `sheet` is a
    name or a place from 0. `keep` names what would otherwise be skipped or mended.
    """
    from mlviz.data.arguments import file_of
    from mlviz.settings.loading import told

    if isinstance(header, int) and not isinstance(header, bool):
        skip = int(skip or 0) + header
        header = True
    reading = told(
        separator={"\t": "tab", " ": "space", r"\s+": "space"}.get(separator, separator),
        decimal=decimal,
        encoding=encoding,
        skip=skip,
        header=False if header is None else header,
        sheet=sheet,
        keep=keep,
    )
    return file_of(path).table(reading)
