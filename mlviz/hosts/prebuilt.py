"""The first picture of each example and each lecture's link, as files that a site's pages fetch.

static/prebuilt.js finds the file for an address, so that the picture need not wait for Python.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypedDict

from mlviz.errors import InputError
from mlviz.hosts import opening
from mlviz.lecture import slides
from mlviz.live import links
from mlviz.player.panel_numbers import without_panel
from mlviz.scenes import topic_named
from mlviz.words import LANGUAGES


class Picture(TypedDict):
    links: list[str]  # the ways in which its address is written
    files: dict[str, str]  # by language


class Pictures:
    """Gathers the files, and for each page the list of what they show."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._pictures: dict[str, Picture] = {}

    def of_page(self, page: str) -> list[Picture]:
        """List the pictures that belong to a page."""
        return [each for link, each in self._pictures.items() if _page_of(link) == page]

    def add(self, written: Iterable[str]) -> None:
        """Compute each link's picture. One that is refused is left for the browser to explain."""
        for link in written:
            try:
                self._add(_settings_alone(link))
            except InputError:
                continue

    def _add(self, link: str) -> None:
        if link in self._pictures:
            return
        replies = {language: opening.reply(link, {}, language) for language in LANGUAGES}
        files = {}
        for language, reply in replies.items():
            files[language] = f"pictures/{hashlib.sha256(reply).hexdigest()[:16]}.bin"
            self.files[files[language]] = reply
        header = _header_of(replies[LANGUAGES[0]])
        spellings = dict.fromkeys([link, header["link"], header["share"]])
        self._pictures[link] = Picture(links=list(spellings), files=files)


def examples_of(page: str) -> list[str]:
    """List the links of a page's examples: its own, and each tab's, preset's and exercise's."""
    topic = topic_named(page)
    tabs = [f"{page}?view={name}" for name in topic.views]
    presets = [f"{page}?{preset.query}" for preset in topic.presets]
    exercises = [f"{page}?exercise={exercise.name}" for exercise in topic.exercises]
    return [page, *tabs, *presets, *exercises]


def links_in(lecture: Path) -> Iterator[str]:
    """Give the link of each of a lecture's scenes."""
    for slide in slides.load(lecture, set()).slides:
        for scene in slide.scenes:
            yield scene.link


def _settings_alone(link: str) -> str:
    """Remove the step, the panel and the language, which the page applies to a picture itself."""
    topic, pairs = links.split(opening.with_values(without_panel(link)[0]))
    values = {name: value for name, value in pairs if name not in ("step", "lang")}
    return links.address_of(topic, values)


def _page_of(link: str) -> str:
    return links.split(link)[0].name


def _header_of(reply: bytes) -> dict[str, str]:
    length = int.from_bytes(reply[:4], "little")
    return dict(json.loads(reply[4 : 4 + length]))
