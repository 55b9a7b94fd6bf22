"""Every view through each way in, with a seed that no preset uses, at 1, 10 and 100 times its rows.

run: `mlviz.run`. export: that and `save` to HTML. change: from a key press on the first slider to
the new scene on screen, in headless Chromium at 1366 x 768. Times are median ms. held: scenes a
second while that slider is held and moved, at the usual size. A view with no generated rows has
one size.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

import mlviz
from benchmarks.browsing import frames_a_second, held_slider, new_screen, slider_to_scene
from benchmarks.timing import milliseconds, print_table
from mlviz.lecture import course
from mlviz.scenes import TITLES, topic_named
from tools.driver import Screen, app_server, chromium

SEED = 17


def main_slider(topic, settings) -> str:
    """The name of the first slider that a view shows."""
    controls = settings.controls()
    return next(
        name
        for name in topic.views[settings.view].controls
        if controls[name].kind == "slider" and (controls[name].when or bool)(settings)
    )


def _links(page: str, view: str) -> list[str]:
    topic = topic_named(page)
    s = topic.read({"view": view})
    grows = topic.views[view].task_for(s) and s.controls()["size"].when(s)
    return [
        f"{page}?view={view}&seed={SEED}&size={s.size * k}"
        for k in (1, 10, 100)[: 3 if grows else 1]
    ]


def _measure(link: str, screen: Screen, file: Path) -> list[str]:
    try:
        run, export = milliseconds(
            lambda: mlviz.run(link), lambda: mlviz.run(link).save(file), budget=1
        )
    except mlviz.InputError:
        return ["refused"] * 5
    fps = frames_a_second(screen.open(link).on(link.partition("?")[0]).page, count=40)
    change = ["no slider"] * 2
    if screen.slider.count():
        nudges = 5 if run < 500 else 1
        change = [f"{each:,.0f}" for each in slider_to_scene(screen.slider, nudges=nudges)]
    return [f"{run:,.0f}", f"{export:,.0f}", *change, f"{fps:.0f}"]


def _rows(browser: Browser, url: str, file: Path) -> Iterator[list[str]]:
    for page in TITLES:
        for view in topic_named(page).views:
            screen = new_screen(browser, url)
            usual, *larger = _links(page, view)
            sizes = [_measure(usual, screen, file)]
            held = f"{held_slider(screen):.0f}" if screen.slider.count() else "no slider"
            sizes += [_measure(link, screen, file) for link in larger]
            screen.page.close()
            yield [f"`{page}` {view}", *map(" / ".join, zip(*sizes, strict=True)), held]


def _command(source: str | Path, folder: str) -> list[float]:
    command = [Path(sys.executable).with_name("mlviz"), "export", source, "-o", "out.html"]
    return milliseconds(lambda: subprocess.run(command, cwd=folder, check=True), repeats=3)


def main() -> None:
    with app_server() as url, chromium() as browser, TemporaryDirectory() as folder:
        header = ["view", "run", "export", "change", "kB", "frames/s", "held"]
        print_table(header, _rows(browser, url, Path(folder, "scene.html")))
        sources = ["neural-network?dataset=spiral&layers=8,8,8", *course().values()]
        rows = ([Path(source).name, *_command(source, folder)] for source in sources)
        print_table(["`mlviz export`, as a new process", "ms"], rows)
