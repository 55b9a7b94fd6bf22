"""What stands inside a paragraph: links to scenes, figures and HTML tags."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from html import escape
from html.parser import HTMLParser
from itertools import groupby, pairwise, takewhile
from urllib.parse import urlsplit

from markdown_it.token import Token

from mlviz.errors import InputError
from mlviz.lecture import cleaning, saved
from mlviz.lecture.faults import LineError, LineWarning, excerpt, left_out
from mlviz.lecture.figures import Figures, is_remote, pixels_across
from mlviz.lecture.markup import Text, tag_name
from mlviz.scenes import TITLES, has_page
from mlviz.words import say

SCENE = "\0"  # where a link stood in its paragraph; Markdown lets no such character through

_FIGURE_ATTRIBUTES = re.compile(r"\A\{ *(?:[#.]|[\w-]+=)[^{}]*\}")  # Pandoc's
_WIDTH = re.compile(r"""\b(?:w|width) ?[:=] ?["']?(\d+(?:\.\d+)?)(%|in|cm|mm|em|)""")
_ZOOM = re.compile(r"\bzoom *: *(\d*\.?\d+) *(%?)")  # Typora's
_BARE_LINK = re.compile(r"https?://\S+|/?[\w-]+[?#]\S+=\S*")


@dataclass(frozen=True)
class SceneLink:
    link: str
    line: int
    text: str = ""  # of the link
    heading: str | None = None  # the author's own, in place of the scene's
    caption: str | None = None


