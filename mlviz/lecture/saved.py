"""A scene that `scene.save("tree.html")` wrote, as a lecture names it."""

import base64
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

_ADDRESS = re.compile(r"([^:?#\0]+\.html?)(?:\?([^#]*))?", re.IGNORECASE)
_PACKED = re.compile(rb'<script type="application/json" id="contents">\{"scene": "([\w+/=]+)"')


@dataclass(frozen=True)
class SavedScene:
    """Only its data is taken from the file. None of the file's scripts comes along."""

    packed: str
    panel_count: int
    first_place: float  # on its timeline


def file_named(link: str, folder: Path) -> Path | None:
    """Return the HTML file that a relative link names, whether it exists or not."""
    address = _ADDRESS.fullmatch(link)
    if not address or link.startswith("/"):
        return None
    return folder / unquote(address[1]).replace("\0", "")


def read(path: Path | None) -> SavedScene | None:
    """Return the scene in a file, or None if it is missing or is some other page."""
    if path is None or not path.is_file():
        return None
    found = _PACKED.search(path.read_bytes())
    if not found:
        return None
    try:
        whole = zlib.decompress(base64.b64decode(found[1]))
        header = json.loads(whole[4 : 4 + int.from_bytes(whole[:4], "little")])
        first_place = float(header["timeline"]["values"][0])
        return SavedScene(found[1].decode(), len(header["panels"]), first_place)
    except (ValueError, LookupError, zlib.error):
        return None
