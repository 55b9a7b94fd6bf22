"""The real app in a real browser, for tests, benchmarks and pictures."""

import json
import math
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from mlviz.scenes import TITLES, topic_named

ROOT = Path(__file__).resolve().parent.parent
PLAYER = '[data-testid="mlviz-player"]'
CONTROLS = '[data-testid="mlviz-controls"]'
PROJECTOR: Any = {"width": 1366, "height": 768}
UNFOLD = """field => [field.closest("details"), field.querySelector("details")]
    .forEach(fold => fold?.setAttribute("open", ""))"""
IN_SIGHT = """() => [...document.querySelectorAll(
    "a[href], button, input, select, textarea, summary, [role=button], [aria-haspopup]")]
    .filter(control => {
        const {top, bottom, left, right, width} = control.getBoundingClientRect();
        const onScreen = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
        const screen = document.querySelector(".presenting") ?? document.body;
        return onScreen && width > 1 && screen.contains(control)
            && control.checkVisibility({opacityProperty: true, visibilityProperty: true});
    })
    .map(control => control.ariaLabel || control.textContent.slice(0, 30) || control.type)"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str], url: str, cwd: Path = ROOT
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a command until the block ends, once `url` answers as a Streamlit app."""
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 90
            while not _answers(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start")
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def _answers(url: str) -> bool:
    try:
        with urllib.request.urlopen(f"{url}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False


def streamlit_command(port: int, *flags: str, script: str = "app.py") -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}", *flags]


@contextmanager
def app_server(script: str = "app.py", port: int = 0) -> Iterator[str]:
    """Start the app as a user would, and give its address."""
    port = port or free_port()
    url = f"http://localhost:{port}"
    with serving(streamlit_command(port, script=script), url):
        yield url


@contextmanager
def chromium() -> Iterator[Browser]:
    """Chrome or Chromium from PATH, or else Playwright's own."""
    found = map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found), None))


