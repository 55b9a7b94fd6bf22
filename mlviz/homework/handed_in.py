"""Taking a history in any form: an array, a DataFrame, a file, or printed text."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mlviz.errors import InputError, refuse_over
from mlviz.homework import logs
from mlviz.homework.printout import (
    MOST_NUMBERS,
    Printout,
    kind_of,
    plain_letters,
    printout_of_columns,
    printout_of_rows,
)
from mlviz.learn.run import Array
from mlviz.player.export import NOTE
from mlviz.words import later, say
from mlviz.words.numbers import as_typed

_NUMBERS = re.compile(rf"(?<![\w.]){logs.NUMBER}")
_NOT_NUMBERS = re.compile(  # what NumPy, pandas, PyTorch and Octave print round their numbers
    r"np\.float\d+|\b(?:array|matrix|tensor)(?=\()|dtype[=:] ?[\w.]+|grad_fn=<\w+>"
    r"|requires_grad=\w+|(?<=\w)\((?:theta|θ|w|w, ?b)\)"
)
_COMMON_FACTOR = re.compile(rf"(1\.0+e[-+]\d+) +\*\s*\n((?:[ \t]*{logs.NUMBER}[-+\d.e \t]*\n)+)")


def printout_of(history: Any) -> Printout:
    """Return the printout of an array, a list, a DataFrame, columns by name, a path or text."""
    if isinstance(history, str) and ("\n" in history or history.lstrip().startswith("[")):
        return parse(history)
    if isinstance(history, str | PathLike):
        return _read(Path(history).expanduser())
    try:
        if hasattr(history, "keys") and getattr(history, "ndim", 2) == 2:
            return _of_named_columns(history)
        rows = list(history)
        if rows and isinstance(rows[0], dict):
            return _of_named_columns({name: [row[name] for row in rows] for name in rows[0]})
        return printout_of_rows([flattened(row) for row in rows])
    except InputError:
        raise
    except (TypeError, ValueError, KeyError):
        raise InputError(say("A history must be rows of numbers, with one θ a row.")) from None


def flattened(value: Any) -> Array:
    """Return the numbers of an array, or of a list of arrays of any shapes, in one row."""
    if isinstance(value, list | tuple) and value:
        return np.concatenate([flattened(part) for part in value])
    if value is None or isinstance(value, str):
        raise TypeError
    return np.array(value, dtype=float).ravel()


def _of_named_columns(history: Any) -> Printout:
    columns = {str(name): list(history[name]) for name in history}
    index = getattr(history, "index", None)
    if index is not None and index.name and kind_of(str(index.name)) == "step":
        columns["step"] = list(index)
    names: list[str] = []
    blocks = []
    for name, cells in columns.items():
        if cells and isinstance(cells[0], str):
            continue
        block = np.array([flattened(cell) for cell in cells], ndmin=2)
        names += [name] * block.shape[1]
        blocks.append(block)
    rows = list(np.hstack(blocks))
    if "".join(names).isdigit():  # the names that pandas gives
        return printout_of_rows(rows)
    return printout_of_columns(rows, names)


def _read(path: Path) -> Printout:
    try:
        refuse_over(
            path.stat().st_size,
            25 * MOST_NUMBERS,
            later("Too large: {n} bytes, and the limit is {most}."),
            say("Give fewer steps."),
        )
        if path.suffix == ".npy":
            return printout_of(np.load(path))
        content = path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError):
        raise InputError(say("The history “{name}” cannot be read.", name=path.name[:80])) from None
    from mlviz.data.text import decode  # it needs chardet, which Python in a browser lacks

    return parse(decode(content))


def parse(text: str) -> Printout:
    """Return the printout in what a training loop prints, or in a CSV file."""
    text = plain_letters(as_typed(text.lstrip("\ufeff"))).replace("\r\n", "\n")
    text = _without_note_column(text)
    if re.search(r"[\d.,] +\.\.\.,? +[-\d]|^ *\.\.\.[ .,]*$", text, re.M):
        raise InputError(say("The history has “...” in place of some numbers. Print all of them."))
    text = _NOT_NUMBERS.sub(" ", text)
    text = _COMMON_FACTOR.sub(_multiplied_out, text + "\n").strip("\n")
    text = re.sub(r"\b(theta|θ|w)[\[(](\d+)[\])](?= *[=:])", r"\1\2", text)
    counts_epochs = bool(re.search("epoch|轮", text))
    text, closing = logs.split_closing(logs.with_plain_steps(text))
    printout = logs.printout_of_log(text) or _of_bare_numbers(text)
    return replace(printout, closing=closing, counts_epochs=counts_epochs)


def _without_note_column(text: str) -> str:
    """Drop the last column of an exported history, which names the target in words."""
    lines = text.splitlines()
    header = re.fullmatch(rf".*([,;\t]){NOTE}", lines[0]) if lines else None
    if not header:
        return text
    separator = header[1]
    kept = lines[0].count(separator)
    return "\n".join(separator.join(line.split(separator)[:kept]) for line in lines)


def _multiplied_out(block: re.Match[str]) -> str:
    """Rewrite the numbers that Octave or MATLAB prints under a factor such as "1.0e+05 *"."""
    exponent = block[1].partition("e")[2]
    return _NUMBERS.sub(lambda number: f"{number[0]}e{exponent}", block[2])


def _of_bare_numbers(text: str) -> Printout:
    """Return a printout of rows in brackets, or of one row a line under at most a header."""
    if "[" in text and not re.match(r".*\w\[\d+\]", text):
        return _of_brackets(text)
    text = re.sub(r"\[(\d+)\]", r"\1", text)
    lines = _with_decimal_points([line for line in text.splitlines() if line.strip()])
    body = [line for line in lines if _NUMBERS.search(line) and not line.lstrip().startswith("#")]
    if body and (printout := _under_header(lines[0], body)):
        return printout
    return printout_of_rows([_numbers_in(line) for line in body])


def _of_brackets(text: str) -> Printout:
    innermost = r"\[([^\[\]]*)\]"
    columns_as_rows = re.sub(r"\[\s*([^\[\]\s,]+)\s*\]", r" \1 ", text)
    rows = [_numbers_in(inside) for inside in re.findall(innermost, columns_as_rows)]
    lines = [_numbers_in(line) for line in text.splitlines() if _NUMBERS.search(line)]
    if len(lines) == len(rows) > 1 or not rows:  # with any step or cost outside the brackets
        return printout_of_rows(lines)
    if len(rows) == 1:  # one flat list, as `print(J_history)` gives
        return printout_of_rows(list(rows[0][:, None]))
    return printout_of_rows(rows)


def _with_decimal_points(lines: list[str]) -> list[str]:
    """Rewrite a spreadsheet's decimal commas, which come between semicolons or tabs."""
    if all(";" in line.strip("; ") for line in lines):
        return [line.replace(",", ".").replace(";", ",") for line in lines]
    if all("\t" in line and "." not in line for line in lines):
        return [re.sub(r"(?<=\d),(?=\d)", ".", line) for line in lines]
    return lines


