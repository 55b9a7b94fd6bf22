"""A Scene outside the app: an offline page, a notebook cell, a table."""

from __future__ import annotations

import base64
import csv
import html
import io
import json
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlviz.errors import InputError
from mlviz.player.bundle import script, styles
from mlviz.player.encoding import encode
from mlviz.words import language, player_sentences, say, speaking

if TYPE_CHECKING:
    from mlviz.player.scene import Scene

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


def playable(scene: Scene) -> dict[str, Any]:
    """A scene as a page holds it."""
    return {"scene": base64.b64encode(encode(scene, effort=7)).decode(), "at": scene.opens_at}


def page(
    title: str,
    kind: str,
    contents: dict[str, Any],
    sheets: Sequence[str] = (),
    policy: str = _POLICY,
    after: str = "",
) -> str:
    """One HTML file that needs no network. The script static/`kind`.js reads its contents.

    It starts without waiting for the HTML in `after`.
    """
    data = json.dumps(contents | {"words": player_sentences()}).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="{html.escape(language())}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{html.escape(title)}</title>
<body>
<script type="application/json" id="contents">{data}</script>
<style>{styles("player.css", "page.css", *sheets)}</style>
<script type="module" async>{script(f"{kind}.js")}</script>
{after}</html>
"""


def scene_page(scene: Scene) -> str:
    with speaking(scene.language):
        return page(scene.title, "replay", playable(scene))


def inline(scene: Scene) -> str:
    """The page in a frame of its own, for a notebook."""
    return (
        f'<iframe title="{html.escape(scene.title)}" allow="fullscreen" '
        f'style="width:100%;height:600px;border:0" srcdoc="{html.escape(scene_page(scene))}">'
        "</iframe>"
    )


def history_of(scene: Scene) -> dict[str, NDArray[Any]]:
    """Every step of the run, not only the frames, as named columns."""
    history = scene.history or {scene.timeline.name: scene.timeline.values}
    return {name: np.asarray(values) for name, values in history.items()}


def history_csv(scene: Scene) -> str:
    """Text that looks like a formula is disarmed."""
    columns = [[name, *values.tolist()] for name, values in history_of(scene).items()]
    text = io.StringIO()
    csv.writer(text).writerows(zip(*([csv_cell(v) for v in c] for c in columns), strict=True))
    return text.getvalue()


def csv_cell(value: object) -> object:
    """A value that a spreadsheet shows as it is: a gap for NaN, and no text run as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value != value else value


def save(scene: Scene, path: str | os.PathLike[str]) -> None:
    with speaking(scene.language):
        _save(scene, path)


def _save(scene: Scene, path: str | os.PathLike[str]) -> None:
    name, suffix = Path(path).name, Path(path).suffix.lower()
    sources = filter(os.path.exists, scene.data_files)
    if os.path.exists(path) and any(os.path.samefile(path, source) for source in sources):
        raise InputError(
            say(
                "Cannot save as “{name}”: the data came from that file. Choose another name.",
                name=name,
            )
        )
    if suffix == ".csv":
        write_whole(path, history_csv(scene).encode("utf-8-sig"))
    elif suffix in (".html", ".htm"):
        write_whole(path, scene_page(scene).encode())
    else:
        raise InputError(
            say("Cannot save as “{name}”: the name must end in .html or .csv.", name=name)
        )


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace a file in one move, so that a failure leaves the old one as it was."""
    try:
        with TemporaryDirectory(dir=Path(path).parent) as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        message = say("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        raise InputError(message) from None
