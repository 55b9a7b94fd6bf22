"""Which files data came from, so that no result is saved over one."""

from os import PathLike
from pathlib import Path

_paths_read: set[str] = set()


def remember(path: str | PathLike[str]) -> None:
    """Note that data has been read from this file."""
    _paths_read.add(_real(path))


def paths_behind(*tables: object) -> tuple[str, ...]:
    """List the files that these arguments may have come from.

    A DataFrame or an array does not say where it was read, so it may be from any file read so far.
    """
    paths = set()
    for table in tables:
        if isinstance(table, str | PathLike):
            paths.add(_real(table))
        elif table is not None:
            paths |= _paths_read
    return tuple(sorted(paths))


def _real(path: str | PathLike[str]) -> str:
    return str(Path(path).expanduser().resolve())
