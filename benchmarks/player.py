"""Each page as it opens, beside the same animation as `st.plotly_chart` frames.

Both sides compute the scene with the same code. A change is timed from a key press on the first
slider to the new scene on screen (median of 5), in headless Chromium at 1366 x 768. Scenes are
counted while that slider is held and moves to a new place in every frame, and while a point does.
Start-up is from the command to the first picture, in a browser with an empty cache.
"""

import time
from collections.abc import Iterator
from statistics import median
from urllib.parse import quote

from playwright.sync_api import Browser

import mlviz
from benchmarks.browsing import (
    ARRIVALS,
    PLAYER_SCENE,
    dragged_point,
    frames_a_second,
    held_slider,
    new_screen,
    slider_to_scene,
)
from benchmarks.timing import print_table
from mlviz.scenes import TITLES
from tools.driver import PROJECTOR, Screen, app_server, chromium

CHART = "document.querySelector('.js-plotly-plot')"
CHART_SCENE = f"() => {CHART}?._transitionData?._frames.length ? {CHART}._fullLayout.meta : null"
CHART_FRAME = f"""k => Plotly.animate({CHART}, [`${{k % {CHART}._transitionData._frames.length}}`],
  {{mode: "immediate", frame: {{duration: 0, redraw: true}}, transition: {{duration: 0}}}})"""


def _refits_a_second(screen: Screen, page: str) -> float | str:
    panels = mlviz.run(page).panels
    index = next((k for k, panel in enumerate(panels) if panel.editable), None)
    if index is None:
        return ""
    points = next(m for m in panels[index].marks if getattr(m, "rows", None) is not None)
    second = screen.pixel(index, points.x[1], points.y[1])  # the first may be under a handle
    return dragged_point(screen, *second)


def _baseline(browser: Browser, url: str, page: str) -> tuple[float, float, float]:
    with new_screen(browser, url).page as tab:
        tab.goto(f"{url}/?link={quote(page)}")
        tab.wait_for_function(CHART_SCENE, timeout=120_000)
        slider = tab.get_by_test_id("stSlider").get_by_role("slider").first
        return frames_a_second(tab, CHART_FRAME, 15), *slider_to_scene(slider, CHART_SCENE)


def _rows(browser: Browser, url: str, baseline: str) -> Iterator[list[object]]:
    """Each side has a tab of its own, so that neither collects the other's garbage."""
    for page in TITLES:
        slow_fps, slow_ms, slow_kb = _baseline(browser, baseline, page)
        screen = new_screen(browser, url)
        with screen.open(page).on(page).page as tab:
            fps = frames_a_second(tab, count=120)
            ms, kb = slider_to_scene(screen.slider)
            held = held_slider(screen)
            refits = _refits_a_second(screen.open(page).on(page), page)
        yield [f"`{page}`", fps, slow_fps, ms, slow_ms, slow_ms / ms, kb, slow_kb, held, refits]


def _start_up(browser: Browser, link: str) -> float:
    with browser.new_page(viewport=PROJECTOR) as tab:
        start = time.perf_counter()
        with app_server() as url:
            tab.goto(f"{url}/{link}", wait_until="commit")
            thumbnail = "() => document.querySelector('.st-key-gallery img')?.naturalWidth"
            tab.wait_for_function(PLAYER_SCENE if link else thumbnail, polling=20)
            return time.perf_counter() - start


def _after_heading(browser: Browser, url: str, link: str) -> float:
    """Seconds from Streamlit's heading to the picture."""
    with browser.new_page(viewport=PROJECTOR) as tab:
        tab.add_init_script(ARRIVALS)
        Screen(tab, url).open(link).on(link)
        return float(tab.evaluate("(times.picture - times.heading) / 1000"))


def main() -> None:
    with chromium() as browser:
        with app_server() as url, app_server("benchmarks/plotly_baseline.py") as baseline:
            header = ["page", "frames/s", "baseline", "change, ms", "baseline", "ratio"]
            header += ["kB", "baseline", "held slider, scenes/s", "dragged point, scenes/s"]
            print_table(header, _rows(browser, url, baseline))
            warm = median(_after_heading(browser, url, page) for page in TITLES)
        first = {"the gallery": "", "`gradient-descent`": "gradient-descent"}
        rows = [
            [k, median(_start_up(browser, link) for _ in range(3))] for k, link in first.items()
        ]
        print_table(["first picture", "seconds"], [*rows, ["warm, after the heading", warm]])
