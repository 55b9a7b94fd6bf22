"""The home page of the app and of a static site, as HTML. static/search.js runs its search box."""

from html import escape

from mlviz.hosts import onward
from mlviz.hosts.onward import Addresses, Outline
from mlviz.live import folders, glossary
from mlviz.scenes import TITLES, topic_named
from mlviz.words import later, say

TITLE = later("Watch machine learning work")


def html(addresses: Addresses) -> str:
    """Write all that stands under the home page's title."""
    lectures = onward.lectures()
    chapters = folders.chapters()
    if folders.lectures():
        chapters = {folders.CHAPTER: {}} | chapters
    sections = [
        _chapter(addresses, name, titles, [each for each in lectures if each.chapter == name])
        for name, titles in chapters.items()
    ]
    ticks = say(
        "A tick marks a lecture that you finished, a topic that you opened or an exercise that you "
        "solved. Ticks are kept only in this browser."
    )
    return (
        f'<div class="home">{_welcome(addresses, lectures[0])}{_findable(addresses)}'
        f'<div class="chapters">{"".join(sections)}{_glossary()}<p>{escape(ticks)}</p></div></div>'
    )


def _welcome(addresses: Addresses, first: Outline) -> str:
    welcome = say(
        "New to machine learning? Start with the first lecture, and each step leads to the next. "
        "Or pick a topic, change a setting and drag a point."
    )
    hint = escape(say("Search for a term, tab or example"))
    return (
        f'<p>{escape(welcome)}</p><div class="ways-in">'
        f"{onward.lecture_link(addresses, first, say('Start here'))}"
        f'<input type="search" placeholder="{hint}" aria-label="{hint}"></div>'
    )


def _chapter(
    addresses: Addresses, name: str, titles: dict[str, str], lectures: list[Outline]
) -> str:
    items = "".join(_lecture(addresses, outline) for outline in lectures)
    cards = "".join(_card(addresses, page, title) for page, title in titles.items())
    return (
        f'<section><div><h2>{escape(say(name))}</h2><ul class="course">{items}</ul></div>'
        f'<div class="cards">{cards}</div></section>'
    )


def _lecture(addresses: Addresses, outline: Outline) -> str:
    """Write a link to a lecture, and one that saves it."""
    text = outline.title
    if outline.chapter != folders.CHAPTER:
        text = say("Lecture {number}", number=outline.name.partition("-")[0])
    label = escape(say("Save {title}", title=outline.title))
    address = escape(addresses.lecture(outline.name))
    return (
        f"<li>{onward.lecture_link(addresses, outline, text)} "
        f'<a href="{address}" download aria-label="{label}">{escape(say("save"))}</a></li>'
    )


def _card(addresses: Addresses, page: str, title: str) -> str:
    """Write a topic's card. It has both its thumbnails, and the browser fetches the theme's."""
    thumbnails = ""
    if page in TITLES:
        thumbnails = "".join(
            f'<img class="{theme}" src="{addresses.thumbnails}/{page}-{theme}.webp" '
            'loading="lazy" alt="" width="640" height="334">'
            for theme in ("light", "dark")
        )
    heading = f'<h3 data-done="{escape(page)}">{escape(say(title))}</h3>'
    summary = f"<p>{escape(say(topic_named(page).summary))}</p>"
    return onward.page_link(addresses, page, "", thumbnails + heading + summary)


def _glossary() -> str:
    entries = "".join(_entry(term) for term in glossary.terms())
    title = escape(say("Glossary"))
    return f'<details class="glossary"><summary>{title}</summary><ul>{entries}</ul></details>'


def _entry(term: glossary.Term) -> str:
    spellings = escape(" ".join(term.spellings))
    return f'<li class="entry" data-names="{spellings}">{glossary.entry_html(term)}</li>'


def _findable(addresses: Addresses) -> str:
    """List, out of sight, the topics, tabs, examples and exercises that a search can find."""
    items = []
    for page, title in folders.titles().items():
        topic = topic_named(page)
        places = [(say("Topic"), "", title, topic.summary)]
        for name, view in topic.views.items():
            places.append((say("Tab"), f"view={name}", view.label, view.watch))
        for preset in topic.presets:
            places.append((say("Example"), preset.query, preset.name, preset.watch))
        for exercise in topic.exercises:
            places.append((say("Exercise"), f"exercise={exercise.name}", exercise.title, ""))
        for kind, query, name, about in places:
            shown = escape(say(name))
            items.append(
                f'<li data-names="{shown}">{onward.page_link(addresses, page, query, shown)} '
                f"<small>{escape(kind)} · {escape(say(title))}</small>"
                f"<p>{escape(say(about))}</p></li>"
            )
    nothing = escape(say("Nothing was found. Try fewer or shorter words."))
    return (
        f'<ul class="findable" hidden>{"".join(items)}</ul>'
        f'<p role="status" data-nothing="{nothing}"></p><ul class="found"></ul>'
    )
