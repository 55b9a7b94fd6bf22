"""The YAML at the top of a lecture."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import yaml

from mlviz.lecture.faults import LineError, LineWarning
from mlviz.words import say

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\r?\n(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE
)
_FIRST_KEY = re.compile(r"(\s*#.*\n)*\s*[a-z][\w-]*:")
_KEY = re.compile(r"([\w-]+):")
_USED = {"title", "subtitle", "author", "institute", "date", "lang", "app"}
_USED_OF_OTHER_TOOLS = {"marp", "headingDivider", "execute"}


@dataclass(frozen=True)
class FrontMatter:
    facts: dict[str, Any] = field(default_factory=dict)  # texts, and lists and mappings of them
    key_lines: dict[str, int] = field(default_factory=dict)

    def text(self, key: str) -> str:
        value = self.facts.get(key)
        return value if isinstance(value, str) else ""

    def authors(self) -> list[str]:
        """List the authors, whether each is a name or has one."""
        given = self.facts.get("author", [])
        authors = given if isinstance(given, list) else [given]
        names = [each.get("name") if isinstance(each, dict) else each for each in authors]
        return [name for name in names if isinstance(name, str) and name]

    def day(self) -> str:
        """Return the date. Quarto's `today` and its like are the day of the export."""
        written = self.text("date")
        return date.today().isoformat() if written in ("today", "now", "last-modified") else written

    def slide_level(self, is_quarto: bool) -> int:
        """Return the deepest level of heading that starts a slide in the file's own tool."""
        if self.text("marp") == "true":
            divider = self.text("headingDivider")
            return int(divider) if divider.isdecimal() else 0
        return 2 if is_quarto else 6

    def chunk_options(self) -> dict[str, Any]:
        """Return the options of Quarto's code chunks. Its slides show no code unless told to."""
        formats = self.facts.get("format", "")
        defaults = {"echo": "false"} if "revealjs" in formats else {}
        given = self.facts.get("execute")
        return defaults | given if isinstance(given, dict) else defaults

    def warnings(self) -> list[LineWarning]:
        """Name the keys that have no effect on the deck."""
        unused = [key for key in self.key_lines if key not in _USED | _USED_OF_OTHER_TOOLS]
        if not unused:
            return []
        message = say("These settings have no effect here: {names}.", names=", ".join(unused))
        return [LineWarning(self.key_lines[unused[0]], message)]


def split(source: str) -> tuple[FrontMatter, str]:
    """Return the front matter, and the text with blank lines in its place."""
    found = _FRONT_MATTER.match(source)
    if not found or not _FIRST_KEY.match(found[1]):
        return FrontMatter(), source  # a rule, and not front matter
    first_line = source.count("\n", 0, found.start(1)) + 1
    try:
        facts = yaml.load(found[1], yaml.BaseLoader)
    except yaml.YAMLError as error:
        row = getattr(getattr(error, "problem_mark", None), "line", 0)
        fault = say("The front matter is not YAML. Put quotes round text with a colon in it.")
        raise LineError(first_line + row, fault) from None
    key_lines = {}
    for line, text in enumerate(found[1].split("\n"), first_line):
        if key := _KEY.match(text):
            key_lines[key[1]] = line
    rest = "\n" * found[0].count("\n") + source[found.end() :]
    return FrontMatter(facts if isinstance(facts, dict) else {}, key_lines), rest
