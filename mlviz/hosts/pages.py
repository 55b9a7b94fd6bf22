"""Live exports: a page or a lecture in one file, with Python inside."""

import base64
import html
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from mlviz.api import files_for
from mlviz.data.own import Files
from mlviz.errors import refuse_over
from mlviz.hosts import archives, opening, own_code, runtime, tables
from mlviz.lecture import decks
from mlviz.live import links
from mlviz.live.request import Json
from mlviz.player import export
from mlviz.player.bundle import script
from mlviz.scenes import title_of
from mlviz.words import LANGUAGES, language, later, say, speaking

MOST_BYTES = 15_000_000
STYLES = ("controls.css", "prose.css", "guide.css", "explorable.css")
# A worker made from a data: address is the only kind that every browser starts from a file.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
)


def explorable(link: str, files: Files) -> tuple[str, list[str]]:
    """Return the HTML of a link's page, and what to tell its maker of the tables in it."""
    read = tables.notes(link, files)
    link, files = tables.in_use(opening.with_values(link), files)
    topic, settings, _ = links.parse(link)
    code = own_code.archive([topic.name])
    openings = opening.openings(link, files)
    contents = {"link": link, "openings": openings, "holds": _holds(files)}
    with speaking(settings.lang or language()):
        page = _with_python(title_of(topic), "explorable", contents, STYLES, [files], code)
    remedy = say("Use fewer rows or columns, or export a playable page.")
    refuse_over(
        len(page.encode()),
        MOST_BYTES,
        later("Too large: {n} bytes in a live page, and the limit is {most}."),
        remedy,
    )
    return page, [*read, *tables.statements(files), *own_code.statements([topic.name])]


def download(link: str, files: Files) -> tuple[str, bytes]:
    """Make the live file that the Export menu offers."""
    return f"{links.split(link)[0].name}-live.html", explorable(link, files)[0].encode()


def lecture(
    path: Path, *given: Path | None, notes: bool = True, used: set[Path] | None = None
) -> tuple[str, list[str]]:
    """Return the HTML of a deck with each scene's main controls, and what to tell of its tables."""
    scenes: list[Files] = []
    told: list[str] = []
    pages: list[str] = []

    def playable(link: str, paths: Sequence[Path | None]) -> Json:
        files, overrides = files_for(link, *paths)
        spoken = links.parse(link, **overrides)[1].lang or language()
        link = opening.with_values(link, **overrides, lang=spoken)
        link, files = tables.in_use(link, files)
        told.extend(tables.statements(files))
        reply = opening.reply(link, files, spoken)
        end = 4 + int.from_bytes(reply[:4], "little")
        header = json.loads(reply[4:end])
        del header["opening"], header["words"]  # the deck has its own
        scenes.append(files)
        pages.append(links.split(link)[0].name)
        return {
            "scene": base64.b64encode(reply[end:]).decode(),
            "reply": header,
            "number": len(scenes) - 1,
            "holds": " ".join(tables.statements(files)),
        }

    deck = decks.compose(path, *given, notes=notes, used=used, playable=playable)
    with speaking(deck.language):
        styles = ("controls.css", "prose.css", "deck.css")
        code = own_code.archive(pages)
        told += own_code.statements(pages)
        page = _with_python(deck.title, "live-lecture", deck.contents, styles, scenes, code)
    return page, [*deck.warnings, *dict.fromkeys(told)]


def _holds(files: Files) -> Mapping[str, str]:
    """Return what a page says of its tables, by language."""
    found = {}
    for each in LANGUAGES:
        with speaking(each):
            found[each] = " ".join(tables.statements(files))
    return found


def tables_archive(scenes: Sequence[Files]) -> bytes:
    """Pack the tables that each scene needs."""
    return archives.packed({"/tables.json": json.dumps([*map(tables.as_json, scenes)]).encode()})


def _with_python(
    title: str,
    kind: str,
    contents: Json,
    styles: Sequence[str],
    scenes: Sequence[Files],
    code: bytes,
) -> str:
    """Add Python to a page.

    Python comes last in the file, so that the picture does not wait for it to be read.
    """
    parts = [*runtime.parts().values(), code, tables_archive(scenes)]
    licences = f'<template id="licences">{html.escape(runtime.licences(), False)}</template>\n'
    python = "".join(
        f'<script type="text/plain" class="python">{archives.as_text(part)}</script>\n'
        for part in parts
    )
    contents = contents | {"worker": script("worker.js")}
    return export.page(title, kind, contents, styles, POLICY, licences + python)
