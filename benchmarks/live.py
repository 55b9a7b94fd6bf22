"""A live file of each page, and links to a static site, in headless Chromium at 1366 x 768.

The picture and the controls are timed from the start of the navigation, each in a new browser
context. A change is timed from a key press on the first slider to the new scene on screen: the
first one, and the median of the next five, each to a value that has not been computed before.

The site's links are each opened three times, and the median counts. To compare with another
version, name a site that it built in OTHER_SITE. The two then take turns.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.browsing import ARRIVALS, new_screen, slider_to_scene
from benchmarks.timing import print_table
from mlviz.hosts import pages, site
from mlviz.scenes import TITLES
from tools.driver import chromium, static_server

LINKS = {
    "A bare page": "gradient-descent/",
    "An example, at a step": "neural-network/?view=hidden&lang=en&step=10",
    "Any other link": "svm/?c=7.5",
}
REPEATS = 3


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


def _arrivals(browser: Browser, url: str) -> dict[str, float]:
    with new_screen(browser, "").page as page:
        page.add_init_script(ARRIVALS)
        page.goto(url)
        page.wait_for_function("() => times.picture && times.live", polling=200, timeout=120_000)
        return dict(page.evaluate("times"))


def _site_rows(browser: Browser, roots: dict[str, str]) -> Iterator[list[object]]:
    for kind, link in LINKS.items():
        visits: dict[str, list[dict[str, float]]] = {version: [] for version in roots}
        for _ in range(REPEATS):
            for version, root in roots.items():
                visits[version].append(_arrivals(browser, f"{root}/{link}"))
        for version, times in visits.items():
            picture = float(median(each["picture"] for each in times))
            controls = float(median(each["live"] for each in times))
            yield [kind, version, picture, controls]


def print_site_times(browser: Browser, folder: Path) -> None:
    """Time the links of the site in a folder, beside those of any OTHER_SITE."""
    with ExitStack() as servers:
        roots = {"This": servers.enter_context(static_server(folder))}
        if other := os.environ.get("OTHER_SITE"):
            roots["Other"] = servers.enter_context(static_server(Path(other)))
        print_table(["Link", "Site", "Picture, ms", "Controls, ms"], _site_rows(browser, roots))


def main() -> None:
    with chromium() as browser, TemporaryDirectory() as folder:
        site.write(Path(folder, "site"))
        print_site_times(browser, Path(folder, "site"))
        header = ["Page", "MB", "Picture, ms", "Controls, ms", "First change, ms", "Change, ms"]
        print_table(header, _rows(browser, Path(folder, "live.html")))
