"""A lecture's figures, embedded from its own folder and from nowhere else."""

import base64
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mlviz.errors import InputError, refuse_over
from mlviz.words import later, say

MOST_BYTES = 5_000_000
MOST_IN_ALL = 30_000_000
TYPES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".svg": "svg+xml",
}


class Figures:
    """`used` gathers each file that is asked for, there or not."""

    def __init__(self, folder: Path, used: set[Path]) -> None:
        self.folder, self.used, self.size = folder.resolve(), used, 0

    def embedded(self, source: str) -> str:
        """The figure as a data: address."""
        if source.startswith("data:image/"):
            return source
        url, name = urlsplit(source), unquote(source)[:120]
        path = (self.folder / unquote(url.path).replace("\\", "/").replace("\0", "")).resolve()
        if url.scheme or url.netloc or not path.is_relative_to(self.folder):
            raise InputError(
                say(
                    "The figure “{name}” must be a file in or below the lecture's folder.",
                    name=name,
                )
            )
        if path.suffix.lower() not in TYPES:
            raise InputError(
                say("The figure “{name}” must be a PNG, JPEG, GIF, WebP or SVG file.", name=name)
            )
        self.used.add(path)
        try:
            remedy = say("Save a smaller figure.")
            refuse_over(
                path.stat().st_size,
                MOST_BYTES,
                later("Too large: {n} bytes in {name}, and the limit is {most}."),
                remedy,
                name=name,
            )
            content = path.read_bytes()
        except OSError as error:
            raise InputError(
                say("Cannot read {path}: {reason}.", path=name, reason=error.strerror)
            ) from None
        self.size += len(content)
        refuse_over(
            self.size,
            MOST_IN_ALL,
            later("Too large: {n} bytes of figures, and the limit is {most}."),
            say("Split the lecture."),
        )
        return (
            f"data:image/{TYPES[path.suffix.lower()]};base64,{base64.b64encode(content).decode()}"
        )
