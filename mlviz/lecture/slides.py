"""A Markdown file -> its slides."""

import math
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from markdown_it.token import Token

from mlviz.data.text import decode
from mlviz.errors import InputError, refuse_over
from mlviz.lecture import markup
from mlviz.lecture.figures import Figures
from mlviz.lecture.markup import LineError, Text
from mlviz.scenes import TITLES
from mlviz.words import language, later, say, speaking

MOST_BYTES = 1_000_000
MOST_SLIDES = 1000

_SCENE = "\0"  # where a link stood in its paragraph; Markdown lets no such character through
_ATTRIBUTES = re.compile(r"\A\{ *(?:[#.]|width=|height=)[^{}]*\}")  # Pandoc's, after a figure
_LABEL = re.compile(r" \{(?:#[\w:-]+|\.[\w-]+)(?: \.[\w-]+)*\}\Z")  # and after a heading
_BARE_LINK = re.compile(rf"https?://\S+|/?[\w-]+[?#]\S+=\S*|/?(?:{'|'.join(TITLES)})")
_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\r?\n(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M
)


@dataclass
class Slide:
    heading: str = ""  # HTML, as are the next two
    words: str = ""
    after: str = ""  # what follows the last scene under a heading: on a question, the answer
    notes: list[str] = field(default_factory=list)
    link: str = ""
    line: int = 0


@dataclass(frozen=True)
class Lecture:
    title: str
    slides: list[Slide]
    facts: dict[str, Any]  # the front matter


def read(path: Path) -> tuple[str, list[Slide]]:
    """The title and slides."""
    lecture = load(path, set())
    return lecture.title, lecture.slides


def load(path: Path, used: set[Path]) -> Lecture:
    """`used` gathers the files that it is made from."""
    used.add(path)
    try:
        refuse_over(
            path.stat().st_size,
            MOST_BYTES,
            later("Too large: {n} bytes in {name}, and the limit is {most}."),
            say("Split the lecture."),
            name=path.name,
        )
        facts, source = _front_matter(decode(path.read_bytes()))
    except OSError as error:
        message = say("Cannot read {path}: {reason}.", path=path, reason=error.strerror)
        raise InputError(message) from None
    except LineError as error:
        raise on_line(path, error.line, error) from None
    with speaking(facts.get("lang", language())):
        return _lecture(path, facts, source, used)


def _lecture(path: Path, facts: dict[str, Any], source: str, used: set[Path]) -> Lecture:
    try:
        text = markup.parse(source)
        slides = _slides(text, Figures(path.parent, used))
    except LineError as error:
        raise on_line(path, error.line, error) from None
    if not slides:
        raise InputError(say("{name} is empty.", name=path.name))
    refuse_over(
        len(slides),
        MOST_SLIDES,
        later("Too large: {n} slides, and the limit is {most}."),
        say("Split the lecture."),
    )
    tokens = text.tokens
    headings = (tokens[k + 1].content for k, t in enumerate(tokens) if t.type == "heading_open")
    title = facts.get("title") or _LABEL.sub("", text.source(next(headings, path.stem))).strip()
    return Lecture(str(title), slides, facts)


def on_line(path: Path, line: int, fault: object) -> InputError:
    return InputError(say("{name}, line {line}: {fault}", name=path.name, line=line, fault=fault))


def _front_matter(source: str) -> tuple[dict[str, Any], str]:
    """Its lines are left blank, so that the others keep their numbers."""
    found = _FRONT_MATTER.match(source)
    if not found or not re.match(r"(\s*#.*\n)*\s*[a-z_-]+:", found[1]):
        return {}, source  # a rule, and not front matter
    try:
        facts = yaml.load(found[1], yaml.BaseLoader)  # all its values are text
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        fault = say("The front matter is not YAML. Put quotes round text with a colon in it.")
        raise LineError(line, fault) from None
    texts = (
        {k: v for k, v in facts.items() if isinstance(v, str)} if isinstance(facts, dict) else {}
    )
    return texts, "\n" * found[0].count("\n") + source[found.end() :]


