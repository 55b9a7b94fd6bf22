"""Each page as it opens, beside the same page of another checkout, such as the last release.

`OTHER_CHECKOUT` names that folder; without it, only this one is timed. The two take turns, page by
page, in headless Chromium at 1366 x 768. A change is timed from a key press on the first slider to
the new scene on screen (median of 9). Scenes are counted while that slider is held and moved.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browsing import held_slider, new_screen, slider_to_scene
from benchmarks.timing import print_table
from mlviz.scenes import TITLES, module_name
from tools.driver import app_server, chromium, free_port, serving, streamlit_command


def _measure(browser: Browser, url: str, page: str) -> tuple[float, float, float]:
    """Return the milliseconds and kilobytes of a change, and the scenes a second."""
    screen = new_screen(browser, url)
    with screen.open(page).on(page).page:
        milliseconds, kilobytes = slider_to_scene(screen.slider, nudges=9)
        return milliseconds, kilobytes, held_slider(screen)


def _rows(browser: Browser, url: str, other: Path | None, other_url: str) -> Iterator[list[object]]:
    for page in TITLES:
        ms, kb, held = _measure(browser, url, page)
        if other and (other / "pages" / f"{module_name(page)}.py").exists():
            other_ms, _, other_held = _measure(browser, other_url, page)
            yield [f"`{page}`", ms, other_ms / ms, kb, held, held / other_held]
        else:
            yield [f"`{page}`", ms, "", kb, held, ""]


def main() -> None:
    other = Path(os.environ["OTHER_CHECKOUT"]) if "OTHER_CHECKOUT" in os.environ else None
    with app_server() as url, chromium() as browser, ExitStack() as servers:
        port = free_port()
        other_url = f"http://localhost:{port}"
        if other:
            servers.enter_context(serving(streamlit_command(port), other_url, other))
        header = ["page", "change, ms", "times faster", "kB", "scenes/s", "times as many"]
        print_table(header, _rows(browser, url, other, other_url))
