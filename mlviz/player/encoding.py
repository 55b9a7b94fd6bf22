"""A Scene as bytes, for static/decode.js: deflate(header length, JSON header, arrays)."""

import json
import zlib
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.player.marks import Each, Field, Mark, Surface

LEVELS = 254  # even, so that the middle of a scale is exact
_PLAIN = (str, int, NoneType)
_LISTS = (list, tuple)


def encode(scene: object, effort: int = 1) -> bytes:
    """Encode a scene as bytes for the player.

    `effort` is zlib's level: the quickest for a live reply, more for a file that is kept.
    """
    arrays = bytearray()
    header = _describe(scene, arrays)
    return zlib.compress(with_header(header, arrays), effort)


def with_header(header: object, body: bytes | bytearray) -> bytes:
    """Put a JSON header, after its length in four bytes, before a body."""
    text = json.dumps(header, separators=(",", ":"), allow_nan=False).encode()
    return len(text).to_bytes(4, "little") + text + body


def _describe(value: Any, arrays: bytearray) -> Any:
    """Return the JSON form of a value. Its arrays go to `arrays`, and leave a reference."""
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, _LISTS):
        return [item if type(item) is str else _describe(item, arrays) for item in value]
    if isinstance(value, float):
        return value if abs(value) < np.inf else None
    if isinstance(value, np.generic):
        return _describe(value.item(), arrays)
    if isinstance(value, np.ndarray):
        plain = value.ndim == 0 or value.dtype.kind in "UO"
        return _describe(value.tolist(), arrays) if plain else _store(value, arrays)
    if isinstance(value, Each):
        return _describe_frames(value.frames, arrays)
    if is_dataclass(value):
        return _describe_record(value, arrays)
    if isinstance(value, dict):
        return {key: _describe(item, arrays) for key, item in value.items()}
    return _describe(list(value), arrays)


def _describe_frames(frames: Any, arrays: bytearray) -> dict[str, Any]:
    if isinstance(frames, np.ndarray) and frames.dtype.kind not in "UO":
        sizes = [frames[0].size] * len(frames) if frames.ndim > 1 else None
        return {"each": _store(frames, arrays), "sizes": sizes}
    if isinstance(frames[0], np.ndarray) and frames[0].dtype.kind not in "UO":
        joined = np.concatenate(frames, axis=None)
        return {"each": _store(joined, arrays), "sizes": [frame.size for frame in frames]}
    return {"each": _describe(frames, arrays), "sizes": None}


def _describe_record(record: Any, arrays: bytearray) -> dict[str, Any]:
    extra: dict[str, Any] = {"kind": type(record).__name__} if isinstance(record, Mark) else {}
    if isinstance(record, Field | Surface):
        moving = isinstance(record.grid, Each)
        grid = np.asarray(record.grid.frames if isinstance(record.grid, Each) else record.grid)
        extra["shape"] = grid.shape[-2:]
        if isinstance(record, Field):
            stored = _store_levels(_quantise(grid, record), arrays)
            size = grid.shape[-2] * grid.shape[-1]
            extra["grid"] = {"each": stored, "sizes": [size] * len(grid)} if moving else stored
    described = {}
    for name in _sent(type(record)):  # type: ignore[arg-type]
        value = getattr(record, name)
        if isinstance(value, _PLAIN):  # as most are, so the call is saved
            described[name] = value
        elif name not in extra:
            described[name] = _describe(value, arrays)
    return described | extra


@cache
def _sent(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.metadata.get("sent", True)]


def _quantise(grid: NDArray[Any], mark: Field) -> NDArray[np.uint8]:
    """Round a field to levels 0 to LEVELS, or to class numbers. 255 is clear."""
    if mark.scale == "regions":
        return grid.astype(np.int8).view(np.uint8)
    levels = (grid - float(mark.low)) * float(LEVELS / ((mark.high - mark.low) or 1))
    levels += 0.5
    np.clip(levels, 0, LEVELS, out=levels)
    return np.asarray(np.fmin(levels, 255, out=levels), dtype=np.uint8)


def _store_levels(levels: NDArray[np.uint8], arrays: bytearray) -> dict[str, Any]:
    """Store a field's levels as differences.

    Fields are smooth in time and space, so differences along both deflate to almost nothing.
    """
    lags = [levels.shape[-2] * levels.shape[-1], levels.shape[-1]]
    flat = levels.flatten()
    for lag in lags:
        flat[lag:] = flat[lag:] - flat[:-lag]
    return _store(flat, arrays) | {"lags": lags}


def _store(array: NDArray[Any], arrays: bytearray) -> dict[str, Any]:
    """Append an array in the smallest type that draws it truly, byte plane by byte plane."""
    flat = array.ravel()
    if flat.dtype.kind == "f":
        finite = flat[np.isfinite(flat)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        size = max(-low, high)
        narrow = 0 < high - low < size / 100
        kind = "f8" if narrow or size > 1e30 or 0 < size < 1e-20 else "f4"
    else:
        kind = "u1" if flat.min(initial=0) >= 0 and flat.max(initial=0) < 256 else "i4"
    stored = np.ascontiguousarray(flat, dtype="<" + kind)
    reference = {"array": kind, "at": len(arrays), "length": flat.size}
    arrays += stored.view(np.uint8).reshape(-1, stored.itemsize).T.tobytes()
    return reference