def _under_header(header: str, body: list[str]) -> Printout | None:
    """Return the printout with the header's names, or None if the first line is no header."""
    if _is_pandas_header(header, body):
        rows = [_numbers_in(line) for line in body[1:]]
        return printout_of_rows(rows)
    if _NUMBERS.search(header):
        return None
    separator = next((mark for mark in ",\t" if mark in header), None)
    names = [name.strip(" \"'#=:") for name in header.strip("# =:").split(separator)]
    cells = [line.split(separator) for line in body]
    if separator is None and len(cells[0]) == len(names) + 1 > 2:  # a DataFrame, with its index
        names.insert(0, "index")
    if len(cells[0]) != len(names) or len(names) == 1:
        return None
    if all(kind_of(name) == "unknown" for name in names):
        return printout_of_rows([_numbers_in(line) for line in body])
    rows = [np.array([_number_or_nan(cell) for cell in row]) for row in cells]
    return printout_of_columns(rows, names)


def _is_pandas_header(header: str, body: list[str]) -> bool:
    """Return whether it is "0,1,2" over decimal numbers, as `DataFrame.to_csv` writes it."""
    names = header.removeprefix(",").split(",")
    if len(body) < 2 or names != [str(k) for k in range(len(names))] or len(names) < 2:
        return False
    return not any(cell.isdigit() for cell in body[1].split(",")[1:])


def _numbers_in(text: str) -> Array:
    return np.array(_NUMBERS.findall(text), dtype=float)


def _number_or_nan(cell: str) -> float:
    number = _NUMBERS.search(cell)
    return float(number[0]) if number else np.nan
