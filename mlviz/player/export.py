"""A Scene outside the app: an offline page, a notebook cell, a table."""

from __future__ import annotations

import base64
import csv
import html
import io
import json
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from mlviz.errors import InputError
from mlviz.player.bundle import script, styles
from mlviz.player.encoding import encode
from mlviz.player.storyboard import Storyboard
from mlviz.words import language, player_sentences, say, speaking

NOTE = "note"  # the column of a CSV file that names the target
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


def playable(scene: Storyboard) -> dict[str, Any]:
    """Pack a scene for a page that others will see.

    The notes on how the user's file was read are left out. They name columns that are not in use,
    and quote cells that were dropped.
    """
    return _packed(scene.without_data_notes())


def _packed(scene: Storyboard) -> dict[str, Any]:
    return {"scene": base64.b64encode(encode(scene, effort=7)).decode(), "at": scene.opens_at}


def page(
    title: str,
    kind: str,
    contents: dict[str, Any],
    sheets: Sequence[str] = (),
    policy: str = _POLICY,
    after: str = "",
) -> str:
    """Write one HTML file that needs no network. static/`kind`.js reads its contents.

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


def scene_page(scene: Storyboard) -> str:
    """Write a page that plays one scene offline."""
    with speaking(scene.language):
        return page(scene.title, "replay", playable(scene))


def inline(scene: Storyboard) -> str:
    """Write the page in a frame, for a notebook. Its reader is the user, so the notes stay."""
    with speaking(scene.language):
        document = page(scene.title, "replay", _packed(scene))
    return (
        f'<iframe title="{html.escape(scene.title)}" allow="fullscreen" '
        f'style="width:100%;height:600px;border:0" srcdoc="{html.escape(document)}">'
        "</iframe>"
    )


def history_of(scene: Storyboard) -> dict[str, NDArray[Any]]:
    """Give every step of the run, not only the frames, as named columns."""
    history = scene.history or {scene.timeline.name: scene.timeline.values}
    return {name: np.asarray(values) for name, values in history.items()}


def history_csv(scene: Storyboard, headings: Callable[[Iterable[str]], list[str]] = list) -> str:
    """Write the history as a table, with a row for each step. `headings` names the columns.

    For a user's own data, a last column called note names the target.
    """
    history = history_of(scene)
    named = zip(headings(history), history.values(), strict=True)
    columns = [[name, *values.tolist()] for name, values in named]
    if scene.target_note:
        steps = len(columns[0]) - 1
        columns.append([NOTE, *[scene.target_note] * steps])
    text = io.StringIO()
    writer = csv.writer(text)
    for row in zip(*columns, strict=True):
        writer.writerow(map(csv_cell, row))
    return text.getvalue()


def csv_cell(value: object) -> object:
    """Write NaN as a gap, and text so that a spreadsheet does not run it as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value != value else value


def save(
    scene: Storyboard,
    path: str | os.PathLike[str],
    panel: int | str | None = None,
    step: float | None = None,
) -> None:
    """Write a scene to a file, in the format that the file's suffix names."""
    with speaking(scene.language):
        _save(scene, path, panel, step)


def _save(
    scene: Storyboard, path: str | os.PathLike[str], panel: int | str | None, step: float | None
) -> None:
    name = Path(path).name
    suffix = Path(path).suffix.lower()
    sources = filter(os.path.exists, scene.data_files)
    if os.path.exists(path) and any(os.path.samefile(path, source) for source in sources):
        raise InputError(
            say(
                "Cannot save as “{name}”: the data came from that file. Choose another name.",
                name=name,
            )
        )
    if suffix in (".pdf", ".svg", ".png"):
        from mlviz.player.printing import printed  # Plotly is slow to import

        write_whole(path, printed(scene, suffix[1:], panel, step))
    elif panel is not None or step is not None:
        raise InputError(say("Only a .pdf, .svg or .png file can be of one panel or one step."))
    elif suffix == ".csv":
        write_whole(path, history_csv(scene).encode("utf-8-sig"))
    elif suffix in (".html", ".htm"):
        write_whole(path, scene_page(scene).encode())
    else:
        raise InputError(
            say(
                "Cannot save as “{name}”: the name must end in .html, .csv, .pdf, .svg or .png.",
                name=name,
            )
        )


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace a file in one move, so that a failure leaves the old one as it was.

    The file keeps its permissions, and a symbolic link goes on pointing at it.
    """
    try:
        _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        message = say("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        raise InputError(message) from None


def _replace(file: Path, content: bytes) -> None:
    # The draft is not in a temporary folder: on Windows it would keep that folder's access list.
    draft = file.with_name(f".mlviz-{uuid4().hex}")
    mode = 0o666  # less the umask, as for any new file
    if file.exists():
        file.open("ab").close()  # fails for a file that is read-only, which a move would not
        mode = file.stat().st_mode & 0o777
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
