"""Firefox and WebKit, driven by Selenium. tools/driver.py has Chromium."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.utils import is_connectable
from selenium.webdriver.remote.webdriver import WebDriver

from tools.driver import PROJECTOR, free_port

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

# Each program that a browser needs, under any of these names.
PROGRAMS = {
    "firefox": [("firefox-esr", "firefox"), ("geckodriver",)],
    "webkit": [("WebKitWebDriver",), ("xvfb-run",), ("dbus-run-session",)],
}


def missing(browser: str) -> list[str]:
    """The programs that this browser needs and that are not on the PATH."""
    return [names[0] for names in PROGRAMS[browser] if not _found(*names)]


def _found(*names: str) -> str | None:
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def firefox() -> Iterator[WebDriver]:
    options = webdriver.FirefoxOptions()
    options.binary_location = _found("firefox-esr", "firefox") or ""
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(_found("geckodriver"))) as driver:
        driver.set_window_size(PROJECTOR["width"], PROJECTOR["height"] + 90)
        yield driver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    """WebKitGTK has no headless mode, so it gets a screen and a message bus of its own."""
    port = free_port()
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", "dbus-run-session"]
    command = [*screen, "WebKitWebDriver", f"--port={port}"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        try:
            deadline = time.monotonic() + 60
            while not is_connectable(port, "127.0.0.1"):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start")
                time.sleep(0.05)
            options = webdriver.WebKitGTKOptions()
            with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
                driver.set_window_size(PROJECTOR["width"], PROJECTOR["height"] + 40)
                yield driver
        finally:
            os.killpg(process.pid, signal.SIGTERM)
