"""What the browser's worker starts from: Python with its libraries, and this package.

Each is compiled, trimmed and packed once, and then read from the user's cache folder.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock

from mlviz.hosts import archives, explaining, fetching, node, notices
from mlviz.hosts.archives import Tree
from mlviz.player.export import write_whole
from mlviz.words import say

HERE = Path(__file__).parent
SITE_PACKAGES = f"/lib/python{fetching.PYTHON}/site-packages/"
MOST_KEPT = 3  # builds of each archive, for those who use several versions in turn

_ENGINE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_UNUSED_STANDARD = re.compile(
    r"(_pyrepl|dbm|http|multiprocessing|sqlite3|tomllib|unittest|wsgiref|xml|xmlrpc)/"
    r"|email/(?!__init__)|html/parser|logging/(config|handlers)|urllib/(request|robotparser)"
    r"|concurrent/(interpreters|futures/process)|ctypes/(macholib|util|wintypes)"
    r"|(_pydatetime|_pyio|argparse|bdb|configparser|doctest|ftplib|imaplib|mailbox|optparse|pdb"
    r"|pickletools|plistlib|poplib|profile|pstats|pydoc|smtplib|socketserver|tarfile|trace)\.py"
    r"|encodings/(?!__init__|aliases|ascii|cp437|idna|latin_1|utf_|.*unicode_escape)"
)
_UNUSED_LIBRARY = re.compile(
    r".*/tests/|.*_tests\.|.*/(conftest|testutils|mypy)\.py|pydantic/(v1|experimental)/|contourpy/util/"
    r"|numpy/(_pyinstaller|distutils|f2py|fft|testing|random/_examples)/|.*/lapack_lite\."
)
_OUR_FILES = re.compile(r"(?!ui/|site/|lecture/).*\.(py|js|css|csv|mo|md)")
_building = Lock()


def parts() -> dict[str, bytes]:
    """Return the packed archives, by name. Only mlviz's changes with mlviz."""
    with _building:
        pins = json.dumps(fetching.SHA256).encode()
        recipe = [pins, *((HERE / name).read_bytes() for name in ("runtime.py", "node.py"))]
        ours = _our_files()
        python = _kept("python", recipe, _python)
        sources = [*recipe, *map(str.encode, ours), *ours.values()]
        return {"python": python, "mlviz": _kept("mlviz", sources, lambda: _mlviz(ours, python))}


def licences() -> str:
    """Give the notices and licences of all the software in the runtime."""
    recipe = [json.dumps(fetching.SHA256).encode(), (HERE / "notices.py").read_bytes()]
    of_wheels = _kept("licences", recipe, lambda: notices.in_wheels(_wheels()))
    return notices.joined(archives.unpacked(of_wheels))


def _kept(name: str, sources: Iterable[bytes], make: Callable[[], Tree]) -> bytes:
    """Return an archive from the cache, or make it and keep it there.

    The file starts with its own hash, so that a damaged one is made again.
    """
    folder = fetching.cache()
    path = folder / f"{name}-{hashlib.sha256(b''.join(sources)).hexdigest()[:16]}.bin"
    stored = path.read_bytes() if path.is_file() else b""
    if stored[:32] == hashlib.sha256(stored[32:]).digest():
        return stored[32:]
    archive = archives.packed(make())
    write_whole(path, hashlib.sha256(archive).digest() + archive)
    for old in sorted(folder.glob(f"{name}-*.bin"), key=lambda p: p.stat().st_mtime)[:-MOST_KEPT]:
        old.unlink(missing_ok=True)
    return archive


def _wheels() -> dict[str, bytes]:
    wheels = (path for path in fetching.downloads().values() if path.suffix == ".whl")
    return {k: v for wheel in wheels for k, v in archives.unzipped(wheel.read_bytes()).items()}


def _python() -> Tree:
    """Collect what Pyodide starts from, and the libraries that it then installs."""
    engine = node.pyodide()
    fetching.announce(say("Compiling Python for the browser. This is done once…"))
    standard = archives.unzipped(engine["python_stdlib.zip"])
    tree = {path: file for path, file in standard.items() if not _UNUSED_STANDARD.match(path)}
    for path, file in _wheels().items():
        if path.endswith((".py", ".so")) and not _UNUSED_LIBRARY.match(path):
            tree[SITE_PACKAGES + path] = file
    libraries, standard_library = node.compiled(tree)
    lock = json.loads(engine["pyodide-lock.json"]) | {"packages": {}}
    return {
        **{name: engine[name] for name in _ENGINE},
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": archives.zipped(standard_library),
        "libraries.zst": libraries,
    }


def _our_files() -> dict[str, bytes]:
    paths = {path.relative_to(HERE.parent).as_posix(): path for path in HERE.parent.rglob("*.*")}
    return {name: paths[name].read_bytes() for name in sorted(paths) if _OUR_FILES.fullmatch(name)}


def _mlviz(ours: Tree, python: bytes) -> Tree:
    fetching.announce(say("Compiling mlviz for the browser…"))
    tree = {path: file for path, file in ours.items() if not path.endswith(".md")}
    tree["hosts/explanations.json"] = json.dumps(explaining.rendered()).encode()
    placed = {f"{SITE_PACKAGES}mlviz/{path}": file for path, file in tree.items()}
    placed[f"{SITE_PACKAGES}quick_classes.py"] = ours["hosts/quick_classes.py"]
    package = node.compiled(placed)[0]
    classes = node.compiled_classes(archives.unpacked(python)["libraries.zst"], package)
    return {"mlviz.zst": package, "classes.zst": classes}