def _slides(text: Text, figures: Figures) -> list[Slide]:
    """A heading starts a slide, and so does each further scene, with the text that leads to it."""
    slides = [Slide()]
    notes_since_scene: list[str] = []
    for block, notes in _blocks(text):
        if block[0].type == "heading_open" and block[1].children:
            last = block[1].children[-1]
            last.content = _LABEL.sub("", last.content)
        found = [pair for token in block for pair in _take_links(token, text, figures)]
        (words, after), slide = _round_scene(text.html(block)), slides[-1]
        if block[0].type == "heading_open":
            slide.notes += notes_since_scene
            slides.append(slide := Slide(heading=words))
            words, notes_since_scene = "", []
        elif found and slide.link:
            slides.append(Slide(slide.heading, slide.after, notes=notes_since_scene))
            slide.after, notes_since_scene, slide = "", [], slides[-1]
        if slide.link:
            slide.after += words
            (notes_since_scene if slide.after else slide.notes).extend(notes)
        else:
            slide.words += words
            slide.notes += notes
        for line, link in found:
            if slides[-1].link:
                slides.append(Slide(slide.heading))
            slides[-1].link, slides[-1].line = link, line
        slides[-1].after += after
    slides[-1].notes += notes_since_scene
    first = slides[0]
    if not (first.words or first.link) and slides[1:]:
        slides[1].notes[:0] = first.notes
    return slides if first.words or first.link else slides[1:]


def _blocks(text: Text) -> Iterator[tuple[list[Token], list[str]]]:
    """Each top-level heading, paragraph, list or quotation, with the notes up to the next."""
    tokens, waiting, first = text.tokens, deque(text.notes), 0
    for k, token in enumerate(tokens, 1):
        if token.level == 0 and token.nesting <= 0:
            end = text.lines[(tokens[k].map or [0])[0]] if k < len(tokens) else math.inf
            notes = []
            while waiting and waiting[0][0] < end:
                notes.append(waiting.popleft()[1])
            yield tokens[first:k], notes
            first = k


def _round_scene(html: str) -> tuple[str, str]:
    """A block's words before and after its scene. Only a paragraph can be cut in two."""
    before, _, after = html.rpartition(_SCENE)
    if not before.startswith("<p>"):
        return re.sub(rf"<(p|li)>[\s{_SCENE}]*</\1>\n?|{_SCENE}", "", html), ""
    halves = before.replace(_SCENE, "") + "</p>\n", "<p>" + after
    before, after = (re.sub(r"<p>(?:\s|<br />)*</p>\n?", "", half) for half in halves)
    return before, after


def _take_links(token: Token, text: Text, figures: Figures) -> Iterator[tuple[int, str]]:
    """Each mlviz link with its line. One on a line of its own is removed; others become text."""
    if not token.children:
        return
    first, row, kept = (token.map or [0])[0], -1, list[Token]()
    sources = [text.source(line).strip() for line in token.content.split("\n")]
    for is_break, group in groupby(token.children, lambda child: child.type.endswith("break")):
        pieces, row = list(group), min(row + (not is_break), len(sources) - 1)
        line = text.lines[first + row]
        for image, following in zip(pieces, [*pieces[1:], None], strict=True):
            if image.type != "image":
                continue
            if following:
                following.content = _ATTRIBUTES.sub("", following.content)
            try:
                image.attrSet("src", figures.embedded(str(image.attrGet("src"))))
            except InputError as error:
                raise LineError(line, error) from None
        if not is_break and _BARE_LINK.fullmatch(sources[row]) and _is_ours(sources[row]):
            yield line, sources[row]
            kept.append(Token("text", "", 0, content=_SCENE))
            continue
        opened = [k for k, piece in enumerate(pieces) if _is_ours(str(piece.attrGet("href") or ""))]
        for start in opened:
            yield line, str(pieces[start].attrGet("href"))
            rest = (pieces[k] for k in range(start, len(pieces)))
            end = next((p for p in rest if p.type == "link_close"), pieces[start])
            pieces[start].hidden = end.hidden = True
        last = next(
            (p for p in pieces[::-1] if p.type != "text" or text.source(p.content).strip()), None
        )
        alone = opened == [0] and last and last.hidden
        kept += [Token("text", "", 0, content=_SCENE)] if alone else pieces
    token.children = kept


@lru_cache(maxsize=256)
def _is_ours(link: str) -> bool:
    """A near miss counts, so that a mistyped page is an error, and not a dead link."""
    try:
        url = urlsplit(link)
    except ValueError:
        return False
    page = url.path.rstrip("/").rpartition("/")[2]
    if (url.scheme or url.netloc) and url.hostname not in ("localhost", "127.0.0.1"):
        return page in TITLES and "=" in url.query + url.fragment
    if not re.fullmatch(r"[\w-]+", page):
        return False
    return "=" in url.query or bool(get_close_matches(page, TITLES, cutoff=0.8))
