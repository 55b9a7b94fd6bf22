"""A binary .mat file, as in Ng's exercises."""

import io
import struct
import zlib

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError
from scipy.sparse import issparse

from mlviz.data.files import variables
from mlviz.data.limits import MOST_BYTES, check_shape, check_unpacked
from mlviz.data.table import DataTable, Floats
from mlviz.errors import InputError
from mlviz.words import say

MOST_UNPACKED = 5 * MOST_BYTES  # enough for the most cells, at eight bytes each
_HEADER = 128  # bytes
_COMPRESSED = 15  # the kind of a deflated variable


def read(content: bytes) -> DataTable:
    """Read a .mat file as a table."""
    try:
        return _table(content)
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(say("It is a version 7.3 .mat file. Save it again with -v7.")) from None
    except (MatReadError, ValueError, TypeError, LookupError, OSError, zlib.error, struct.error):
        raise InputError(say("The .mat file is damaged.")) from None


def _table(content: bytes) -> DataTable:
    _check_unpacked_size(content)
    found = {name: (size, kind) for name, size, kind in whosmat(io.BytesIO(content))}

    def load(name: str) -> Floats | None:
        size, kind = found[name]
        if len(size) != 2 or kind in ("cell", "struct", "object", "char", "function"):
            return None
        check_shape(max(size), min(size))
        matrix = loadmat(io.BytesIO(content), variable_names=[name])[name]
        if np.iscomplexobj(matrix):
            return None
        return np.asarray(matrix.toarray() if issparse(matrix) else matrix)

    return variables.table(list(found), load)


def _check_unpacked_size(content: bytes) -> None:
    """Walk the file's variables, inflating each no further than the limit."""
    order = "<" if content[_HEADER - 2 : _HEADER] == b"IM" else ">"
    view = memoryview(content)
    at = _HEADER
    total = 0
    while at + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, at)
        variable = view[at + 8 : at + 8 + size]
        at += 8 + size
        if kind == _COMPRESSED:
            variable = memoryview(zlib.decompressobj().decompress(variable, MOST_UNPACKED + 1))
        total += len(variable)
        check_unpacked(total, MOST_UNPACKED)
