"""Many files as one: in a zip for Python, and packed for static/worker.js."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping

import numpy as np

from mlviz.player.encoding import with_header

Tree = Mapping[str, bytes]
"""Files by path."""


def packed(tree: Tree) -> bytes:
    """Pack files into an archive.

    One deflated stream, which is smaller than a zip and which the browser inflates itself.
    """
    sizes = [[path, len(content)] for path, content in tree.items()]
    return zlib.compress(with_header(sizes, b"".join(tree.values())), 8)


def unpacked(archive: bytes) -> dict[str, bytes]:
    """Return the files of an archive that `packed` made, by path."""
    whole = io.BytesIO(zlib.decompress(archive))
    sizes = json.loads(whole.read(int.from_bytes(whole.read(4), "little")))
    return {path: whole.read(size) for path, size in sizes}


def zipped(tree: Tree) -> bytes:
    """Pack files into a zip archive.

    Not compressed, and with no dates, so that the same files give the same bytes.
    """
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w") as archive:
        for path, content in tree.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return whole.getvalue()


def unzipped(content: bytes) -> dict[str, bytes]:
    """Return the files of a zip archive, by path."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {path: archive.read(path) for path in archive.namelist() if not path.endswith("/")}


def as_text(archive: bytes) -> str:
    """Write bytes as text.

    Ascii85, with ~ for <. It is a sixteenth shorter than base64, and safe inside a script.
    """
    spare = -len(archive) % 4
    words = np.frombuffer(archive + bytes(spare), ">u4")
    signs = np.stack([(words // 85**k % 85 + 33).astype(np.uint8) for k in range(4, -1, -1)], 1)
    return signs.tobytes()[: signs.size - spare].replace(b"<", b"~").decode()
