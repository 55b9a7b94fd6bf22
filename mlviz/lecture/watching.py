"""Building a file again whenever one of its sources is saved."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from mlviz.errors import InputError
from mlviz.words import say

EVERY = 0.25  # seconds


def watch(build: Callable[[set[Path]], None], output: Path) -> None:
    """Build until interrupted. `build` adds each file that it reads to the set that it is given."""
    used: set[Path] = set()
    while True:
        before = {path: _stamp(path) for path in used}
        try:
            build(used)
            print(say("Wrote {file}. Watching for changes.", file=output), flush=True)
        except InputError as error:
            print(say("{fault} The last good file stays.", fault=error), file=sys.stderr)
        seen = {path: _stamp(path) for path in used} | before  # a save during the build counts
        while all(_stamp(path) == stamp for path, stamp in seen.items()):
            time.sleep(EVERY)
        time.sleep(EVERY)  # an editor may save in several moves


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
