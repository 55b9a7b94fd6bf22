"""A .mat file with a matrix X and a vector y, as in Ng's exercises."""

import io
import struct
import zlib

import pandas as pd
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError
from scipy.sparse import issparse

from mlviz.data import frames
from mlviz.data.limits import MOST_BYTES, check_shape, check_unpacked
from mlviz.data.names import some
from mlviz.errors import InputError

_HEADER, _COMPRESSED = 128, 15


def read(content: bytes) -> pd.DataFrame:
    try:
        return _table(content)
    except InputError:
        raise
    except NotImplementedError:
        raise InputError("It is a version 7.3 .mat file. Save it again with -v7.") from None
    except (MatReadError, ValueError, TypeError, LookupError, OSError, zlib.error, struct.error):
        raise InputError("The .mat file is damaged.") from None


def _table(content: bytes) -> pd.DataFrame:
    _check_unpacked_size(content)
    found = {name: (size, kind) for name, size, kind in whosmat(io.BytesIO(content))}
    wanted = [next((n for n in (name, name.swapcase()) if n in found), "") for name in "Xy"]
    if not all(wanted):
        raise InputError(f"It needs variables X and y, and has {some(list(found)) or 'none'}.")
    for name in wanted:
        size, kind = found[name]
        if len(size) != 2 or kind in ("cell", "struct", "object", "char", "function"):
            raise InputError(f"{name} must be a matrix of numbers.")
        check_shape(max(size), min(size))
    loaded = loadmat(io.BytesIO(content), variable_names=wanted)
    X, y = (loaded[n].toarray() if issparse(loaded[n]) else loaded[n] for n in wanted)
    table = frames.from_frame(
        frames.frame_of(X.T if len(X) == 1 < y.size else X, y.T if len(y) == 1 else y)
    )
    return table


def _check_unpacked_size(content: bytes) -> None:
    """Walk the file's variables, inflating each no further than the limit."""
    order = "<" if content[_HEADER - 2 : _HEADER] == b"IM" else ">"
    view, at, total = memoryview(content), _HEADER, 0
    while at + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, at)
        variable, at = view[at + 8 : at + 8 + size], at + 8 + size
        if kind == _COMPRESSED:
            variable = memoryview(zlib.decompressobj().decompress(variable, MOST_BYTES + 1))
        total += len(variable)
        check_unpacked(total)
