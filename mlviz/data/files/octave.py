"""The matrices in what Octave's `save` writes by default: text, with a heading for each."""

import re

import numpy as np

from mlviz.data.limits import check_shape
from mlviz.data.names import quoted
from mlviz.data.table import Floats
from mlviz.errors import InputError
from mlviz.words import say

_START = re.compile(r"^[#%] name: (\w+)\n[#%] type: (.*)\n((?:[#%] \w+: .*\n)*)", re.M)
_NUMERIC = re.compile(
    r"(global )?(float |bool |u?int\d+ |sparse (bool )?)?(matrix|scalar)|bool|(double_)?range"
)


def is_one(text: str) -> bool:
    """Say whether text begins as a file saved by Octave does."""
    return _START.search(text[:1000]) is not None


def matrices(text: str) -> dict[str, Floats | None]:
    """Give each variable by name, with None for one that is not a matrix of real numbers."""
    pieces = _START.split(text)[1:]  # four for each variable
    variables: dict[str, Floats | None] = {}
    fields_to_come = 0  # those of a struct are written as if they were variables
    for start in range(0, len(pieces), 4):
        name, kind, heading, body = pieces[start : start + 4]
        sizes = dict(re.findall(r"(\w+): (\d{1,9})", heading + body[:100]))
        is_field = fields_to_come > 0
        if is_field:
            fields_to_come -= 1
        if "struct" in kind:
            fields_to_come += int(sizes.get("length", 0))
        if is_field:
            continue
        try:
            variables[name] = _matrix(kind, sizes, body)
        except InputError:
            raise
        except (ValueError, LookupError, ArithmeticError):
            raise InputError(say("The variable {name} is damaged.", name=quoted(name))) from None
    return variables


def _matrix(kind: str, sizes: dict[str, str], body: str) -> Floats | None:
    if not _NUMERIC.fullmatch(kind):
        return None
    if "range" in kind:
        first, last, step = map(float, body.split()[-3:])
        count = int((last - first) / step + 1e-9) + 1
        check_shape(count, 1)
        return first + step * np.arange(count, dtype=float)[:, None]
    numbers = np.array(body.replace("NA", "NaN").split(), dtype=float)
    if "ndims" in sizes:  # the shape, and then the values column by column
        if sizes["ndims"] != "2":
            return None
        return numbers[2:].reshape(numbers[:2].astype(int), order="F")
    shape = (int(sizes.get("rows", 1)), int(sizes.get("columns", 1)))
    if "sparse" not in kind:
        return numbers.reshape(shape)
    check_shape(max(shape), min(shape))
    rows, columns, values = numbers.reshape(-1, 3).T
    matrix = np.zeros(shape)
    matrix[rows.astype(int) - 1, columns.astype(int) - 1] = values
    return matrix