class InlineReader:
    """Prepares the paragraphs of one text, and adds to its warnings."""

    def __init__(self, text: Text, figures: Figures) -> None:
        self.text = text
        self.figures = figures
        self.warnings = text.lifted.warnings

    def read(self, paragraph: Token) -> list[SceneLink]:
        """Embed a paragraph's figures, and take out its links to scenes."""
        sources = self.text.source_rows(paragraph)
        scenes: list[SceneLink] = []
        kept: list[Token] = []
        row = 0
        for is_break, group in groupby(paragraph.children or (), _is_break):
            pieces = list(group)
            if is_break:
                row += len(pieces)
                kept += pieces
                continue
            line = self.text.line_of(paragraph, row)
            source = sources[min(row, len(sources) - 1)]
            row += sum(piece.content.count("\n") for piece in pieces)
            if _is_bare_link(source) or (" " not in source and self._is_saved(source, line)):
                scenes.append(SceneLink(source, line))
                kept.append(_scene_place())
                continue
            self._read_tags(pieces, line)
            self._read_figures(pieces, line)
            scenes += self._take_links(pieces, line)
            kept += [_scene_place()] if self._is_link_alone(pieces) else pieces
        paragraph.children = kept
        return scenes

    def _take_links(self, pieces: list[Token], line: int) -> list[SceneLink]:
        """Turn each link to a scene into plain text, and return those scenes."""
        scenes = []
        for k, piece in enumerate(pieces):
            link = str(piece.attrGet("href") or "")
            if not (is_scene(link) or self._is_saved(link, line)):
                continue
            heading = self._attribute(piece, "heading")
            caption = self._attribute(piece, "caption")
            inside = list(takewhile(lambda later: later.type != "link_close", pieces[k + 1 :]))
            text = self.text.source("".join(part.content for part in inside if part.type == "text"))
            scenes.append(SceneLink(link, line, "" if text == link else text, heading, caption))
            piece.hidden = True
            end = k + 1 + len(inside)
            if end < len(pieces):  # or the link's text runs on to the next line
                pieces[end].hidden = True
        return scenes

    def _is_saved(self, link: str, line: int) -> bool:
        """Tell whether a link names a file that `scene.save` wrote. Other pages stay links."""
        path = saved.file_named(link, self.figures.folder)
        if path is None:
            return False
        self.figures.used.add(path)
        if not path.is_file():
            message = say("{file} is not beside the lecture, so it is no scene.", file=path.name)
            self.warnings.append(LineWarning(line, message))
        return saved.read(path) is not None

    def _attribute(self, link: Token, name: str) -> str | None:
        value = link.attrGet(name)
        return None if value is None else self.text.source(str(value)).replace('\\"', '"')

    def _is_link_alone(self, pieces: list[Token]) -> bool:
        """Tell whether a line has only one link to a scene, whose text is then not shown."""
        seen = [piece for piece in pieces if piece.type != "text" or piece.content.strip()]
        edges = [piece for piece in seen if piece.hidden]
        return len(edges) == 2 and seen[0].hidden and seen[-1].hidden

    def _read_tags(self, pieces: list[Token], line: int) -> None:
        """Make a figure of each <img>, and remove each tag that is not harmless."""
        for piece in pieces:
            if piece.type != "html_inline":
                continue
            if tag_name(piece) == "img" and not piece.content.startswith("</"):
                attributes = _attributes_of(piece.content)
                piece.type = "image"
                piece.attrs = {"src": attributes.get("src", "")}
                piece.meta["written"] = piece.content
                piece.content = attributes.get("alt", "")
            elif tag_name(piece) not in cleaning.TAGS:
                if not piece.content.startswith("</"):
                    self.warnings.append(left_out(line, self.text.source(piece.content)))
                piece.content = ""

    def _read_figures(self, pieces: list[Token], line: int) -> None:
        for piece, following in pairwise([*pieces, Token("text", "", 0)]):
            if piece.type != "image":
                continue
            written = piece.meta.get("written", piece.content)  # Marp has w:300 in the text
            if attributes := _FIGURE_ATTRIBUTES.match(following.content):
                written = attributes[0]
                following.content = following.content[attributes.end() :]
            try:
                piece.content = self._figure(piece, written, line)
            except InputError as error:
                raise LineError(line, error) from None
            piece.type = "html_inline"

    def _figure(self, image: Token, written: str, line: int) -> str:
        """Return the HTML of a figure, or of a link to it if it is on the web."""
        source = str(image.attrGet("src"))
        if is_remote(source):
            message = say(
                "The figure {address} is on the web, so the slide links to it. "
                "Save it beside the lecture to show it.",
                address=excerpt(source),
            )
            self.warnings.append(LineWarning(line, message))
            return f'<a href="{escape(source)}">{escape(image.content or excerpt(source))}</a>'
        if not source.startswith("data:image/"):
            path = self.figures.path_of(source)
            source = self.figures.embedded(source)
            if not path.is_relative_to(self.figures.folder):
                message = say(
                    "The deck holds {path}, from outside the lecture's folder.", path=path
                )
                self.warnings.append(LineWarning(line, message))
        width = self._width(source, written, line)
        style = f' style="max-width:min(100%,{width})"' if width else ""
        return f'<img src="{escape(source)}" alt="{escape(image.content)}"{style}>'

    def _width(self, source: str, written: str, line: int) -> str:
        """Return the most that a figure may take, from its stated width and its zoom."""
        zoom = _ZOOM.search(written)
        factor = 1.0
        if zoom:
            factor = float(zoom[1]) / 100 if zoom[2] else float(zoom[1])
        if width := _WIDTH.search(written):
            # A share is of the screen, because a slide's words are only as wide as they need.
            unit = {"": "px", "%": "vw"}.get(width[2], width[2])
            return f"{float(width[1]) * factor:g}{unit}"
        if not zoom or factor == 1:
            return ""
        if factor < 1 and (pixels := pixels_across(source)):
            return f"{pixels * factor:g}px"
        self.warnings.append(left_out(line, zoom[0]))
        return ""


def is_scene(link: str) -> bool:
    """Tell whether a link leads to mlviz. A near miss does, so that a mistyped page is an error."""
    try:
        url = urlsplit(link)
    except ValueError:
        return False
    page = url.path.rstrip("/").rpartition("/")[2]
    if (url.scheme or url.netloc) and url.hostname not in ("localhost", "127.0.0.1"):
        return has_page(page) and "=" in url.query + url.fragment
    if not re.fullmatch(r"[\w-]+", page):
        return False
    return "=" in url.query or has_page(page) or _is_near_a_page(page)


@lru_cache(maxsize=256)
def _is_near_a_page(name: str) -> bool:
    return bool(get_close_matches(name, TITLES, cutoff=0.8))


def _is_bare_link(source: str) -> bool:
    looks_like_one = has_page(source.removeprefix("/")) or bool(_BARE_LINK.fullmatch(source))
    return looks_like_one and is_scene(source)


def _is_break(piece: Token) -> bool:
    return piece.type.endswith("break")


def _scene_place() -> Token:
    return Token("text", "", 0, content=SCENE)


class _TagReader(HTMLParser):
    attributes: dict[str, str]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: value or "" for name, value in attrs}


def _attributes_of(tag: str) -> dict[str, str]:
    reader = _TagReader()
    reader.feed(tag)
    return reader.attributes
