import re

import pytest
from playwright.sync_api import expect

from tools.driver import PROJECTOR, Screen, chromium

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")  # while it lives, Playwright holds the event loop
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A script error, a broken policy or a request to another machine fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(viewport=PROJECTOR, reduced_motion="reduce") as context:
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        yield Screen(page)
    assert not faults
