"""Dataclasses that are made without compiling anything, for the browser's Python alone.

`dataclasses` writes each class's methods as source and compiles that, which took a third of the
time of all imports there. So runtime.py has them compiled beforehand. A class whose source is not
among them, such as a user's own, is compiled as usual.

This runs before mlviz is imported, as a module of its own, and so imports nothing from it. It
relies on the inside of `dataclasses`, whose version is fixed with Pyodide's.
"""

import dataclasses
import marshal
from pathlib import Path
from types import CodeType
from typing import Any

STORE = Path(__file__).with_name("quick_classes.bin")

compiled: dict[str, CodeType] = {}  # by source


def install() -> None:
    """Have `dataclasses` use the compiled methods, and write no docstrings."""
    if STORE.exists():
        compiled.update(marshal.loads(STORE.read_bytes()))
    inside = vars(dataclasses)
    process_class = inside["_process_class"]

    def without_signature(cls: type, *options: Any) -> Any:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or its signature is worked out, to serve as one
        return process_class(cls, *options)

    inside["exec"] = _execute
    inside["_process_class"] = without_signature


def _execute(source: str, global_names: dict[str, Any], local_names: dict[str, Any]) -> None:
    if source not in compiled:
        compiled[source] = compile(source, "<string>", "exec", dont_inherit=True)
    exec(compiled[source], global_names, local_names)
