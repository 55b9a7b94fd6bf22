"""Faults and warnings that belong to one line of a lecture."""

from dataclasses import dataclass
from pathlib import Path

from mlviz.errors import InputError
from mlviz.words import language, say


class LineError(InputError):
    """A fault on one line of a text."""

    def __init__(self, line: int, message: object) -> None:
        super().__init__(str(message))
        self.line = line
        self.language = language()  # of the message


@dataclass(frozen=True, order=True)
class LineWarning:
    """Something that the deck leaves out, or shows in another way than it was written."""

    line: int
    message: str


def left_out(line: int, source: str) -> LineWarning:
    """Warn that a piece of the lecture is not in the deck."""
    return LineWarning(line, say("“{text}” is left out.", text=excerpt(source)))


def excerpt(source: str) -> str:
    """Shorten some source to a length that can be quoted in a message."""
    words = " ".join(source.split())
    return words if len(words) <= 60 else f"{words[:60]}…"


def on_line(path: Path, line: int, message: object) -> str:
    """Put the file and the line before a message."""
    return say("{name}, line {line}: {fault}", name=path.name, line=line, fault=message)
