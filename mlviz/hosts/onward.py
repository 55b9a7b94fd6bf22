"""The way through the course: each page and lecture leads to its exercises, and to what is next.

A link with `data-done` gets a tick from static/ticking.js.
"""

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from mlviz import lecture
from mlviz.lecture.decks import Deck
from mlviz.live import folders
from mlviz.scenes import CHAPTERS, topic_named
from mlviz.words import language, say


@dataclass(frozen=True)
class Addresses:
    """Where a host keeps things, as seen from the page that links to them."""

    pages: str  # with a place for {page}
    lectures: str  # with places for {name} and {language}
    thumbnails: str = ""
    lecture_target: str = "_self"

    def page(self, name: str, query: str = "") -> str:
        """Return the address of a page, in the language in use."""
        return _with_query(self.pages.format(page=name), query)

    def lecture(self, name: str) -> str:
        """Return the address of a lecture, in the language in use."""
        return _with_query(self.lectures.format(name=quote(name), language=language()), "")


IN_APP = Addresses("{page}", "mlviz/course/{name}.html", "mlviz/thumbnails", "_blank")
ON_SITE_HOME = Addresses("{page}/", "course/{language}/{name}.html", "thumbnails")
ON_SITE_PAGE = Addresses("../{page}/", "../course/{language}/{name}.html")
IN_DECK = Addresses("../../{page}", "{name}.html")


def _with_query(path: str, query: str) -> str:
    pairs = [query] if query else []
    if language() != "en":
        pairs.append(f"lang={language()}")
    return f"{path}?{'&'.join(pairs)}" if pairs else path


@dataclass(frozen=True)
class Outline:
    """A lecture, as far as a link to it needs."""

    name: str
    title: str
    chapter: str
    pages: tuple[str, ...]  # those that it shows, in order


def lectures() -> list[Outline]:
    """Outline every lecture, in the course's order."""
    return [_outline(path) for path in lecture.course().values()]


@cache
def _outline(path: Path) -> Outline:
    title, slides = lecture.read(path)
    named = [re.split("[?#]", slide.link)[0] for slide in slides]
    pages = tuple(page for page in dict.fromkeys(named) if page in folders.titles())
    if path in folders.lectures().values():
        return Outline(path.stem, title, folders.CHAPTER, pages)
    chapter = next(name for name, titles in CHAPTERS.items() if pages[0] in titles)
    return Outline(path.stem, title, chapter, pages)


def page_link(addresses: Addresses, page: str, query: str, html: str, done: str = "") -> str:
    """Write a link to a page. `done` names what gives it a tick."""
    tick = f' data-done="{escape(done)}"' if done else ""
    address = escape(addresses.page(page, query))
    return f'<a href="{address}" data-page="{escape(page)}"{tick}>{html}</a>'


def lecture_link(addresses: Addresses, outline: Outline, text: str) -> str:
    """Write a link to a lecture's deck."""
    return (
        f'<a href="{escape(addresses.lecture(outline.name))}" target="{addresses.lecture_target}" '
        f'data-done="course/{escape(outline.name)}">{escape(text)}</a>'
    )


def exercise_links(addresses: Addresses, page: str) -> dict[str, str]:
    """Write a link to each of a page's exercises, by its title."""
    links = {}
    for exercise in topic_named(page).exercises:
        title = escape(say(exercise.title), quote=False)
        done = f"{page}/{exercise.name}"
        links[title] = page_link(addresses, page, f"exercise={exercise.name}", title, done)
    return links


def _topic_link(addresses: Addresses, page: str) -> str:
    return page_link(addresses, page, "", escape(say(folders.titles()[page])), page)


def below_page(addresses: Addresses, page: str) -> str:
    """Write the links under a page's picture: its exercises, its lecture and the next topic."""
    pages = list(folders.titles())
    if page not in pages:
        return ""
    chapter = next(name for name, titles in folders.chapters().items() if page in titles)
    following = pages[pages.index(page) + 1 :]
    groups = {
        say("Exercises"): list(exercise_links(addresses, page).values()),
        say("Lecture"): [
            lecture_link(addresses, outline, outline.title)
            for outline in lectures()
            if outline.chapter == chapter and page in outline.pages
        ],
        say("Next topic"): [_topic_link(addresses, name) for name in following[:1]],
    }
    label = escape(say("Where to go next"))
    return f'<nav class="onward" aria-label="{label}">{_labelled(groups)}</nav>'


def deck(path: Path) -> Deck:
    """Make a lecture's deck for the app or a site. Its last slide leads on."""
    published = lecture.published(path)
    outlines = lectures()
    outline = _outline(path)
    last_slide = published.contents["slides"][-1]
    if outline.chapter != folders.CHAPTER:
        last_slide["words"] = _with_exercises_linked(last_slide["words"], outline.pages)
    following = outlines[outlines.index(outline) + 1 :]
    groups = {
        say("Topics"): [_topic_link(IN_DECK, page) for page in outline.pages],
        say("Next lecture"): [lecture_link(IN_DECK, each, each.title) for each in following[:1]],
    }
    end = "after" if last_slide["after"] or last_slide["columns"] else "words"
    last_slide[end] += f'<div class="onward">{_labelled(groups)}</div>'
    published.contents["done"] = f"course/{outline.name}"
    return published


def _with_exercises_linked(html: str, pages: tuple[str, ...]) -> str:
    """Link each exercise that the text names in italics or in quotation marks."""
    for page in pages:
        for title, link in exercise_links(IN_DECK, page).items():
            html = html.replace(f"<em>{title}</em>", link).replace(f"“{title}”", f"“{link}”")
    return html


def _labelled(groups: dict[str, list[str]]) -> str:
    return "".join(
        f"<p><strong>{escape(label)}</strong> {' '.join(links)}</p>"
        for label, links in groups.items()
        if links
    )
