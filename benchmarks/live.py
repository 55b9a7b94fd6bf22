"""A live file of each page, opened from disk in headless Chromium at 1366 x 768.

The picture and the controls are timed from the start of the navigation, each in a new browser
context. A change is timed from a key press on the first slider to the new scene on screen: the
first one, and the median of the next five, each to a value that has not been computed before.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.browsing import ARRIVALS, new_screen, slider_to_scene
from benchmarks.timing import print_table
from mlviz.hosts import pages
from mlviz.scenes import TITLES
from tools.driver import chromium


def _rows(browser: Browser, file: Path) -> Iterator[list[object]]:
    for name in TITLES:
        file.write_bytes(pages.download(name, {})[1])
        screen = new_screen(browser, "")
        with screen.page as page:
            page.add_init_script(ARRIVALS)
            page.goto(file.as_uri())
            first, later = (slider_to_scene(screen.live().slider, nudges=n)[0] for n in (1, 5))
            times = page.evaluate("times")
        measured = [times["picture"], times["live"], first, later]
        yield [f"`{name}`", file.stat().st_size / 1e6, *map(float, measured)]


def main() -> None:
    with chromium() as browser, TemporaryDirectory() as folder:
        header = ["Page", "MB", "Picture, ms", "Controls, ms", "First change, ms", "Change, ms"]
        print_table(header, _rows(browser, Path(folder, "live.html")))
