"""The notices and licences that go with the software in a live file."""

import json
import re
from pathlib import Path
from typing import Any

from mlviz.hosts import fetching
from mlviz.hosts.archives import Tree

FOLDER = Path(__file__).with_name("licences")


def in_wheels(files: Tree) -> Tree:
    """Pick out the wheels' licences, and list the libraries that are compiled into them."""
    found = {}
    for path, content in files.items():
        if ".dist-info/licenses/" in path:
            found[path] = content
        elif ".dist-info/sboms/" in path:
            libraries = json.loads(content)["components"]
            found[path] = "".join(map(_credit, libraries)).encode()
    return found


def joined(of_wheels: Tree) -> str:
    """Make one text of mlviz's own notice, Pyodide's licence and those of the wheels."""
    pyodide = fetching.PYODIDE.removesuffix(".tgz")
    licences = {pyodide: (FOLDER / "pyodide-MPL-2.0.txt").read_bytes(), **of_wheels}
    sections = [(FOLDER / "notice.txt").read_text(encoding="utf-8")]
    for name, text in licences.items():
        sections.append(f"===== {name} =====\n\n{text.decode(errors='replace')}")
    return "\n\n".join(sections)


def _credit(library: dict[str, Any]) -> str:
    """Give a line for one entry of a wheel's bill of materials."""
    terms = ", ".join(licence["expression"] for licence in library["licenses"])
    authors = re.sub(r" ?<[^>]*>", "", library.get("author", "its contributors"))
    return f"{library['name']} {library['version']} ({terms}), by {authors}\n"
