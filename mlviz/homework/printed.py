"""A history of θ as a student hands it in, and how much it was rounded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mlviz.errors import InputError, refuse_over
from mlviz.learn.run import Array
from mlviz.words import later, say
from mlviz.words.numbers import as_typed

MOST_NUMBERS = 4e6
FULL = 15  # significant digits of a number that was never rounded

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf(?:inity)?\b)"
_NUMBERS = re.compile(rf"(?<![\w.]){_NUMBER}", re.I)
_NAMED = re.compile(rf"(?<!\w)([^\W\d]\w*)(?:\s*[=:]\s*|\s+)({_NUMBER})", re.I)
_COUNTER = r"(?:steps?|iter|iterations?|epochs?|updates?|t|i|k)"
_COUNTED = re.compile(rf"(?:\b{_COUNTER}[ =:#]*|^ *(?=\d+[:\s]))(\d+)", re.I | re.M)
_THETA = re.compile(r"(?:theta|θ|w|weight|beta)[_ ]?\[?(\d+)\]?")
_BIAS = re.compile(r"b|bias|intercept")
_ERROR = re.compile(r"(?:(train|training|val|validation|cv|heldout)[_ ])?(?:error|mse)")
_OTHER = re.compile(r"|j|index|unnamed.*|alpha|.*(?:cost|loss|error|mse|mistakes|accuracy).*")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


@dataclass(frozen=True)
class History:
    thetas: Array  # (rows, width)
    steps: Array  # the number of each row
    errors: Mapping[str, Array] = field(default_factory=dict)  # reported on "train" or "held" rows
    note: str = ""

    @cached_property
    def digits(self) -> Array:
        return digits_of(self.thetas)

    @cached_property
    def unit(self) -> Array:
        return last_place(self.thetas, self.digits)

    @cached_property
    def in_full(self) -> bool:
        """Whether it has more digits than single precision could give."""
        return bool(self.digits.max() > 10)


@dataclass(frozen=True)
class Table:
    """All the numbers. Which columns are θ may depend on how many the model needs."""

    values: Array
    names: tuple[str, ...] = ()

    def histories(self, width: int) -> Iterator[History]:
        """Each way to read it as rows of `width` parameters."""
        values, counted = self.values, np.arange(len(self.values))
        if self.names:
            if len(columns := self.theta_columns) == width:
                yield History(values[:, columns], self._steps(), self._errors())
            return
        extra = values.shape[1] - width
        numbered = extra in (1, 2) and _counts(values[:, 0])
        if extra == 0:
            yield History(values, counted)
        if numbered:
            yield History(values[:, 1 : 1 + width], values[:, 0].astype(int))
        if extra == 1 and not (values[:, -1] < 0).any():
            note = say("The last column was taken for the cost, and left out.")
            yield History(values[:, :-1], counted, note=note)
        if extra and len(values) == width and values.shape[1] > 1 and not numbered:
            note = say("Each column was taken for one step.")
            yield History(values.T, np.arange(values.shape[1]), note=note)

    @property
    def theta_columns(self) -> list[int]:
        names = self.names or ("x",) * self.values.shape[1]
        bias = [k for k, name in enumerate(names) if _BIAS.fullmatch(name)]
        found = [
            (int(hit[1]), k) for k, name in enumerate(names) if (hit := _THETA.fullmatch(name))
        ]
        if found:
            return bias + [k for _, k in sorted(found)]
        known = [bool(_OTHER.fullmatch(name) or re.fullmatch(_COUNTER, name)) for name in names]
        return bias + [k for k in range(len(names)) if not known[k] and k not in bias]

    def _steps(self) -> Array:
        for name, column in zip(self.names, self.values.T, strict=True):
            if re.fullmatch(_COUNTER, name) and _counts(column):
                return np.asarray(column, dtype=int)
        return np.arange(len(self.values))

    def _errors(self) -> dict[str, Array]:
        return {
            "train" if (hit[1] or "train").startswith("train") else "held": column
            for name, column in zip(self.names, self.values.T, strict=True)
            if (hit := _ERROR.fullmatch(name))
        }


def _counts(column: Array) -> bool:
    whole = (column == np.round(column)) & (column >= 0) & (column < 2**31)
    return bool(whole.all() and (np.diff(column) > 0).all())


def table_of(history: Any) -> Table:
    """From an array, a list of θ, a DataFrame, columns by name, a path or the text itself."""
    if isinstance(history, str) and ("\n" in history or history.lstrip().startswith("[")):
        return parse(history)
    if isinstance(history, str | PathLike):
        return _read(Path(history).expanduser())
    try:
        if hasattr(history, "keys"):
            columns = {str(name): np.asarray(history[name]) for name in history}
            index = getattr(history, "index", None)
            if index is not None and re.fullmatch(_COUNTER, str(index.name)):
                columns["step"] = np.asarray(index)
            return _columns(columns)
        return _table([flattened(row) for row in history])
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(say("A history must be rows of numbers, with one θ a row.")) from None


def _columns(columns: dict[str, Array]) -> Table:
    names, parts = list[str](), []
    for name, column in columns.items():
        if column.dtype.kind in "US" or any(isinstance(cell, str) for cell in column[:1]):
            continue
        part = np.array([flattened(cell) for cell in column])
        names += [name] if part.shape[1] == 1 else [f"theta{j}" for j in range(part.shape[1])]
        parts.append(part)
    return _table(list(np.hstack(parts)), () if "".join(names).isdigit() else tuple(names))


def flattened(value: Any) -> Array:
    """The numbers of an array, or of a list of arrays of any shapes, in a row."""
    if isinstance(value, list | tuple) and value:
        return np.concatenate([flattened(part) for part in value])
    if value is None or isinstance(value, str):
        raise TypeError
    return np.array(value, dtype=float).ravel()


def _read(path: Path) -> Table:
    try:
        refuse_over(
            path.stat().st_size,
            25 * MOST_NUMBERS,
            later("Too large: {n} bytes, and the limit is {most}."),
            say("Give fewer steps."),
        )
        if path.suffix == ".npy":
            return table_of(np.load(path))
        raw = path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError):
        raise InputError(say("The history “{name}” cannot be read.", name=path.name[:80])) from None
    return parse(raw.decode("utf-16" if raw[:2] == b"\xff\xfe" else "utf-8", errors="replace"))


def parse(text: str) -> Table:
    """A table with or without a header, or what a training loop prints."""
    text = as_typed(text.lstrip("\ufeff")).translate(_SUBSCRIPTS).lower()
    if "..." in re.sub(r"[a-z]\.\.\.", "", text):
        raise InputError(say("The history has “...” in place of some numbers. Print all of them."))
    text = re.sub(r"\b(theta|θ|w)\[(\d+)\]", r"\1\2", text)
    if "[" in text:
        return _bracketed(text)
    lines = [line for line in text.splitlines() if line.strip()]
    lines = [line for k, line in enumerate(lines) if k == 0 or not line.lstrip().startswith("#")]
    if lines and all(
        ";" in line.strip("; ") for line in lines
    ):  # where the comma is a decimal mark
        lines = [line.replace(",", ".").replace(";", ",") for line in lines]
    elif lines and all("\t" in line for line in lines) and "." not in text:
        lines = [re.sub(r"(?<=\d),(?=\d)", ".", line) for line in lines]
    if lines and re.fullmatch(r",?0,1(,\d+)*", lines[0]) and "." in text:  # pandas' own header
        labels = lines[0].split(",")
        if (
            labels[-1] == str(len(labels) - 1 - (not labels[0]))
            and lines[1:]
            and _all_decimal(lines[1])
        ):
            lines[0] = ",".join(f"theta{label}" if label else "step" for label in labels)
    body = [line for line in lines if _NUMBERS.search(line) and not line.startswith("#")]
    if body and not _NUMBERS.search(lines[0]) and (table := _under_header(lines[0], body)):
        return table
    rows = [np.array(_NUMBERS.findall(line), dtype=float) for line in body]
    names = tuple(name for name, _ in _NAMED.findall(body[0])) if body else ()
    return _table(rows, names if rows and len(names) == len(rows[0]) else ())


def _all_decimal(line: str) -> bool:
    return all(not cell.isdigit() for cell in line.split(",")[1:])


def _under_header(header: str, body: list[str]) -> Table | None:
    mark = next((mark for mark in ",\t" if mark in header), None)
    names = [name.strip(" \"'#") for name in header.lstrip("# ").split(mark)]
    cells = [line.split(mark) for line in body]
    if mark is None and len(cells[0]) == len(names) + 1:  # a DataFrame, printed with its index
        names.insert(0, "")
    if len(cells[0]) != len(names):
        return None
    rows = [
        np.array([hit[0] if (hit := _NUMBERS.search(c)) else "nan" for c in row], dtype=float)
        for row in cells
    ]
    return _table(rows, tuple(names))


def _bracketed(text: str) -> Table:
    """Each θ is in brackets. What stands before it may give its step."""
    text = re.sub(r"\[\s*([^\[\]\s,]+)\s*\]", r" \1 ", text)  # the entries of a column vector
    pieces = re.split(r"\[([^\[\]]*)\]", text)
    rows = [np.array(_NUMBERS.findall(inside), dtype=float) for inside in pieces[1::2]]
    steps = [_COUNTED.findall(before) for before in pieces[:-1:2]]
    table = _table(rows)
    if not all(steps):
        return table
    values = np.column_stack([[float(found[-1]) for found in steps], table.values])
    return Table(values, ("step", *(f"theta{j}" for j in range(table.values.shape[1]))))


def _table(rows: list[Array], names: tuple[str, ...] = ()) -> Table:
    if not rows or not len(rows[0]):
        raise InputError(say("The history has no numbers. Give one θ a row, from step 0."))
    refuse_over(
        len(rows) * len(rows[0]),
        MOST_NUMBERS,
        later("Too large: {n} numbers in the history, and the limit is {most}."),
        say("Give fewer steps."),
    )
    for k, row in enumerate(rows):
        if len(row) != len(rows[0]):
            message = say(
                "The rows of the history differ in length: row 0 has {first}, and row {row} has "
                "{other}.",
                first=len(rows[0]),
                row=k,
                other=len(row),
            )
            raise InputError(message)
    names = tuple(name.lower().translate(_SUBSCRIPTS).strip() for name in names)
    if "lam" in names and "step" not in names:
        raise InputError(say("This table has a row for each λ. A history has one for each step."))
    return Table(np.array(rows), names)


def digits_of(values: Array) -> Array:
    """The significant digits that each number needs; none for 0 and what is not finite."""
    size = np.where(np.isfinite(values) & (np.abs(values) > 1e-290), np.abs(values), 0)
    single = bool((size.astype(np.float32) == size).all())
    mantissa, digits = size / 10.0 ** _exponent(size), np.full(size.shape, FULL)
    for k in range(FULL - 1, 0, -1):
        shifted = mantissa * 10.0 ** (k - 1)
        digits[np.abs(shifted - shifted.round()) <= (1.2e-7 if single else 7e-16) * shifted] = k
    return np.where(size > 0, digits, 0)


def last_place(values: Array, digits: Array, by_row: bool = True) -> Array:
    """The unit to which each number may have been rounded, by decimals or by significant digits.

    A number can end in zeros by chance, so the coarser of its column and its row counts.
    """
    if not digits.any():
        return np.zeros(values.shape)
    exponent = _exponent(np.where(digits > 0, np.abs(values), 0))
    places = np.where(digits > 0, exponent - digits + 1, np.inf)

    def judged_along(axis: int | None) -> Array:
        finest, most = places.min(axis, keepdims=True), digits.max(axis, keepdims=True)
        by_digits = np.where(digits > 0, exponent - most + 1, -np.inf)
        return np.where(most > 0, 10.0 ** np.maximum(np.minimum(finest, 300), by_digits), 0)

    unit = judged_along(None)
    if digits.max() < FULL:
        unit = np.maximum(unit, judged_along(0))
        if by_row:
            unit[1:] = np.maximum(unit, judged_along(1))[1:]
    return unit


def _exponent(size: Array) -> Array:
    return np.asarray(np.floor(np.log10(np.where(size > 0, size, 1)) + 1e-7))
