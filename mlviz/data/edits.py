"""Changes made by hand, as a short text that fits in a link.

    add:1.5,2,0;move:12,0.4,-1;remove:-1;clear

`add` gives a place and a class index, `move` a row and a place, `remove` a row. Added rows are
named −1, −2, … in order. A place is the two features, or for regression x and y.

When other columns of a table are chosen, `on:0,1,4` is added. It says that the edits before it
were made on these columns: across, up and the class, with −1 for none. So they keep their meaning.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.examples import TRUTH
from mlviz.data.names import number_label
from mlviz.data.shown import key_of
from mlviz.errors import InputError
from mlviz.words import say, say_count

MOST_EDITS = 1000
NO_COLUMN = -1
_SIGNATURES: dict[str, tuple[type, ...]] = {
    "add": (float, float, int),
    "move": (int, float, float),
    "remove": (int,),
    "clear": (),
    "on": (int, int, int),
}
Edit = tuple[str, list[float]]
Cell = float | str  # a number, or the name of a class


@dataclass(frozen=True)
class Axes:
    """The columns that a place and a class index refer to."""

    place: tuple[str, ...]  # across and up. Classes along one feature have no up
    target: str = ""  # the column of classes, if there are any
    classes: tuple[str, ...] = ()

    @staticmethod
    def of(data: Dataset) -> "Axes":
        """Name the axes on which this data is drawn."""
        if not data.drawable:
            raise InputError(
                say(
                    "Hand-placed points have two coordinates, and {n} features are chosen. "
                    "Choose fewer features, all numbers, or drop the edits.",
                    n=data.n,
                )
            )
        features = tuple(map(key_of, data.features))
        target = key_of(data.target)
        if not data.classes:
            return Axes((*features, target))
        return Axes(features, target, tuple(map(key_of, data.classes)))

    def cells(self, x: float, y: float, class_index: float | None = None) -> dict[str, Cell]:
        """Say what a point at (x, y) has in each column."""
        cells: dict[str, Cell] = dict(zip(self.place, (x, y), strict=False))
        if self.classes and class_index is not None:
            if class_index not in range(len(self.classes)):
                raise InputError(say("edits: this data has no class number {k}.", k=class_index))
            cells[self.target] = self.classes[int(class_index)]
        return cells


AxesOn = Callable[[tuple[int, ...]], Axes]
"""Gives the axes for the numbers of an `on` or, for no numbers, those that are drawn now."""


@dataclass
class Outcome:
    """What edits do to a table, whichever of its columns are chosen."""

    cells: dict[int, dict[str, Cell]] = field(default_factory=dict)  # by row: the new values
    added: list[int] = field(default_factory=list)
    removed: set[int] = field(default_factory=set)
    cleared: bool = False  # none of the table's own rows is left


def parse(text: str) -> list[Edit]:
    """List the edits in order. Raises ValueError on a malformed one."""
    edits = []
    for edit in filter(None, text.split(";")):
        verb, _, rest = edit.partition(":")
        if verb not in _SIGNATURES:
            raise ValueError(edit)
        words = rest.split(",") if rest else []
        numbers = [kind(word) for kind, word in zip(_SIGNATURES[verb], words, strict=True)]
        if not all(abs(number) < 1e50 for number in numbers):
            raise ValueError(edit)
        edits.append((verb, numbers))
    if count(text) > MOST_EDITS or len(edits) > 2 * MOST_EDITS:
        raise ValueError("too many edits")
    return edits


def count(text: str) -> int:
    """Count the points that were added, moved or removed, and each clearing."""
    return sum(not edit.startswith("on:") for edit in text.split(";") if edit)


def extend(text: str, verb: str, *numbers: float) -> str:
    """Add one more edit to `text`."""
    edit = verb
    if numbers:
        edit += ":" + ",".join(f"{number:.12g}" for number in numbers)
    return f"{text};{edit}" if text else edit


def is_drawing(text: str) -> bool:
    """Say whether nothing is left of the source but its axes and its classes."""
    return "clear" in text


def names_columns(text: str) -> bool:
    """Say whether some of the edits were made on other columns."""
    return "on:" in text


def columns_named(text: str) -> set[int]:
    """Give the numbers of the other columns that edits were made on."""
    named = {int(number) for verb, numbers in parse(text) if verb == "on" for number in numbers}
    return named - {NO_COLUMN}


def renumbered(text: str, places: Mapping[int, int]) -> str:
    """Rewrite the edits for a table whose columns have moved to new `places`."""
    rewritten = ""
    for verb, numbers in parse(text):
        if verb == "on":
            numbers = [places.get(int(number), NO_COLUMN) for number in numbers]
        rewritten = extend(rewritten, verb, *numbers)
    return rewritten


def snap(value: float, span: float) -> float:
    """Round a pointer's coordinate to about a thousandth of the axis it was on."""
    if span <= 0:
        return value
    return round(value, 3 - math.floor(math.log10(span)))