class Screen:
    """A browser tab with a player in it."""

    def __init__(self, page: Page, url: str = "") -> None:
        self.page, self.url = page, url
        self.player, self.controls = page.locator(PLAYER), page.locator(CONTROLS)
        self.slider = self.controls.get_by_role("slider").first

    def open(self, link: str) -> "Screen":
        self.page.goto(f"{self.url}/{link}")
        return self.ready()

    def go(self, page: str) -> "Screen":
        """To another page, by the menu."""
        self.page.get_by_test_id("stHeader").get_by_text("Topics").filter(visible=True).click()
        self.page.get_by_role("menuitem", name=TITLES[page], exact=True).click()
        return self.on(page)

    def on(self, page: str) -> "Screen":
        """Wait until this page shows, with its picture and its explanation."""
        self.page.get_by_role("heading", level=1, name=TITLES[page]).wait_for()
        self.page.locator(".st-key-below:not(:has([data-stale=true]))").wait_for()
        return self.ready().settled()

    def ready(self) -> "Screen":
        self.page.wait_for_selector(f"{PLAYER}[data-scene]")
        return self

    def live(self) -> "Screen":
        """Wait until Python has started in the browser, and has answered all that was asked."""
        self.page.wait_for_selector(f'{PLAYER}[data-live="true"]')
        return self.settled()

    def settled(self) -> "Screen":
        """Wait until every action so far has been answered and drawn."""
        self.page.wait_for_selector(f"{PLAYER}:not([aria-busy=true])", state="attached")
        return self

    def given(self) -> dict[str, str]:
        """The settings in the address, from both sides of its #."""
        address = urlsplit(self.settled().page.evaluate("location.href"))
        return dict(parse_qsl(f"{address.query}&{address.fragment}"))

    def field(self, name: str) -> Locator:
        """A setting's control, unfolded if need be."""
        field = self.controls.locator(f'[data-name="{name}"]')
        field.evaluate(UNFOLD)
        return field

    def box(self, name: str) -> Locator:
        """Where a setting is typed."""
        return self.field(name).get_by_role("textbox")

    def set(self, name: str, value: str) -> "Screen":
        """Type a setting, or choose it by its label."""
        field = self.field(name)
        if field.get_by_role("combobox").count():
            field.get_by_role("combobox").select_option(value)
        elif field.get_attribute("data-kind") in ("choice", "several"):
            field.get_by_role("button", name=value, exact=True).click()
        else:
            self.box(name).fill(value)
            self.box(name).press("Control+Enter")
        return self.settled()

    def choose(self, group: str, label: str | int) -> "Screen":
        """Choose a tab ("View") or one of its examples ("Presets"), by its label or its place."""
        if group == "Presets":
            menu = self.page.get_by_test_id("mlviz-examples")
            if isinstance(label, int):
                menu.select_option(index=label + 1)  # the first is never offered
            else:
                menu.select_option(label=label)
            return self.settled()
        row = self.page.get_by_role("group", name=group, exact=True)
        buttons = row.locator("button")
        if isinstance(label, int):
            button = buttons.nth(label)
        else:
            button = buttons.and_(row.get_by_text(label, exact=True))
        if not button.is_visible():
            row.locator("summary").click()
        button.click()
        return self.settled()

    def tool(self, name: str | int) -> "Screen":
        """Choose what a click does, by the tool's name or its place."""
        if self.part("edit").is_visible():
            self.part("edit").click()
        if isinstance(name, int):
            self.part("brushes").get_by_role("button").nth(name).click()
        else:
            self.part("tools").get_by_role("button", name=name).click()
        return self

    def controls_in_sight(self) -> list[str]:
        """Name all that can be seen and pressed on the screen, Streamlit's own included."""
        return list(self.page.evaluate(IN_SIGHT))

    def tab(self, view: str) -> "Screen":
        """To a view, by its name in links."""
        topic = topic_named(urlsplit(self.page.url).path.rpartition("/")[2])
        return self.choose("View", topic.views[view].label)

    def upload(self, name: str, content: bytes, uploader: int = 0) -> None:
        file: Any = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").nth(uploader).set_input_files(file)

    def data_menu(self, item: str) -> None:
        self.page.get_by_text("Paste, draw…").click()
        self.page.get_by_role("button", name=item).click()

    def click(self, index: int, across: float, up: float) -> "Screen":
        """Click in a panel, at these shares of its width and height."""
        plot, stage = self.panel(index)["plot"], self.part("stage").bounding_box()
        x, y = plot["x"] + across * plot["w"], plot["y"] + (1 - up) * plot["h"]
        self.page.mouse.click(stage["x"] + x, stage["y"] + y)
        return self.settled()

    def part(self, name: str) -> Any:
        return self.player.locator(f'[data-part="{name}"]')

    def number(self, name: str) -> int:
        """The player's `frame`, `frames` or `scene`."""
        return int(self.player.get_attribute(f"data-{name}") or 0)

    def seek(self, frame: int) -> None:
        """A negative frame counts from the end."""
        self.part("scrubber").fill(str(frame % self.number("frames")))
        self.page.evaluate("document.activeElement.blur()")

    @contextmanager
    def new_scene(self) -> Iterator[None]:
        """Wait, after the block, for the scene that it causes."""
        old = self.number("scene")
        yield
        self.page.wait_for_selector(f'{PLAYER}[data-scene]:not([data-scene="{old}"])')
        self.settled()

    def type_in(self, label: str, value: str) -> None:
        box = self.page.get_by_role("textbox", name=label)
        box.fill(value)
        box.press("Enter")

    def panel(self, index: int) -> dict[str, Any]:
        """A panel's `plot` rectangle on the stage, and its `x` and `y` ranges."""
        return dict(json.loads(self.part("stage").get_attribute("data-panels"))[index])

    def pixel(self, index: int, x: float, y: float, log: bool = False) -> tuple[float, float]:
        """Where a place in a panel is on the screen."""
        panel, stage = self.panel(index), self.part("stage").bounding_box()
        bend = math.log if log else float
        across, up = (
            (bend(value) - bend(low)) / (bend(high) - bend(low))
            for value, (low, high) in ((x, panel["x"]), (y, panel["y"]))
        )
        plot = panel["plot"]
        return (
            stage["x"] + plot["x"] + across * plot["w"],
            stage["y"] + plot["y"] + (1 - up) * plot["h"],
        )

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        self.page.mouse.up()

    def picture(self) -> str:
        """The canvas, exactly."""
        return str(self.player.locator("canvas").evaluate("canvas => canvas.toDataURL()"))


@contextmanager
def static_server(folder: Path) -> Iterator[str]:
    """Python's own file server, which knows nothing of mlviz. Gives its address."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *said: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
