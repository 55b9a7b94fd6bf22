"""Loading the Dataset that a page's settings name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from pydantic import ValidationError

from mlviz.data import edits
from mlviz.data.choice import Choice
from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset, Task
from mlviz.data.errors import TooFew
from mlviz.data.names import joined, listed, quoted, some
from mlviz.data.own import NO_FILES, Files, OwnFile
from mlviz.data.reading import Reading
from mlviz.data.sets import CATALOGUE
from mlviz.data.split import hold_out
from mlviz.errors import InputError, SettingError, refuse_over
from mlviz.settings.common import KNOBS, OWN_FILE, PARTS, READING, PageSettings
from mlviz.settings.controls import written
from mlviz.words import later, say, sentences

MOST_AXES = 30  # different choices of columns that one table's edits were made on


def suits(name: str, task: Task) -> bool:
    """Say whether a page with this task can use the named source."""
    if name == OWN_FILE or task in ("any", "unlabelled"):
        return True
    return (CATALOGUE[name].kind == "regression") == (task == "regression")


def name_of(s: PageSettings) -> str:
    """Name the data, for the screen."""
    if edits.is_drawing(s.edits):
        return say("Your drawing")
    if s.dataset == OWN_FILE:
        return s.file or say("Your own data")
    return say(CATALOGUE[s.dataset].label)


def reading_of(s: PageSettings) -> Reading:
    """Collect the settings that say how a file is read."""
    return Reading(**{name: getattr(s, name) for name in READING})


def told(**options: object) -> Reading:
    """Check Python's arguments for the reader, as a link's settings are checked."""
    given = {name: written(value) for name, value in options.items() if value is not None}
    try:
        return reading_of(PageSettings.model_validate(given))
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
    raise SettingError(
        name,
        say(
            "{name} cannot be “{value}”: it must be {expects}.",
            name=name,
            value=given[name][:60],
            expects=PageSettings.controls()[name].takes(),
        ),
    )


def choice_of(s: PageSettings, task: Task) -> Choice:
    """Collect the settings that say which columns and classes are used."""
    classes = tuple(name for name in (s.positive, s.negative) if name)
    return Choice(task, s.features, s.target, s.part, reading_of(s), classes=classes)


def own(s: PageSettings, task: Task, files: Files) -> tuple[OwnFile, Choice]:
    """Find the user's file, and all that is chosen about it."""
    if s.file not in files and not s.file:
        raise InputError(say("No data has been loaded yet. Upload a file or paste a table."))
    file = _file(s.file, files)
    choice = choice_of(s, task)
    if file.kind == "dataset":  # it holds its parts already
        return file, choice
    validation = _file(s.validation, files) if s.validation else None
    test = _file(s.test, files) if s.test else None
    return file, replace(choice, validation=validation, test=test)


def _file(name: str, files: Files) -> OwnFile:
    if name not in files:
        raise InputError(
            say(
                "This link uses the file {name}, and links never carry a file. Load it again.",
                name=quoted(name, 200),
            )
        )
    return files[name]


def source(s: PageSettings, task: Task = "any") -> Dataset:
    """Make the built-in data, whole. Under a drawing no knob moves its window."""
    knobs = {name: getattr(s, name) for name in KNOBS}
    if edits.is_drawing(s.edits):
        knobs |= {n: PageSettings.model_fields[n].default for n in KNOBS if n != "classes"}
    data = CATALOGUE[s.dataset].load(knobs)
    return data.unlabelled() if task == "unlabelled" else data


def original(s: PageSettings, task: Task, files: Files) -> Dataset:
    """Load the chosen columns of the source, before edits and before any choice of classes."""
    if s.dataset == OWN_FILE:
        file, choice = own(s, task, files)
        data = file.dataset(choice)
        if s.edits:  # they name rows and columns, which an offer changes
            offers = tuple((label, {**changes, "edits": ""}) for label, changes in data.offers)
            data = replace(data, offers=offers)
        return data
    if not suits(s.dataset, task):
        if task == "regression":
            refusal = later(
                "dataset cannot be “{name}” here: this view needs data with a number to predict."
            )
        else:
            refusal = later("dataset cannot be “{name}” here: this view needs data with classes.")
        raise InputError(say(refusal, name=s.dataset))
    for name in PARTS:
        if getattr(s, name):
            raise SettingError(name, say("{setting} goes only with your own data.", setting=name))
    return _narrowed(source(s, task), s).translated()


