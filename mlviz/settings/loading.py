"""Settings -> the Dataset that they name."""

from __future__ import annotations

from dataclasses import replace

from mlviz.data import edits
from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset, Task
from mlviz.data.names import listed, quoted, some
from mlviz.data.own import NO_FILES, Files
from mlviz.data.sets import CATALOGUE
from mlviz.data.split import hold_out
from mlviz.errors import InputError
from mlviz.settings.common import OWN_FILE, PageSettings


def suits(name: str, task: Task) -> bool:
    """Whether a page with this task can use the named source."""
    if name == OWN_FILE or task == "any":
        return True
    return (CATALOGUE[name].kind == "regression") == (task == "regression")


def original(s: PageSettings, task: Task, files: Files) -> Dataset:
    """The chosen columns of the source, before edits and before any choice of classes."""
    if s.dataset == OWN_FILE:
        if s.file not in files:
            raise InputError(
                f"This link uses the file “{s.file}”, and links never carry a file. Load it again."
                if s.file
                else "No data has been loaded yet. Upload a file or paste a table."
            )
        from mlviz.data.columns import choose

        return choose(files[s.file].table(), task, s.features, s.target)
    if not suits(s.dataset, task):
        need = "a number to predict" if task == "regression" else "classes"
        raise InputError(f"dataset cannot be “{s.dataset}” here: this view needs data with {need}.")
    return _narrowed(CATALOGUE[s.dataset].load(dict(s)), s)


def _narrowed(data: Dataset, s: PageSettings) -> Dataset:
    """Built-in data with only the chosen features. Its target is fixed."""
    if s.target not in ("", data.target):
        raise InputError(
            f"target cannot be {quoted(s.target)}: the target of this built-in data is "
            f"{quoted(data.target)}. Leave target out, or load your own data."
        )
    names = listed(s.features, data.features)
    if names is None:
        return data
    if not names:
        raise InputError("features: choose at least one column.")
    for name in names:
        if name not in data.features:
            raise InputError(f"features: {quoted(name)} is not one of {some(data.features)}.")
    kept = [data.features.index(name) for name in names]
    return replace(data, X=data.X[:, kept], features=names, extent=data.extent[[*kept, -1]])


def edited(s: PageSettings, task: Task, files: Files) -> Dataset:
    """The points as the user sees them, which may be too few to train on."""
    data = edits.apply(original(s, task, files), s.edits)
    return two_of(data, s.positive, s.negative) if task == "binary" else data


def load(s: PageSettings, task: Task | None, files: Files = NO_FILES) -> Dataset:
    """The data to train on, with its held-out rows marked."""
    if task is None:
        return Dataset.of([], [])
    data = edited(s, task, files)
    data.check_trainable()
    return hold_out(data, s.holdout, s.seed)