def outcome_of(text: str, axes_on: AxesOn, last_added: int = 0) -> Outcome:
    """Replay the edits. The rows that they add are named from below `last_added`."""
    outcome = Outcome()
    next_row = last_added - 1
    for verb, numbers, axes in _with_axes(parse(text), axes_on):
        if verb == "clear":
            outcome = Outcome(cleared=True)
        elif verb == "add":
            outcome.added.append(next_row)
            outcome.cells[next_row] = axes.cells(*numbers)
            next_row -= 1
        elif (row := int(numbers[0])) <= next_row:
            continue  # that row has not been added yet
        elif verb == "move":
            outcome.cells.setdefault(row, {}).update(axes.cells(*numbers[1:]))
        else:
            outcome.removed.add(row)
    return outcome


def last_added_row(data: Dataset) -> int:
    """Find the name of the last row added so far. Only an export's data comes with any."""
    lowest = int(data.rows.min(initial=0))
    return min(lowest, last_added_row(data.removed)) if data.removed else lowest


def _with_axes(edits: list[Edit], axes_on: AxesOn) -> list[tuple[str, list[float], Axes]]:
    """Pair each edit with the axes of the next `on` or, if none follows, with the present ones."""
    paired = []
    columns: tuple[int, ...] = ()
    for verb, numbers in reversed(edits):
        if verb == "on":
            columns = tuple(map(int, numbers))
        else:
            paired.append((verb, numbers, axes_on(columns)))
    return paired[::-1]


def apply(data: Dataset, outcome: Outcome) -> Dataset:
    """Give the data after the edits. An edit of a row that is not there does nothing."""
    if outcome.cleared:
        data = data.take(slice(0))
        data = replace(data, drawn=True, parts_given=False, test=None, removed=None)
        data = replace(data, notes=(), offers=())
    rows = data.rows
    table = np.column_stack([data.X, data.y])
    held = data.held
    gone = set(outcome.removed)
    if data.removed:
        rows = np.concatenate([rows, data.removed.rows])
        table = np.vstack([table, np.column_stack([data.removed.X, data.removed.y])])
        held = np.concatenate([held, data.removed.held])
        gone.update(data.removed.rows.tolist())

    blank = np.full((len(outcome.added), data.n + 1), np.nan)
    if not data.has_labels:
        blank[:, -1] = 0
    rows = np.concatenate([rows, np.array(outcome.added, dtype=int)])
    table = np.vstack([table, blank])
    held = np.concatenate([held, np.zeros(len(blank), dtype=bool)])

    unfit = set()
    for index in np.flatnonzero(np.isin(rows, list(outcome.cells))):
        row = int(rows[index])
        values = _with_cells(table[index], outcome.cells[row], data)
        if np.isnan(values).any():
            unfit.add(row)
        else:
            table[index] = values

    whole = ~np.isnan(table).any(axis=1)
    y = table[whole, -1].astype(data.y.dtype)
    every = replace(data, X=table[whole, :-1], y=y, rows=rows[whole], held=held[whole])
    every = replace(every, removed=None, notes=(*data.notes, *_on_unfit(len(unfit - gone))))
    is_gone = np.isin(every.rows, list(gone | unfit))
    removed = every.take(is_gone) if is_gone.any() else None
    return replace(every.take(~is_gone), removed=removed)


def _with_cells(before: np.ndarray, cells: dict[str, Cell], data: Dataset) -> np.ndarray:
    """Write the cells into a row of (X, y). NaN stands for one that this data cannot take."""
    values = before.copy()
    for j, name in enumerate(map(key_of, data.features)):
        if name in cells:
            values[j] = _number(cells[name])
    if (target := key_of(data.target)) in cells and data.has_labels:
        if data.classes:
            values[-1] = _class_index(cells[target], data)
        else:
            values[-1] = _number(cells[target])
    return values


def _number(cell: Cell) -> float:
    try:
        return float(TRUTH.get(cell.lower(), cell)) if isinstance(cell, str) else cell
    except ValueError:
        return math.nan


def _class_index(cell: Cell, data: Dataset) -> float:
    label = cell if isinstance(cell, str) else number_label(cell)
    labels = [key_of(name) for name in data.classes]
    return labels.index(label) if label in labels else math.nan


def _on_unfit(points: int) -> list[str]:
    if not points:
        return []
    return [
        say_count(
            "{n:,} point that you placed on other columns has no value in these, and is left out.",
            "{n:,} points that you placed on other columns have no value in these, "
            "and are left out.",
            points,
        )
    ]