def _narrowed(data: Dataset, s: PageSettings) -> Dataset:
    """Keep only the chosen features of built-in data. Its target is fixed."""
    if s.target not in ("", data.target):
        raise SettingError(
            "target",
            say(
                "target cannot be {name}: the target of this built-in data is {target}. "
                "Leave target out, or load your own data.",
                name=quoted(s.target),
                target=quoted(data.target),
            ),
        )
    names = listed(s.features, data.features)
    if names is None:
        return data
    if not names:
        raise SettingError("features", say("features: choose at least one column."))
    for name in names:
        if name not in data.features:
            raise SettingError(
                "features",
                say(
                    "features: {name} is not one of {names}.",
                    name=quoted(name),
                    names=some(data.features),
                ),
            )
    kept = [data.features.index(name) for name in names]
    return replace(data, X=data.X[:, kept], features=names, extent=data.extent[[*kept, -1]])


def edited(s: PageSettings, task: Task, files: Files, paired: bool = True) -> Dataset:
    """Load the points as the user sees them, which may be too few to train on."""
    data = original(s, task, files)
    if s.edits:
        data = edits.apply(data, outcome_of_edits(s, task, files, data))
    if paired and task == "binary":
        return two_of(data, s.positive, s.negative)
    return data


def outcome_of_edits(
    s: PageSettings, task: Task, files: Files, data: Dataset | None = None
) -> edits.Outcome:
    """Work out what the edits do to the table. `data` is the `original`, if that is at hand."""

    @cache
    def axes_on(numbers: tuple[int, ...]) -> edits.Axes:
        refuse_over(
            axes_on.cache_info().currsize,
            MOST_AXES,
            later("Too large: edits on {n} choices of columns, and the limit is {most}."),
            "",
        )
        if numbers:
            return _axes_on(numbers, s, task, files)
        return edits.Axes.of(data or original(s, task, files))

    last_added = 0
    if s.dataset == OWN_FILE and isinstance(exported := own(s, task, files)[0].content, Dataset):
        last_added = edits.last_added_row(exported)
    return edits.outcome_of(s.edits, axes_on, last_added)


def _axes_on(numbers: Sequence[int], s: PageSettings, task: Task, files: Files) -> edits.Axes:
    """Name the columns that an `on` among the edits gives by number."""
    columns = _columns(s, task, files)
    across, up, target = numbers
    if across < 0 or not all(edits.NO_COLUMN <= number < len(columns) for number in numbers):
        raise InputError(say("edits: they were made on columns that this data does not have."))
    place = tuple(columns[number] for number in (across, up) if number != edits.NO_COLUMN)
    if target == edits.NO_COLUMN:
        return edits.Axes(place)
    file, choice = own(s, task, files)
    choice = replace(
        choice, task="classes", features=joined(place), target=columns[target], classes=()
    )
    return edits.Axes(place, columns[target], file.classes(choice))


def portable_edits(s: PageSettings, task: Task, files: Files) -> str:
    """Write a table's edits so that they mean the same under any choice of its columns."""
    if not s.edits or s.edits.rpartition(";")[2].startswith("on:"):
        return s.edits
    numbers = _axes_by_number(s, task, files)
    return edits.extend(s.edits, "on", *numbers) if numbers else s.edits


def edits_here(portable: str, s: PageSettings, task: Task, files: Files) -> str:
    """Leave out the last `on` of `portable_edits`, if it names the columns that `s` chooses."""
    numbers = portable and _axes_by_number(s, task, files)
    if not numbers:
        return portable
    return portable.removesuffix(";" + edits.extend("", "on", *numbers))


def _axes_by_number(s: PageSettings, task: Task, files: Files) -> list[int]:
    """Find the table's columns that are drawn across, up and as the class, if it can be drawn."""
    try:
        axes = edits.Axes.of(original(s, task, files))
    except InputError:
        return []
    numbers = {name: number for number, name in enumerate(_columns(s, task, files))}
    if not numbers:
        return []
    across = axes.place[0]
    up = axes.place[1] if len(axes.place) > 1 else ""
    return [numbers.get(name, edits.NO_COLUMN) for name in (across, up, axes.target)]


def _columns(s: PageSettings, task: Task, files: Files) -> tuple[str, ...]:
    if s.dataset != OWN_FILE:
        return ()
    file, choice = own(s, task, files)
    return file.outline(choice).columns


def load(s: PageSettings, task: Task | None, files: Files = NO_FILES) -> Dataset:
    """Load the data to train on, with its held-out rows marked."""
    if task is None:
        return Dataset.of([], [])
    data = edited(s, task, files)
    try:
        data.check_trainable(uses_labels=task != "unlabelled")
    except TooFew as error:
        if s.dataset != OWN_FILE or s.edits:
            raise
        known = files[s.file].outline(choice_of(s, task))
        raise TooFew(sentences(str(error), known.hint_at_targets())) from None
    return hold_out(data, s.holdout, s.seed)
