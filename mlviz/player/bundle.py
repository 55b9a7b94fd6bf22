"""The player's modules and styles joined into single texts, for a page that has no server."""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

STATIC = Path(__file__).with_name("static")

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w.-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:const|class|function\*?) (\w+))", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?://.*|/\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)
_INDENT = re.compile(r"^\s+", re.MULTILINE)


@cache
def script(*entries: str) -> str:
    """Join modules and all that they import, each in a scope of its own, in import order.

    Their exports are in `modules`, by file name.
    """
    needs: dict[str, list[str]] = {}
    waiting = list(entries)
    while waiting:
        name = waiting.pop()
        needs[name] = [needed for _, needed in _IMPORT.findall(_source(name))]
        waiting += [needed for needed in needs[name] if needed not in needs]
    ordered = TopologicalSorter(needs).static_order()
    return "const modules = {};\n" + "".join(map(_scoped, ordered))


def styles(*names: str) -> str:
    """Join these style sheets into one."""
    return "".join(map(_source, names))


def _scoped(name: str) -> str:
    source = _source(name)
    exported = ", ".join(found for _, found in _EXPORT.findall(source))
    source = _IMPORT.sub(
        lambda m: f'const {m[1].replace(" as ", ": ")} = modules["{m[2]}"];', source
    )
    source = _EXPORT.sub(r"\1", source)
    return f'{{\n{source}modules["{name}"] = {{ {exported} }};\n}}\n'


@cache
def _source(name: str) -> str:
    """Read a file without its indentation and the lines that are only comments."""
    return _INDENT.sub("", _COMMENT_LINES.sub("", (STATIC / name).read_text(encoding="utf-8")))
