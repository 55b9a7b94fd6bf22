"""A live file of each page, opened from disk in headless Chromium at 1366 x 768.

The picture and the controls are timed from the start of the navigation, each in a new browser
context. A change is timed from an `input` on the first slider to the new scene on screen: the first
one, and the median of the next seven, each to a value that has not been computed before.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.timing import print_table
from mlviz.hosts import pages
from mlviz.scenes import TITLES
from tools.driver import CONTROLS, PLAYER, PROJECTOR, Screen, chromium

STOPWATCH = f"""window.times = {{}};
new MutationObserver(() => {{
  const {{ scene, live }} = document.querySelector('{PLAYER}')?.dataset ?? {{}};
  if (scene) times.picture ??= performance.now();
  if (live === "true") times.live ??= performance.now();
}}).observe(document, {{ subtree: true, attributeFilter: ["data-scene", "data-live"] }});"""
CHANGES = f"""async () => {{
  const player = document.querySelector('{PLAYER}'), taken = [];
  const slider = document.querySelector('{CONTROLS} input[type="range"]');
  const first = +slider.value, away = (place) => Math.abs(place - first);
  const places = [...Array(+slider.max + 1).keys()].sort((a, b) => away(a) - away(b));
  for (const place of places.slice(1, 9)) {{
    await new Promise((done) => setTimeout(done, 400));
    const start = performance.now();
    slider.value = place;
    for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
    do await new Promise(requestAnimationFrame);
    while (player.ariaBusy === "true");
    taken.push(performance.now() - start);
  }}
  return taken;
}}"""


def _rows(browser: Browser, file: Path) -> Iterator[list[object]]:
    for name in TITLES:
        file.write_bytes(pages.download(name, {})[1])
        with browser.new_context(viewport=PROJECTOR, reduced_motion="reduce") as context:
            page = context.new_page()
            page.add_init_script(STOPWATCH)
            page.goto(file.as_uri())
            Screen(page).live()
            times, (first, *rest) = page.evaluate("times"), page.evaluate(CHANGES)
        measured = [times["picture"], times["live"], first, median(rest)]
        yield [f"`{name}`", file.stat().st_size / 1e6, *map(float, measured)]


def main() -> None:
    with chromium() as browser, TemporaryDirectory() as folder:
        header = ["Page", "MB", "Picture, ms", "Controls, ms", "First change, ms", "Change, ms"]
        print_table(header, _rows(browser, Path(folder, "live.html")))
