"""A lecture's figures. Only a file that truly is an image is embedded, wherever it lies."""

import base64
import io
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from PIL import Image

from mlviz.errors import InputError, refuse_over
from mlviz.words import later, say

MOST_BYTES = 5_000_000
MOST_IN_ALL = 30_000_000
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def is_remote(source: str) -> bool:
    return source.lower().startswith(("http://", "https://", "//"))


def pixels_across(address: str) -> int | None:
    """Return the width of the image in a data: address, or None if it is not made of pixels."""
    try:
        content = base64.b64decode(address.partition(",")[2])
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            return image.width
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


class Figures:
    """`used` gathers each file that is asked for, there or not."""

    def __init__(self, folder: Path, used: set[Path]) -> None:
        self.folder = folder.resolve()
        self.used = used
        self.size = 0

    def path_of(self, source: str) -> Path:
        """Return the file that a figure's address names, with any symbolic link followed."""
        written = unquote(re.sub(r"[?#].*", "", source))
        return (self.folder / written.replace("\\", "/").replace("\0", "")).resolve()

    def embedded(self, source: str) -> str:
        """Return the figure as a data: address."""
        name = unquote(source)[:120]
        path = self.path_of(source)
        self.used.add(path)
        content = _read(path, name)
        kind = _raster_kind(content) or _vector_kind(content)
        if not kind:
            raise InputError(
                say("The figure “{name}” must be a PNG, JPEG, GIF, WebP or SVG file.", name=name)
            )
        self.size += len(content)
        refuse_over(
            self.size,
            MOST_IN_ALL,
            later("Too large: {n} bytes of figures, and the limit is {most}."),
            say("Split the lecture."),
        )
        return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _read(path: Path, name: str) -> bytes:
    try:
        refuse_over(
            path.stat().st_size,
            MOST_BYTES,
            later("Too large: {n} bytes in {name}, and the limit is {most}."),
            say("Save a smaller figure."),
            name=name,
        )
        return path.read_bytes() if path.is_file() else b""  # a pipe or a device may never end
    except OSError as error:
        message = say("Cannot read {path}: {reason}.", path=name, reason=error.strerror)
        raise InputError(message) from None


def _raster_kind(content: bytes) -> str:
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            image.verify()
            return "jpeg" if image.format == "MPO" else str(image.format).lower()  # a camera's JPEG
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return ""


def _vector_kind(content: bytes) -> str:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError):
        return ""
    return "svg+xml" if root.tag in ("svg", "{http://www.w3.org/2000/svg}svg") else ""
