"""The code of a user's pages inside an export: the files that they need, and no others."""

import ast
import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mlviz.errors import InputError
from mlviz.hosts import archives, explaining, node, runtime
from mlviz.scenes import own_pages
from mlviz.words import say

LIBRARIES = ("numpy", "contourpy", "pydantic", "mlviz")
_TRIAL = """
import io, json, os, zipfile
from compression import zstd

given = zipfile.ZipFile("/input")
files = {path: given.read(path) for path in given.namelist() if path.startswith("/")}
for name in ("libraries.zst", "mlviz.zst"):
    whole = io.BytesIO(zstd.decompress(given.read(name)))
    for path, size in json.loads(whole.read(int.from_bytes(whole.read(4), "little"))):
        files[path] = whole.read(size)
for path, content in files.items():
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)

from mlviz.hosts import worker

with open("/output", "w") as file:
    json.dump(worker.first_fault(), file)
"""


def archive(pages: Iterable[str]) -> bytes:
    """Pack the user's own among these pages for worker.py. Refuse one that cannot run there."""
    tree: dict[str, bytes] = {}
    folders: dict[Path, str] = {}  # each gets a number, so that no path of this machine is told
    entries = {}
    for name, file in _files_of(pages).items():
        place = folders.setdefault(file.parent, f"/pages/{len(folders)}")
        tree |= {f"{place}/{each.name}": each.read_bytes() for each in _needed_by(file)}
        entries[name] = {"file": f"{place}/{file.name}", "html": explaining.of_own_page(name)}
    if not entries:
        return archives.packed({})
    tree["/pages.json"] = json.dumps(entries).encode()
    packed = archives.packed(tree)
    if fault := _fault_in_the_browser(packed):
        raise InputError(
            say(
                "Your page does not run in the browser, which has only NumPy, most of Python's "
                "own library, and none of your other files. {fault}",
                fault=fault,
            )
        )
    return packed


def statements(pages: Iterable[str]) -> list[str]:
    """Say which of the user's Python files an export of these pages holds."""
    names = {each.name for file in _files_of(pages).values() for each in _needed_by(file)}
    if not names:
        return []
    return [say("It holds your code, for anyone to read: {files}.", files=", ".join(sorted(names)))]


def _files_of(pages: Iterable[str]) -> dict[str, Path]:
    files = {}
    for name in pages:
        if name not in own_pages():
            continue
        page = own_pages()[name]
        if page.is_estimator:
            raise InputError(
                say(
                    "A live page runs in the browser, which has no scikit-learn and cannot reach "
                    "your estimator. Export a playable page instead."
                )
            )
        if page.file is None:
            raise InputError(
                say(
                    "A live page must carry its code. Move this page into a .py file of its own, "
                    "and import that. Or export a playable page."
                )
            )
        files[name] = page.file
    return files


def _needed_by(file: Path) -> list[Path]:
    """List a file and the neighbours that it imports. Refuse a library that the browser lacks."""
    needed = [file]
    for each in needed:  # it grows as imports are found
        for module, line in _imports_in(each):
            neighbour = file.with_name(f"{module}.py")
            if module in LIBRARIES or module in sys.stdlib_module_names or neighbour in needed:
                continue
            if not neighbour.is_file():
                raise InputError(
                    say(
                        "Line {line} of {file} imports {module}, which the browser does not have. "
                        "A live page can use NumPy, Python's own library and the .py files beside "
                        "it. The app and playable exports can use anything.",
                        line=line,
                        file=each.name,
                        module=module,
                    )
                )
            needed.append(neighbour)
    return needed


def _imports_in(file: Path) -> list[tuple[str, int]]:
    """List the top-level package and the line of each import."""
    found = []
    for statement in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(statement, ast.Import):
            found += [(alias.name, statement.lineno) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            found.append((statement.module, statement.lineno))
    return [(name.partition(".")[0], line) for name, line in found]


@cache
def _fault_in_the_browser(pages: bytes) -> str:
    """Run each page once in the very runtime that the export carries."""
    files: dict[str, bytes] = {}
    for part in runtime.parts().values():
        files |= archives.unpacked(part)
    given = {name: files.pop(name) for name in ("libraries.zst", "mlviz.zst")}
    given |= archives.unpacked(pages)
    return str(json.loads(node.run(_TRIAL, archives.zipped(given), files)))
