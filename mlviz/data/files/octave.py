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
    return _START.search(text[:1000]) is not None


def matrices(text: str) -> dict[str, Floats | None]:
    """Each variable by name; None for one that is not a matrix of real numbers."""
    _, *pieces = _START.split(text)
    found: dict[str, Floats | None] = {}
    fields = 0  # of a struct, which are written as if they were variables
    for name, kind, heading, body in zip(*[iter(pieces)] * 4, strict=True):
        sizes = dict(re.findall(r"(\w+): (\d{1,9})", heading + body[:100]))
        inside, fields = fields > 0, max(fields - 1, 0)
        fields += int(sizes.get("length", 0)) if "struct" in kind else 0
        try:
            if not inside:
                found[name] = _matrix(kind, sizes, body) if _NUMERIC.fullmatch(kind) else None
        except InputError:
            raise
        except (ValueError, LookupError, ArithmeticError):
            raise InputError(say("The variable {name} is damaged.", name=quoted(name))) from None
    return found


def _matrix(kind: str, sizes: dict[str, str], body: str) -> Floats | None:
    if "range" in kind:
        first, last, step = map(float, body.split()[-3:])
        count = int((last - first) / step + 1e-9) + 1
        check_shape(count, 1)
        return first + step * np.arange(count, dtype=float)[:, None]
    values = np.array(body.replace("NA", "NaN").split(), dtype=float)
    if "ndims" in sizes:  # the shape, and then the values column by column
        shape = values[:2].astype(int)
        return values[2:].reshape(shape, order="F") if sizes["ndims"] == "2" else None
    rows, columns = int(sizes.get("rows", 1)), int(sizes.get("columns", 1))
    if "sparse" not in kind:
        return values.reshape(rows, columns)
    check_shape(max(rows, columns), min(rows, columns))
    matrix, (i, j, value) = np.zeros((rows, columns)), values.reshape(-1, 3).T
    matrix[i.astype(int) - 1, j.astype(int) - 1] = value
    return matrix
