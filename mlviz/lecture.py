"""A lecture in Markdown -> one offline deck of playable scenes. docs/teaching.md has the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mlviz.api import run
from mlviz.data.text import decode
from mlviz.errors import InputError, refuse_over
from mlviz.live import links
from mlviz.player import export
from mlviz.scenes import TITLES
from mlviz.settings.common import OWN_FILE

COURSE = Path(__file__).with_name("course")
MOST_BYTES = 1_000_000
MOST_SCENES = 100

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_BARE_LINK = re.compile(rf"https?://\S+|/?[\w-]+\?\S+=\S*|/?(?:{'|'.join(TITLES)})")


@dataclass
class Slide:
    heading: str = ""  # HTML
    words: str = ""  # HTML
    link: str = ""
    line: int = 0


def course() -> dict[str, Path]:
    """The lectures that ship with mlviz, by name, in teaching order."""
    return {path.stem: path for path in sorted(COURSE.glob("*.md"))}


def read(path: Path) -> tuple[str, list[Slide]]:
    """The title and slides. A heading starts a slide, and so does a second link under it."""
    try:
        refuse_over(path.stat().st_size, MOST_BYTES, f"bytes in {path.name}", "Split the lecture.")
        tokens = _MARKDOWN.parse(decode(path.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    slides: list[Slide] = []
    for block in _blocks(tokens):
        found = [pair for token in block for pair in _take_links(token, path)]
        html = _MARKDOWN.renderer.render(block, _MARKDOWN.options, {})
        html = re.sub(r"<(p|li)>\s*</\1>", "", html)
        if block[0].type == "heading_open":
            slides.append(Slide(heading=html))
        else:
            if not slides or (found and slides[-1].link):
                slides.append(Slide(slides[-1].heading if slides else ""))
            slides[-1].words += html
        for line, link in found:
            if slides[-1].link:
                slides.append(Slide(slides[-1].heading))
            slides[-1].link, slides[-1].line = link, line
    if not slides:
        raise InputError(f"{path.name} is empty.")
    headings = (tokens[k + 1].content for k, t in enumerate(tokens) if t.type == "heading_open")
    return next(headings, path.stem), slides


def deck(
    path: Path, data: Path | None = None, validation: Path | None = None, test: Path | None = None
) -> str:
    """The lecture as one HTML page. A link that names a file finds it beside the lecture."""
    title, slides = read(path)
    scenes = sum(bool(slide.link) for slide in slides)
    refuse_over(scenes, MOST_SCENES, f"links in {path.name}", "Split the lecture.")
    given = {"file": data, "validation": validation, "test": test}
    return export.page(title, [_playable(slide, path, given) for slide in slides])


def _playable(slide: Slide, path: Path, given: dict[str, Path | None]) -> dict[str, Any]:
    words = slide.heading + slide.words
    if not slide.link:
        return {"words": words}
    try:
        settings = links.parse(slide.link)[1]
        beside = {name: path.parent / Path(getattr(settings, name)).name for name in given}
        files = [beside[name] if beside[name].is_file() else given[name] for name in given]
        scene = run(slide.link, *files) if settings.dataset == OWN_FILE else run(slide.link)
        return export.slide(scene, words=words)
    except InputError as error:
        raise InputError(f"{path.name}, line {slide.line}: {error}") from None


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each top-level heading, paragraph, list or quotation."""
    first = 0
    for k, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[first : k + 1]
            first = k + 1


def _take_links(token: Token, path: Path) -> Iterator[tuple[int, str]]:
    """Each mlviz link with its line. One on a line of its own is removed; others become text."""
    if not token.children:
        return
    line, kept = (token.map or [0])[0], list[Token]()
    for is_break, group in groupby(token.children, lambda child: child.type.endswith("break")):
        pieces = list(group)
        line += not is_break
        if any(piece.type == "image" for piece in pieces):
            raise InputError(f"{path.name}, line {line}: a deck cannot hold images.")
        sources = token.content.split("\n")
        source = sources[min(line - (token.map or [0])[0], len(sources)) - 1].strip()
        if not is_break and _BARE_LINK.fullmatch(source) and _is_ours(source):
            yield line, source
            continue
        opened = [k for k, piece in enumerate(pieces) if _is_ours(str(piece.attrGet("href") or ""))]
        for start in opened:
            yield line, str(pieces[start].attrGet("href"))
            end = next((p for p in pieces[start:] if p.type == "link_close"), pieces[start])
            pieces[start].hidden = end.hidden = True
        if not (opened == [0] and pieces[-1].hidden):
            kept += pieces
    token.children = kept


def _is_ours(link: str) -> bool:
    """Relative and localhost links are ours, so a mistyped page is an error, not a dead link."""
    url = urlsplit(link)
    if url.scheme or url.netloc:
        page = url.path.rstrip("/").rpartition("/")[2]
        return url.hostname in ("localhost", "127.0.0.1") or (page in TITLES and bool(url.query))
    return bool(url.path)
